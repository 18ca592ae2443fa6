#include "backend/cpu/float64.hpp"

#include "backend/cpu/active_set.hpp"
#include "backend/cpu/memory.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict::cpu {
namespace {

void add_multiple(double weight, const double* source, Index size, double* target) {
  for (Index j = 0; j < size; ++j) target[j] += weight * source[j];
}

class BetaSolver {
 public:
  explicit BetaSolver(const Gram& gram)
      : atoms_(gram.atoms()), system_(gram), slopes_(gram.width()), beta_(gram.width()) {}

  /// Writes the entries of β on the support of `code`.
  void solve(const double* code, const double* slopes, double* beta) {
    support_.clear();
    for (int atom = 0; atom < atoms_; ++atom) {
      if (code[atom] == 0) continue;
      slopes_[support_.size()] = slopes[atom];
      support_.push_back(atom);
    }
    system_.assign(support_);
    system_.solve(slopes_.data(), beta_.data());
    for (std::size_t i = 0; i < support_.size(); ++i) beta[support_[i]] = beta_[i];
  }

 private:
  Index atoms_;
  UpdatedSystem system_;
  std::vector<int> support_;
  AlignedDoubles slopes_;
  AlignedDoubles beta_;
};

}  // namespace

void code_in_float64(ConstDoubles signals, ConstDoubles dictionary, const CodingOptions& options,
                     Doubles codes) {
  const Gram gram(dictionary, options.lambda2);
  const auto task = [&](ActiveSet& solver, Index i) {
    solver.solve(signals.row(i), nullptr, codes.row(i));
  };
  for_each_row<ActiveSet>(signals.rows, task, gram, options);
}

void back_propagate_in_float64(const CodedDoubles& forward, ConstDoubles code_slopes,
                               Doubles signal_slopes, Doubles gradient) {
  const ConstDoubles dictionary = forward.dictionary;
  const ConstDoubles codes = forward.codes;
  const Index q = dictionary.cols;
  const Gram gram(dictionary, forward.lambda2);
  Matrix<double> betas(codes.rows, codes.cols);
  Matrix<double> residuals(codes.rows, q);
  const auto task = [&](BetaSolver& solver, Index i) {
    solver.solve(codes.row(i), code_slopes.row(i), &betas(i, 0));
    std::copy_n(forward.signals.row(i), q, &residuals(i, 0));
    std::fill_n(signal_slopes.row(i), q, 0.0);
    for (Index k = 0; k < codes.cols; ++k) {
      if (codes(i, k) == 0) continue;
      add_multiple(-codes(i, k), dictionary.row(k), q, &residuals(i, 0));
      add_multiple(betas(i, k), dictionary.row(k), q, signal_slopes.row(i));
    }
  };
  for_each_row<BetaSolver>(codes.rows, task, gram);

  // A task owns its atoms, and adds the signals in order.
  parallel_blocks(dictionary.rows, 8, [&](Index first, Index count) {
    std::fill_n(gradient.row(first), count * q, 0.0);
    for (Index i = 0; i < codes.rows; ++i) {
      for (Index k = first; k < first + count; ++k) {
        if (codes(i, k) == 0) continue;
        add_multiple(betas(i, k), &residuals(i, 0), q, gradient.row(k));
        add_multiple(-codes(i, k), signal_slopes.row(i), q, gradient.row(k));
      }
    }
  });
}

}  // namespace taskdict::cpu
