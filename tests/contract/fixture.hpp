#pragma once

#include <memory>

#include "backend/device_matrix.hpp"
#include "contract/gradient_problem.hpp"
#include "io/array/matrix_file.hpp"
#include "linalg/algebra.hpp"
#include "support/support.hpp"

namespace taskdict {

/// The back end under test, or null when this machine cannot run it.
std::unique_ptr<Backend> make_test_backend();

class BackendTest : public testing::Test {
 protected:
  void SetUp() override {
    backend = make_test_backend();
    if (!backend) GTEST_SKIP() << "this back end cannot run here";
  }

  DeviceMatrix<> upload(const Matrix<float>& host) { return {*backend, host}; }

  /// Memory in which an entry that a call fails to write, or reads when it should not, shows.
  DeviceMatrix<> poisoned(Index rows, Index cols) { return upload(nans(rows, cols)); }

  Matrix<float> code(const Matrix<float>& signals, const Matrix<float>& dictionary,
                     const CodingOptions& options, const Matrix<float>* guess = nullptr) {
    auto codes = guess != nullptr ? upload(*guess) : poisoned(signals.rows(), dictionary.rows());
    const auto device_signals = upload(signals);
    const auto device_dictionary = upload(dictionary);
    backend->code(device_signals.view(), device_dictionary.view(), options,
                  guess != nullptr ? Start::warm : Start::cold, codes.view());
    return codes.download();
  }

  /// The β of each row of `slopes`. Each signal is 1 in an entry of its own, in which the atoms are
  /// 0, so that this column of the gradient is its β.
  Matrix<float> solve_on_supports(const Matrix<float>& dictionary, double lambda2,
                                  const Matrix<float>& codes, const Matrix<float>& slopes) {
    const Index rows = codes.rows();
    Matrix<float> signals(rows, rows + dictionary.cols());
    for (Index i = 0; i < rows; ++i) signals(i, i) = 1;
    const GradientProblem problem{
        .signals = signals,
        .dictionary = side_by_side(Matrix<float>(dictionary.rows(), rows), dictionary),
        .lambda2 = lambda2,
        .codes = codes,
        .offsets = numbers_between(0, rows + 1),
        .weights = {rows, 1, std::vector<float>(rows, 1)},
        .activation = Activation::identity,
        .sum_slopes = slopes};
    return first_columns(problem.solve(*backend), rows).transposed();
  }

  static Matrix<float> reference(const std::string& name) {
    return read_matrix<float>(shared_path("reference/" + name + ".npy"));
  }

  std::unique_ptr<Backend> backend;
  Random random{7};
};

}  // namespace taskdict
