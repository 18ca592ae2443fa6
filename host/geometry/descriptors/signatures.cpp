// The heat, scale-invariant heat and wave kernel signatures. Each starts from sums Σₗ f(λₗ)·φₗ(x)²
// for a bank of filters f: one matrix product.
#include "geometry/descriptors/describe.hpp"

#include <cblas.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/parallel.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {
namespace {

/// Vertices a task: their squared eigenvectors stay in the cache.
constexpr Index vertex_block = 256;

/// Filters a matrix product.
constexpr Index filter_group = 48;

/// A row for each eigenvalue and a column for each filter.
using Filters = Matrix<double>;

/// e^(−x), but 0 well before products with it become subnormal, and so slow.
double decay(double x) {
  return x < 400 ? std::exp(-x) : 0;
}

double heat_time(const HeatTimes& times, Index i) {
  const auto intervals = static_cast<double>(std::max<Index>(times.count - 1, 1));
  return std::exp2(times.first + (times.last - times.first) * static_cast<double>(i) / intervals);
}

/// t·e^(−λt)
Filters hks_filters(std::span<const double> eigenvalues, const HeatTimes& times) {
  Filters filters(std::ssize(eigenvalues), times.count);
  for (Index i = 0; i < times.count; ++i) {
    const double t = heat_time(times, i);
    for (Index l = 0; l < filters.rows(); ++l) filters(l, i) = t * decay(eigenvalues[l] * t);
  }
  return filters;
}

/// λt·e^(−λt) and e^(−λt), side by side for each time. The ratio of the two sums is −∂ log hₜ/∂τ
/// but for a constant factor: equation 3 of Litman et al.
Filters sihks_filters(std::span<const double> eigenvalues, const HeatTimes& times) {
  Filters filters(std::ssize(eigenvalues), 2 * times.count);
  for (Index i = 0; i < times.count; ++i) {
    const double t = heat_time(times, i);
    for (Index l = 0; l < filters.rows(); ++l) {
      const double heat = decay(eigenvalues[l] * t);
      filters(l, 2 * i) = heat > 0 ? eigenvalues[l] * t * heat : 0;
      filters(l, 2 * i + 1) = heat;
    }
  }
  return filters;
}

/// exp(−(e − log λ)²/2σ²) over the non-zero eigenvalues, scaled to add up to 1. The energies e are
/// evenly spaced, and stay 2σ inside the range of log λ.
Filters wks_filters(std::span<const double> eigenvalues, Index energies, double width) {
  Filters filters(std::ssize(eigenvalues), energies);
  const Index first = std::ranges::upper_bound(eigenvalues, 0.0) - eigenvalues.begin();
  if (first == filters.rows()) return filters;
  const double range = std::max(std::log(eigenvalues.back() / eigenvalues[first]), 1e-6);
  const double spacing = range / (static_cast<double>(energies - 1) + 4 * width);
  for (Index l = first; l < filters.rows(); ++l) {
    const double place = std::log(eigenvalues[l] / eigenvalues[first]) / spacing - 2 * width;
    for (Index i = 0; i < energies; ++i) {
      const double distance = (place - static_cast<double>(i)) / width;
      filters(l, i) = decay(distance * distance / 2);
    }
  }
  for (Index i = 0; i < energies; ++i) {
    double total = 0;
    for (Index l = first; l < filters.rows(); ++l) total += filters(l, i);
    for (Index l = first; l < filters.rows() && total > 0; ++l) filters(l, i) /= total;
  }
  return filters;
}

Filters make_filters(std::span<const double> eigenvalues, const DescriptorOptions& options) {
  if (options.kind == DescriptorKind::hks) return hks_filters(eigenvalues, options.hks_times);
  if (options.kind == DescriptorKind::sihks) return sihks_filters(eigenvalues, options.sihks_times);
  return wks_filters(eigenvalues, options.wks_energies, options.wks_width);
}

/// A row for each sample, with the cosine and the sine of frequencies 1, 2 … side by side.
Matrix<double> fourier_basis(Index samples, Index frequencies) {
  Matrix<double> basis(samples, 2 * frequencies);
  const double step = 2 * std::numbers::pi / static_cast<double>(samples);
  for (Index i = 0; i < samples; ++i) {
    for (Index k = 0; k < frequencies; ++k) {
      basis(i, 2 * k) = std::cos(step * static_cast<double>(i * (k + 1)));
      basis(i, 2 * k + 1) = std::sin(step * static_cast<double>(i * (k + 1)));
    }
  }
  return basis;
}

/// For each group of filters, how many eigenvalues pass any of them. Long heat times pass few.
std::vector<Index> filter_depths(const Filters& filters) {
  std::vector<Index> depths(block_count(filters.cols(), filter_group));
  for (Index l = 0; l < filters.rows(); ++l) {
    for (Index i = 0; i < filters.cols(); ++i) {
      if (filters(l, i) != 0) depths[i / filter_group] = l + 1;
    }
  }
  return depths;
}

/// A row for each vertex, from the φₗ(x)² with a row for each eigenvalue.
Matrix<double> filtered_sums(const Matrix<double>& squares, const Filters& filters,
                             std::span<const Index> depths) {
  Matrix<double> sums(squares.cols(), filters.cols());
  for (Index first = 0; const Index depth : depths) {
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, sums.rows(),
                std::min(filter_group, sums.cols() - first), depth, 1, squares.data(),
                squares.cols(), filters.data() + first, filters.cols(), 1, sums.data() + first,
                sums.cols());
    first += filter_group;
  }
  return sums;
}

