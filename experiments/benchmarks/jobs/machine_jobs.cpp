// What the machine can do at best: the yardstick of the binary rows, and the floors' two rates.
#include <cblas.h>

#include <cstring>

#include "backend/device_matrix.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "job.hpp"

namespace taskdict::benchmarks {
namespace {

Matrix<float> uniform_matrix(Index rows, Index cols) {
  Random random(0);
  Matrix<float> matrix(rows, cols);
  for (float& entry : matrix.values()) entry = static_cast<float>(random.uniform(-1, 1));
  return matrix;
}

}  // namespace

// XAᵀ. On the CPU it is one call of OpenBLAS on its own threads, with no code of ours.
Figures multiply_matrices(const Job& job) {
  Backend& backend = job.backend();
  const Matrix<float> x = uniform_matrix(job.count("rows"), job.count("depth"));
  const Matrix<float> a = uniform_matrix(job.count("columns"), job.count("depth"));
  if (job.text("device") == "cuda") {
    const DeviceMatrix<> device_x(backend, x);
    const DeviceMatrix<> device_a(backend, a);
    DeviceMatrix<> c(backend, x.rows(), a.rows());
    return job.median_time([&] {
      backend.multiply(device_x.view(), device_a.view(), {.b = Transpose::yes}, c.view());
    });
  }
  Matrix<float> c(x.rows(), a.rows());
  openblas_set_num_threads(thread_count());
  return job.median_time([&] {
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, x.rows(), a.rows(), x.cols(), 1, x.data(),
                x.cols(), a.data(), a.cols(), 0, c.data(), c.cols());
  });
}

// Reads "bytes" and writes as many.
Figures move_bytes(const Job& job) {
  const Index bytes = job.count("bytes");
  const Matrix<char> zeros(1, bytes);
  const DeviceMatrix<char> source(job.backend(), zeros);
  DeviceMatrix<char> target(job.backend(), zeros);
  if (job.text("device") == "cuda") return job.median_time([&] { target.copy_from(source); });
  return job.median_time([&] {
    parallel_blocks(bytes, block_count(bytes, thread_count()), [&](Index first, Index count) {
      std::memcpy(target.view().data + first, source.data() + first, count);
    });
  });
}

}  // namespace taskdict::benchmarks
