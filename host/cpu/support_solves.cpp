#include "cpu/operations.hpp"
#include "cpu/tabulated_system.hpp"
#include "cpu/workspaces.hpp"

namespace taskdict::cpu {
namespace {

template <class System>
class SupportSolver {
 public:
  explicit SupportSolver(const Gram& gram)
      : system_(gram), support_(gram.atoms()), right_(gram.width()), solution_(gram.width()) {}

  void solve(const float* code, float* slopes) {
    const Index atoms = std::ssize(support_);
    const Index size = simd_.nonzeros(code, atoms, support_.data());
    system_.assign(std::span(support_).first(size));
    for (Index i = 0; i < size; ++i) right_[i] = slopes[support_[i]];
    system_.solve(right_.data(), solution_.data());
    std::fill_n(slopes, atoms, 0.0F);
    for (Index i = 0; i < size; ++i) slopes[support_[i]] = static_cast<float>(solution_[i]);
  }

 private:
  const Simd& simd_ = simd();
  System system_;
  std::vector<int> support_;
  AlignedDoubles right_;
  AlignedDoubles solution_;
};

}  // namespace

void solve_on_supports(ConstView dictionary, double lambda2, ConstView codes, View slopes) {
  const Gram gram(dictionary, lambda2);
  const auto task = [&](auto& solver, Index i) { solver.solve(codes.row(i), slopes.row(i)); };
  if (supports_recur(codes)) {
    for_each_row<SupportSolver<TabulatedSystem>>(codes.rows, task, gram);
  } else {
    for_each_row<SupportSolver<UpdatedSystem>>(codes.rows, task, gram);
  }
}

}  // namespace taskdict::cpu
