#include "learn/attributes/asymmetric.hpp"

#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

constexpr Index least_angular_columns = 16;

Matrix<float> with_length_entry(Matrix<float> rows, float value) {
  if (rows.cols() >= least_angular_columns) return rows;
  return side_by_side(rows, {rows.rows(), 1, std::vector(rows.rows(), value)});
}

// A with a₀ as its last row, in the space of the search vectors.
Matrix<float> atoms_and_offset(const BinaryDictionary& dictionary) {
  return stacked(with_length_entry(dictionary.atoms, 0), with_length_entry(dictionary.offset, 1));
}

double absolute_sum(std::span<const float> row) {
  return std::accumulate(row.begin(), row.end(), 0.0,
                         [](double sum, float x) { return sum + std::abs(x); });
}

}  // namespace

Matrix<float> search_vectors(Matrix<float> samples) {
  samples = with_length_entry(std::move(samples), 1);
  parallel_blocks(samples.rows(), 256, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) scale_to_unit_norm(samples.row(i));
  });
  return samples;
}

// ‖r‖² = ‖a₀‖² + Σₖ zₖ (2aₖ · a₀ + (Hz)ₖ), with H = AAᵀ rounded to so few units that float32 sums
// Hz exactly, in any order.
std::vector<float> reconstruction_scales(const BinaryDictionary& dictionary, const Bits& codes) {
  constexpr Index block_rows = 8192;
  const Index bits = codes.cols();
  const Matrix<double> rows = atoms_and_offset(dictionary).cast<double>();
  const Matrix<double> products = product_of(rows, rows, {.b = Transpose::yes});
  Matrix<float> gram =
      first_columns(Matrix<double>(products.view().slice(0, bits)), bits).cast<float>();
  double unit = 1e-30;
  for (Index k = 0; k < bits; ++k) unit = std::max(unit, absolute_sum(gram.row(k)) * 0x1p-23);
  for (float& entry : gram.values()) entry = static_cast<float>(std::round(entry / unit));

  std::vector<float> scales(codes.rows());
  for (Index first = 0; first < codes.rows(); first += block_rows) {
    const Bits block =
        codes.select_rows(numbers_between(first, std::min(first + block_rows, codes.rows())));
    const Matrix<float> sums = product_of(block.unpacked(), gram);
    parallel_for(block.rows(), [&](Index i) {
      double square = products(bits, bits);
      block.for_each_one(i, [&](Index k) { square += 2 * products(bits, k) + unit * sums(i, k); });
      // The samples have unit mean square norm. A reconstruction this short has no direction.
      scales[first + i] = static_cast<float>(1 / std::sqrt(std::max(square, 1e-4)));
    });
  }
  return scales;
}

Matrix<float> bit_weights(const BinaryDictionary& dictionary, ConstView queries) {
  return product_of(queries, atoms_and_offset(dictionary), {.b = Transpose::yes});
}

Neighbours<double> nearest_reconstructions(Backend& backend, const BinaryDictionary& dictionary,
                                           ConstView queries, ByteView codes,
                                           std::span<const float> scales, Index count) {
  const Matrix<float> real = bit_weights(dictionary, queries);
  const Index bits = real.cols() - 1;
  Matrix<int> weights(queries.rows, 8 * codes.cols + 1);
  std::vector<double> units(queries.rows);  // Negative, since the least sum comes first.
  for (Index q = 0; q < queries.rows; ++q) {
    units[q] = -2 * std::max(absolute_sum(real.row(q)), 1e-30) / WeightedQueries::most_total;
    for (Index k = 0; k <= bits; ++k)
      weights(q, k < bits ? k : 8 * codes.cols) =
          static_cast<int>(std::lround(real(q, k) / units[q]));
  }
  Neighbours<float> found = nearest_codes(backend, {weights, scales.data()}, codes, count);
  Matrix<double> distances = found.distances.cast<double>();
  for (Index q = 0; q < queries.rows; ++q) {
    for (double& entry : distances.row(q))
      entry = std::sqrt(std::max(2 - 2 * units[q] * entry, 0.0));
  }
  return {std::move(found.rows), std::move(distances)};
}

}  // namespace taskdict
