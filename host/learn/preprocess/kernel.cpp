#include "learn/preprocess/kernel.hpp"

#include "core/parallel.hpp"
#include "learn/preprocess/columns.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

// ‖x‖² + ‖x′‖² − 2x·x′ has lost too many digits when it is below this share of ‖x‖².
constexpr float cancellation = 1e-2F;

std::vector<double> squared_norms_of(ConstView rows) {
  std::vector<double> norms(rows.rows);
  parallel_blocks(rows.rows, 64, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i)
      norms[i] = squared_norm(std::span(rows.row(i), rows.cols));
  });
  return norms;
}

// Turns the products of `point` with the rows of `others` into squared distances.
template <class T>
void to_squared_distances(std::span<const float> point, T own, ConstView others,
                          std::span<const T> norms, std::span<T> values) {
  int close = 0;
  for (Index i = 0; i < others.rows; ++i) {
    values[i] = own + norms[i] - 2 * values[i];
    close += values[i] < cancellation * own ? 1 : 0;
  }
  for (Index i = 0; close > 0 && i < others.rows; ++i) {
    if (values[i] >= cancellation * own) continue;
    values[i] = static_cast<T>(squared_distance(point, std::span(others.row(i), others.cols)));
  }
}

}  // namespace

Matrix<double> kernel_matrix(const Matrix<float>& points, double bandwidth) {
  const double width = 2 * bandwidth * bandwidth;
  const std::vector<double> norms = squared_norms_of(points.view());
  Matrix<double> values = product_of(points, points, {.b = Transpose::yes}).cast<double>();
  parallel_for(points.rows(), [&](Index i) {
    to_squared_distances<double>(points.row(i), norms[i], points.view(), norms, values.row(i));
    for (double& value : values.row(i)) value = width / (width + value);
  });
  return values;
}

// A level is the kernel at the mean squared distance from centred samples.
CauchyKernel::CauchyKernel(Backend& backend, const Matrix<float>& landmarks, double bandwidth)
    : backend_(backend),
      landmarks_(landmarks),
      on_device_(backend, landmarks.view()),
      squared_norms_(squared_norms_of(landmarks.view())),
      width_(2 * bandwidth * bandwidth),
      levels_(landmarks.rows(), 1) {
  const double spread = mean_square_norm(landmarks);
  for (Index j = 0; j < landmarks.rows(); ++j)
    levels_(j, 0) = static_cast<float>(width_ / (width_ + squared_norms_[j] + spread));
}

void CauchyKernel::for_each_batch(
    ConstView samples, const std::function<void(Index, const Matrix<float>&)>& task) const {
  const auto width = static_cast<float>(width_);
  Matrix<float> values;
  for (Index first = 0; first < samples.rows; first += device_batch) {
    const auto batch = samples.slice(first, std::min(device_batch, samples.rows - first));
    if (values.cols() != batch.rows) values = {landmarks_.rows(), batch.rows};
    fill_from_device(backend_, values.view(), [&](View products) {
      backend_.multiply(on_device_.view(), DeviceInput(backend_, batch).view(),
                        {.b = Transpose::yes}, products);
    });
    const std::vector<double> precise = squared_norms_of(batch);
    const std::vector<float> norms(precise.begin(), precise.end());
    parallel_for(landmarks_.rows(), [&](Index j) {
      to_squared_distances<float>(landmarks_.row(j), static_cast<float>(squared_norms_[j]), batch,
                                  norms, values.row(j));
      const auto level = static_cast<float>(levels_(j, 0));
      for (float& value : values.row(j)) value = width / (width + value) - level;
    });
    task(first, values);
  }
}

}  // namespace taskdict
