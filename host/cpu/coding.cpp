// Exact codes for a batch: where each signal starts, and how its supports are solved.
#include "cpu/active_set.hpp"
#include "cpu/landmark_tree.hpp"
#include "cpu/operations.hpp"
#include "cpu/tabulated_system.hpp"
#include "cpu/workspaces.hpp"

namespace taskdict::cpu {
namespace {

// `guess(i)` is where row i starts. It must not depend on the order in which rows are solved.
template <class Guess>
void code_rows(ConstView signals, const Gram& gram, const CodingOptions& options, bool tabulate,
               const Guess& guess, View codes) {
  const auto task = [&](auto& solver, Index i) {
    solver.solve(signals.row(i), guess(i), codes.row(i));
  };
  if (tabulate) {
    for_each_row<ActiveSet<TabulatedSystem>>(signals.rows, task, gram, options);
  } else {
    for_each_row<ActiveSet<UpdatedSystem>>(signals.rows, task, gram, options);
  }
}

}  // namespace

void code_exactly(ConstView signals, ConstView dictionary, const CodingOptions& options,
                  Start start, View codes) {
  const Gram gram(dictionary, options.lambda2);
  if (start == Start::warm) {
    const auto earlier_code = [&](Index i) { return codes.row(i); };
    code_rows(signals, gram, options, supports_recur(codes), earlier_code, codes);
    return;
  }

  const LandmarkTree tree(signals);
  Matrix<float> known(tree.landmarks().rows(), codes.cols);
  const auto zero = [](Index) { return nullptr; };
  code_rows(tree.landmarks().view(), gram, options, false, zero, known.view());

  const std::vector<int> near = tree.find_near(signals);
  const auto nearby_code = [&](Index i) {
    return near[i] < 0 ? nullptr : known.row(near[i]).data();
  };
  code_rows(signals, gram, options, supports_recur(known.view()), nearby_code, codes);
}

}  // namespace taskdict::cpu
