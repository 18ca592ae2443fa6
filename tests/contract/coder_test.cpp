// Prepared dictionaries, sparse codes, and the sizes that embeddings have.
#include "contract/fixture.hpp"
#include "learn/dictionary/sparse_coding.hpp"

namespace taskdict {

class PreparedCoder : public BackendTest {
 protected:
  /// Of norm near 1, and quicker to draw than normal entries.
  Matrix<float> uniform_rows(Index rows, Index cols) {
    Matrix<float> matrix(rows, cols);
    const double scale = std::sqrt(3.0 / static_cast<double>(cols));
    for (float& entry : matrix.values()) entry = static_cast<float>(random.uniform(-scale, scale));
    return matrix;
  }

  /// Signal i holds the atoms i, i + 97 … with equal weights.
  void expect_planted_atoms_found(Index dimension, Index atoms, Index planted) {
    const Matrix<float> dictionary = uniform_rows(atoms, dimension);
    Matrix<float> signals(2, dimension);
    for (Index i = 0; i < signals.rows(); ++i) {
      for (Index k = 0; k < planted; ++k) {
        for (Index j = 0; j < dimension; ++j) signals(i, j) += 0.2F * dictionary(i + 97 * k, j);
      }
    }
    const CodingOptions options{0.05, 0.005};
    const CsrMatrix codes = HostCoder(*backend, dictionary, options).sparse_codes(signals);
    EXPECT_LT(OptimalityCheck(dictionary, options).residual(signals, codes), 2e-7);
    const Matrix<float> dense = expanded(codes);
    for (Index k = 0; k < planted; ++k) EXPECT_GT(dense(1, 1 + 97 * k), 0.05) << k;
  }
};

TEST_F(PreparedCoder, IsExactAt384By1024) {
  expect_planted_atoms_found(384, 1024, 10);
}

TEST_F(PreparedCoder, IsExactAt384By4096) {
  expect_planted_atoms_found(384, 4096, 20);
}

TEST_F(PreparedCoder, IsExactAt768By16384) {
  expect_planted_atoms_found(768, 16'384, 30);
}

TEST_F(PreparedCoder, GivesTheSameCodesSparseAndDenseCallAfterCall) {
  for (const Index atoms : {7, 70, 150}) {
    const Matrix<float> dictionary = random_unit_rows(atoms, 9, random);
    for (const Solver solver : {Solver::exact, Solver::fista}) {
      const CodingOptions options{0.2, 0.01, false, solver, 10};
      HostCoder coder(*backend, dictionary, options);
      for (const Index rows : {3, 0, 7}) {
        Matrix<float> signals = random_unit_rows(rows, 9, random);
        if (rows > 0) std::ranges::fill(signals.row(1), 0.0F);
        const CsrMatrix sparse = coder.sparse_codes(signals);
        EXPECT_EQ(expanded(sparse), code(signals, dictionary, options));
        EXPECT_THAT(sparse.values, testing::Each(testing::Ne(0)));
        for (Index i = 0; i < rows; ++i) {
          EXPECT_TRUE(std::is_sorted(sparse.columns.begin() + sparse.starts[i],
                                     sparse.columns.begin() + sparse.starts[i + 1]));
        }
      }
      EXPECT_THROW(coder.sparse_codes(Matrix<float>(2, 8)), std::invalid_argument);
    }
  }
  EXPECT_THROW(backend->prepare({}, {}), std::invalid_argument);
}

TEST_F(PreparedCoder, EndsAtTheSameCodesFromEarlierOnesInALargeDictionary) {
  const Matrix<float> signals = random_unit_rows(3, 24, random);
  for (const Index atoms : {200, 500, 1100}) {
    Matrix<float> dictionary = random_unit_rows(atoms, 24, random);
    const CodingOptions options{0.15, 0.01};
    const Matrix<float> earlier = code(signals, dictionary, options);
    for (float& entry : dictionary.values()) entry += 0.01F * static_cast<float>(random.normal());
    EXPECT_LT(relative_error(code(signals, dictionary, options, &earlier),
                             code(signals, dictionary, options)),
              1e-6);
  }
}

// With and without a Gram matrix, and with two atoms so alike that float32 cannot tell them apart.
TEST_F(PreparedCoder, BackPropagatesAsADenseSolveInFloat64Does) {
  for (const auto [rows, atoms] : {std::pair<Index, Index>(140, 7), {9, 70}, {3, 1100}, {0, 40}}) {
    Matrix<float> dictionary = uniform_rows(atoms, 21);
    for (Index j = 0; j < 21; ++j) dictionary(1, j) = dictionary(0, j) + 0.02F * dictionary(1, j);
    GradientProblem problem{.signals = uniform_rows(rows, 21),
                            .dictionary = dictionary,
                            .lambda2 = 1e-3,
                            .codes = uniform_rows(rows, atoms),
                            .offsets = numbers_between(0, rows + 1),
                            .weights = {rows, 1, std::vector<float>(rows, 1)},
                            .activation = Activation::identity,
                            .sum_slopes = uniform_rows(rows, atoms)};
    for (Index i = 0; i < problem.codes.size(); ++i) {
      const bool is_twin = i / atoms == 2 && i % atoms < 2;
      if (!is_twin && (i < atoms || random.below(atoms + 5) >= 9)) problem.codes.data()[i] = 0;
    }
    const auto on_device = upload(dictionary);
    const auto coder = backend->prepare(on_device.view(), {.lambda2 = problem.lambda2});
    auto gradient = poisoned(atoms, 21);
    auto slopes = poisoned(rows, 21);
    coder->back_propagate(upload(problem.signals).view(), upload(problem.codes).view(),
                          upload(problem.sum_slopes).view(), gradient.view(), slopes.view());
    const PlainSlopes expected = plain_slopes(problem);
    EXPECT_LT(relative_error(gradient.download(), expected.dictionary), 2e-5) << atoms;
    EXPECT_LT(relative_error(slopes.download(), expected.signals), 2e-5) << atoms;
    EXPECT_THROW(coder->back_propagate({}, {}, {}, gradient.view(), {}), std::invalid_argument);
  }
}

}  // namespace taskdict
