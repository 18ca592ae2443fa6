#pragma once

#include <memory>

#include "core/device_matrix.hpp"
#include "files/matrix_file.hpp"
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
  DeviceMatrix<> poisoned(Index rows, Index cols) {
    return upload({rows, cols, std::vector<float>(rows * cols, NAN)});
  }

  Matrix<float> code(const Matrix<float>& signals, const Matrix<float>& dictionary,
                     const CodingOptions& options, const Matrix<float>* guess = nullptr) {
    auto codes = guess != nullptr ? upload(*guess) : poisoned(signals.rows(), dictionary.rows());
    const auto device_signals = upload(signals);
    const auto device_dictionary = upload(dictionary);
    backend->code(device_signals.view(), device_dictionary.view(), options,
                  guess != nullptr ? Start::warm : Start::cold, codes.view());
    return codes.download();
  }

  static Matrix<float> reference(const std::string& name) {
    return read_matrix<float>(shared_path("reference/" + name + ".npy"));
  }

  std::unique_ptr<Backend> backend;
  Random random{7};
};

}  // namespace taskdict
