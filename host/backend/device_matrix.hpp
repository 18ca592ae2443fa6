#pragma once

#include <memory>
#include <stdexcept>

#include "contract/backend.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// A matrix in a back end's memory. It must not outlive the back end.
template <class T = float>
class DeviceMatrix {
 public:
  /// Uninitialised.
  DeviceMatrix(Backend& backend, Index rows, Index cols)
      : memory_(static_cast<T*>(backend.allocate(rows * cols * sizeof(T))), Release{&backend}),
        rows_(rows),
        cols_(cols) {}

  DeviceMatrix(Backend& backend, const Matrix<T>& host)
      : DeviceMatrix(backend, host.rows(), host.cols()) {
    upload(host);
  }

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  const T* data() const { return memory_.get(); }

  MatrixSpan<T> view() { return {memory_.get(), rows_, cols_}; }
  MatrixView<T> view() const { return {memory_.get(), rows_, cols_}; }

  void upload(const Matrix<T>& host) {
    require_shape(host.rows(), host.cols());
    backend().upload(host.data(), memory_.get(), bytes());
  }

  Matrix<T> download() const {
    Matrix<T> host(rows_, cols_);
    backend().download(memory_.get(), host.data(), bytes());
    return host;
  }

  void copy_from(const DeviceMatrix& source) {
    require_shape(source.rows(), source.cols());
    backend().copy(source.data(), memory_.get(), bytes());
  }

 private:
  struct Release {
    Backend* backend;
    void operator()(T* memory) const { backend->release(memory); }
  };

  Backend& backend() const { return *memory_.get_deleter().backend; }
  std::size_t bytes() const { return rows_ * cols_ * sizeof(T); }
  void require_shape(Index rows, Index cols) const {
    if (rows != rows_ || cols != cols_) throw std::invalid_argument("DeviceMatrix: shapes differ");
  }

  std::unique_ptr<T, Release> memory_;
  Index rows_;
  Index cols_;
};

}  // namespace taskdict
