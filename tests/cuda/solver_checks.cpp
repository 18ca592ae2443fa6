#include "cuda/solver_checks.hpp"

#include <numeric>

namespace taskdict {
namespace {

/// D(x − Dᵀz) − λ₂z, where an empty x stands for 0.
std::vector<double> slopes_at(std::span<const float> signal, const Matrix<float>& dictionary,
                              double lambda2, std::span<const float> code) {
  std::vector<double> residual(signal.begin(), signal.end());
  residual.resize(dictionary.cols());
  for (Index j = 0; j < dictionary.rows(); ++j) {
    for (Index i = 0; i < dictionary.cols(); ++i) residual[i] -= double{code[j]} * dictionary(j, i);
  }
  std::vector<double> slopes(dictionary.rows());
  for (Index j = 0; j < dictionary.rows(); ++j) {
    slopes[j] = std::inner_product(residual.begin(), residual.end(), dictionary.row(j).begin(),
                                   -lambda2 * code[j]);
  }
  return slopes;
}

/// What rounding a code to float32 can do to a slope, with atoms of unit norm.
double rounding_error(std::span<const float> code) {
  return 2e-7 * std::accumulate(code.begin(), code.end(), 1.0,
                                [](double sum, float entry) { return sum + std::abs(entry); });
}

}  // namespace

Matrix<float> SolverTest::expect_optimal(const Matrix<float>& signals,
                                         const Matrix<float>& dictionary,
                                         const CodingOptions& options, const Matrix<float>* guess) {
  Matrix<float> codes = code(signals, dictionary, options, guess);
  const double allowance = options.solver == Solver::exact ? 0 : 100 * options.tolerance;
  Index violations = 0;
  for (Index row = 0; row < codes.rows(); ++row) {
    const auto slopes = slopes_at(signals.row(row), dictionary, options.lambda2, codes.row(row));
    const double bound = rounding_error(codes.row(row)) + allowance;
    for (Index j = 0; j < codes.cols(); ++j) {
      const double entry = codes(row, j);
      const double pull = options.nonnegative ? slopes[j] : std::abs(slopes[j]);
      const double error = entry == 0 ? pull - options.lambda
                                      : std::abs(slopes[j] - std::copysign(options.lambda, entry));
      if (!(error <= bound) || (options.nonnegative && entry < 0)) ++violations;
    }
  }
  EXPECT_EQ(violations, 0) << "q = " << dictionary.cols() << ", v = " << dictionary.rows();
  return codes;
}

void SolverTest::expect_solved_on_supports(const Matrix<float>& dictionary,
                                           const Matrix<float>& codes) {
  constexpr double lambda2 = 0.05;
  const Matrix<float> slopes = random_matrix(codes.rows(), codes.cols(), random);
  const Matrix<float> solved = solve_on_supports(dictionary, lambda2, codes, slopes);
  Index violations = 0;
  for (Index row = 0; row < codes.rows(); ++row) {
    const auto minus_image = slopes_at({}, dictionary, lambda2, solved.row(row));
    const double bound = rounding_error(solved.row(row));
    for (Index j = 0; j < codes.cols(); ++j) {
      const bool holds = codes(row, j) == 0 ? solved(row, j) == 0
                                            : std::abs(minus_image[j] + slopes(row, j)) <= bound;
      if (!holds) ++violations;
    }
  }
  EXPECT_EQ(violations, 0) << "q = " << dictionary.cols() << ", v = " << dictionary.rows();
}

Matrix<float> SolverTest::codes_with_supports(Index atoms, const std::vector<Index>& sizes) {
  Matrix<float> codes = random_matrix(std::ssize(sizes), atoms, random);
  std::vector<Index> order(atoms);
  std::iota(order.begin(), order.end(), 0);
  for (Index row = 0; row < codes.rows(); ++row) {
    random.shuffle(order);
    for (Index i = sizes[row]; i < atoms; ++i) codes(row, order[i]) = 0;
  }
  return codes;
}

Index support_size(const Matrix<float>& codes, Index row) {
  return codes.cols() - std::ranges::count(codes.row(row), 0.0F);
}

}  // namespace taskdict
