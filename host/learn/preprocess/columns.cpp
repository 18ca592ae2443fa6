#include "learn/preprocess/columns.hpp"

#include <cmath>
#include <limits>
#include <numeric>

#include "backend/host_operands.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/row_partition.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

void normalise_block(std::span<float> block, Normalisation normalisation) {
  if (normalisation == Normalisation::l2) {
    scale_to_unit_norm(block);
    return;
  }
  double sum = 0;
  for (const float entry : block) sum += std::abs(entry);
  if (sum == 0) return;
  for (float& entry : block) {
    const double share = entry / sum;
    entry = static_cast<float>(
        normalisation == Normalisation::l1 ? share : sign(share) * std::sqrt(std::abs(share)));
  }
}

constexpr Index samples_per_task = 512;

// In spreads from the mean. The square of a new sample's distance must not overflow.
constexpr double farthest = 1e9;

float spread_of(double variance) {
  using Limits = std::numeric_limits<float>;
  if (variance == 0) return 0;
  return static_cast<float>(
      std::clamp<double>(std::sqrt(variance), Limits::denorm_min(), Limits::max()));
}

// spreadⱼ² = varianceⱼ · (columns of its block that vary) · (blocks that vary)
std::vector<double> shared_by_blocks(std::vector<double> variances, std::span<const Index> widths) {
  double varying_blocks = 0;
  Index first = 0;
  for (const Index width : widths) {
    const auto block = std::span(variances).subspan(first, width);
    const Index varying = width - std::ranges::count(block, 0.0);
    for (double& variance : block) variance *= static_cast<double>(varying);
    if (varying > 0) ++varying_blocks;
    first += width;
  }
  for (double& variance : variances) variance *= varying_blocks;
  return variances;
}

}  // namespace

std::vector<Index> block_widths(const PreprocessOptions& options, Index columns) {
  if (options.blocks.empty()) return {columns};
  Index total = 0;
  for (const Index width : options.blocks) {
    if (width < 1 || width > columns) {
      throw input_error("preprocess.blocks: a width of {} does not fit the features' {} columns",
                        width, columns);
    }
    total += width;
  }
  if (total != columns) {
    throw input_error(
        "preprocess.blocks: the widths add up to {}, but the features have {} columns", total,
        columns);
  }
  return options.blocks;
}

void normalise_blocks(Matrix<float>& features, const PreprocessOptions& options) {
  const std::vector<Index> widths = block_widths(options, features.cols());
  const Normalisation normalisation = options.normalisation;
  if (!scales_each_sample(normalisation)) return;
  parallel_blocks(features.rows(), 256, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) {
      Index column = 0;
      for (const Index width : widths) {
        normalise_block(features.row(i).subspan(column, width), normalisation);
        column += width;
      }
    }
  });
}

Centring fit_centring(const Matrix<float>& samples, std::span<const Index> standardised,
                      Communicator& ranks) {
  const RowPartition share(samples.rows(), ranks);
  const std::vector<double> means = share.pooled(column_means(samples));
  std::vector<double> squares = share.pooled(column_variances(samples, means));
  if (standardised.empty()) {
    std::ranges::fill(squares, std::accumulate(squares.begin(), squares.end(), 0.0));
  } else {
    squares = shared_by_blocks(std::move(squares), standardised);
  }
  Centring centring{Matrix<double>(1, samples.cols(), means).cast<float>(), {1, samples.cols()}};
  std::ranges::transform(squares, centring.spread.data(), spread_of);
  return centring;
}

void centre(Matrix<float>& samples, ConstView mean, ConstView spread) {
  std::vector<double> factors;
  for (const double own : std::span(spread.data, spread.size()))
    factors.push_back(own == 0 ? 0 : 1 / own);
  parallel_blocks(samples.rows(), samples_per_task, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) {
      for (Index j = 0; j < samples.cols(); ++j) {
        const double centred = (static_cast<double>(samples(i, j)) - mean(0, j)) * factors[j];
        samples(i, j) = static_cast<float>(std::clamp(centred, -farthest, farthest));
      }
    }
  });
}

double mean_square_norm(const Matrix<float>& samples, Communicator& ranks) {
  const std::vector<double> squares =
      RowPartition(samples.rows(), ranks)
          .pooled(column_variances(samples, std::vector<double>(samples.cols())));
  return std::accumulate(squares.begin(), squares.end(), 0.0);
}

void scale_by(Matrix<float>& matrix, double factor) {
  parallel_blocks(matrix.rows(), samples_per_task, [&](Index first, Index count) {
    for (float& entry : matrix.values().subspan(first * matrix.cols(), count * matrix.cols()))
      entry = static_cast<float>(entry * factor);
  });
}

Matrix<float> project(Backend& backend, Matrix<float> samples, ConstView directions) {
  const bool in_place = directions.rows == samples.cols();
  const DeviceInput along(backend, directions);
  Matrix<float> results(in_place ? std::min(device_batch, samples.rows()) : samples.rows(),
                        directions.rows);
  for (Index first = 0; first < samples.rows(); first += device_batch) {
    const View batch = samples.view().slice(first, std::min(device_batch, samples.rows() - first));
    const View own = results.view().slice(in_place ? 0 : first, batch.rows);
    fill_from_device(backend, own, [&](View target) {
      backend.multiply(DeviceInput(backend, batch).view(), along.view(), {.b = Transpose::yes},
                       target);
    });
    if (in_place) std::copy_n(own.data, own.size(), batch.data);
  }
  return in_place ? std::move(samples) : std::move(results);
}

}  // namespace taskdict