/// Equation 4, from the sums of `sihks_filters`.
Matrix<double> fourier_magnitudes(const Matrix<double>& sums, const Matrix<double>& basis) {
  Matrix<double> slopes(sums.rows(), basis.rows());
  for (Index x = 0; x < slopes.rows(); ++x) {
    for (Index i = 0; i < slopes.cols(); ++i) {
      const double heat = sums(x, 2 * i + 1);
      slopes(x, i) = heat > 0 ? sums(x, 2 * i) / heat : 0;
    }
  }
  const Matrix<double> waves = product_of(slopes, basis);
  Matrix<double> magnitudes(waves.rows(), waves.cols() / 2);
  for (Index i = 0; i < magnitudes.size(); ++i) {
    const double* wave = waves.data() + 2 * i;
    magnitudes.data()[i] = std::sqrt(wave[0] * wave[0] + wave[1] * wave[1]);
  }
  return magnitudes;
}

void store_unit(std::span<const double> row, std::span<float> unit) {
  const double square = std::inner_product(row.begin(), row.end(), row.begin(), 0.0);
  if (std::isnormal(square)) {
    const double scale = 1 / std::sqrt(square);
    std::ranges::transform(row, unit.begin(),
                           [&](double x) { return static_cast<float>(scale * x); });
  } else {
    std::ranges::fill(unit, 1 / std::sqrt(static_cast<float>(unit.size())));
  }
}

Matrix<float> of_one_kind(std::span<const double> eigenvalues, ConstView eigenvectors,
                          const DescriptorOptions& options) {
  const Filters filters = make_filters(eigenvalues, options);
  const std::vector<Index> depths = filter_depths(filters);
  const bool is_sihks = options.kind == DescriptorKind::sihks;
  const Matrix<double> basis =
      is_sihks ? fourier_basis(options.sihks_times.count, options.sihks_frequencies)
               : Matrix<double>();
  Matrix<float> descriptors(eigenvectors.cols,
                            is_sihks ? options.sihks_frequencies : filters.cols());

  parallel_blocks(descriptors.rows(), vertex_block, [&](Index first, Index count) {
    Matrix<double> squares(eigenvectors.rows, count);
    for (Index l = 0; l < squares.rows(); ++l) {
      std::ranges::transform(std::span(eigenvectors.row(l) + first, count), squares.row(l).begin(),
                             [](double phi) { return phi * phi; });
    }
    Matrix<double> rows = filtered_sums(squares, filters, depths);
    if (is_sihks) rows = fourier_magnitudes(rows, basis);
    for (Index x = 0; x < count; ++x) store_unit(rows.row(x), descriptors.row(first + x));
  });
  return descriptors;
}

}  // namespace

Matrix<float> spectral_descriptors(std::span<const double> eigenvalues, ConstView eigenvectors,
                                   const DescriptorOptions& options) {
  Matrix<float> descriptors = of_one_kind(eigenvalues, eigenvectors, options);
  if (options.joined.empty()) return descriptors;
  DescriptorOptions other = options;
  for (const DescriptorKind kind : options.joined) {
    other.kind = kind;
    descriptors = side_by_side(descriptors, of_one_kind(eigenvalues, eigenvectors, other));
  }
  const float share = 1 / std::sqrt(static_cast<float>(1 + options.joined.size()));
  for (float& entry : descriptors.values()) entry *= share;
  return descriptors;
}

}  // namespace taskdict
