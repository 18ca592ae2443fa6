// The calls of Backend that are one pass over their rows. Each solver has a file of its own.
#include "backend/cpu/operations.hpp"

#include <array>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include "backend/cpu/gram.hpp"
#include "backend/cpu/memory.hpp"
#include "backend/cpu/simd.hpp"
#include "core/parallel.hpp"
#include "linalg/vectors.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict::cpu {
namespace {

// Turns an atom's slopes into Adam's direction.
void to_adam_direction(const AdamState& adam, Index atom, std::span<float> slopes) {
  constexpr float beta1 = AdamState::beta1;
  constexpr float beta2 = AdamState::beta2;
  float* means = adam.mean.row(atom);
  float* squares = adam.square.row(atom);
  if (adam.step == 1) {
    std::fill_n(means, slopes.size(), 0.0F);
    std::fill_n(squares, slopes.size(), 0.0F);
  }
  const float mean_share = 1 - std::pow(beta1, static_cast<float>(adam.step));
  const float square_share = 1 - std::pow(beta2, static_cast<float>(adam.step));
  for (std::size_t j = 0; j < slopes.size(); ++j) {
    const float slope = slopes[j];
    const float mean = means[j] = beta1 * means[j] + (1 - beta1) * slope;
    const float square = squares[j] = beta2 * squares[j] + (1 - beta2) * slope * slope;
    slopes[j] = mean / mean_share / (std::sqrt(square / square_share) + AdamState::epsilon);
  }
}

constexpr Index packing_block = 256;

// Each byte's eight bits, as floats.
constexpr auto unpacked_bytes = [] {
  std::array<std::array<float, 8>, 256> table{};
  for (int byte = 0; byte < 256; ++byte) {
    for (int bit = 0; bit < 8; ++bit) table[byte][bit] = static_cast<float>(byte >> bit & 1);
  }
  return table;
}();

}  // namespace

void quantise(ConstView signals, ConstView centres, float sigma, View codes) {
  const Gram gram(centres, 0);
  // −½‖x − d‖² is x · d − ½‖d‖², but for a term that all centres share.
  std::vector<double> offsets(centres.rows);
  for (Index j = 0; j < centres.rows; ++j) {
    for (const double entry : std::span(centres.row(j), centres.cols)) {
      offsets[j] += entry * entry / 2;
    }
  }

  const auto task = [&](Correlation& correlation, Index i) {
    correlation.compute(signals.row(i));
    const auto closeness = [&](Index j) { return correlation[j] - offsets[j]; };
    Index nearest = 0;
    double best = closeness(0);
    for (Index j = 1; j < centres.rows; ++j) {
      nearest = closeness(j) > best ? j : nearest;
      best = std::max(best, closeness(j));
    }

    const std::span code(codes.row(i), codes.cols);
    if (sigma == 0) {
      std::ranges::fill(code, 0.0F);
      code[nearest] = 1;
      return;
    }
    for (Index j = 0; j < centres.rows; ++j) {
      code[j] = std::exp(static_cast<float>((closeness(j) - best) / sigma / sigma));
    }
    const float total = std::accumulate(code.begin(), code.end(), 0.0F);
    for (float& share : code) share /= total;
  };
  for_each_row<Correlation>(signals.rows, task, gram);
}

void pool(ConstView codes, const Segments& segments, Activation activation, View sums) {
  const std::vector<Piece> pieces = cut_into_pieces(segments, 256);
  Matrix<float> parts(std::ssize(pieces), codes.cols);
  parallel_for(parts.rows(), [&](Index p) {
    const auto [segment, first, count] = pieces[p];
    simd().pool(codes.slice(first, count), segments.weights + first, activation,
                parts.row(p).data());
  });

  Matrix<double> totals(sums.rows, sums.cols);
  for (Index p = 0; p < parts.rows(); ++p) {
    for (Index j = 0; j < codes.cols; ++j) totals(pieces[p].segment, j) += parts(p, j);
  }
  std::copy_n(totals.cast<float>().data(), sums.size(), sums.data);
}

constexpr Index rows_normalised_at_once = 2048;

void normalise(View rows, View norms) {
  parallel_blocks(rows.rows, rows_normalised_at_once, [&](Index first, Index count) {
    simd().normalise(rows.slice(first, count), norms.row(first));
  });
}

void normalise_adjoint(ConstView rows, ConstView norms, View slopes) {
  parallel_blocks(rows.rows, rows_normalised_at_once, [&](Index first, Index count) {
    simd().normalise_adjoint(rows.slice(first, count), norms.row(first), slopes.row(first));
  });
}

void descend(ConstView gradient, float rate, const AdamState* adam, View dictionary) {
  const Index q = dictionary.cols;
  parallel_blocks(dictionary.rows, block_count(1 << 14, q + 1), [&](Index first, Index count) {
    std::vector<float> slopes(q);
    for (Index i = first; i < first + count; ++i) {
      float* atom = dictionary.row(i);
      const float radial = std::inner_product(atom, atom + q, gradient.row(i), 0.0F);
      for (Index j = 0; j < q; ++j) slopes[j] = gradient(i, j) - radial * atom[j];
      if (adam != nullptr) to_adam_direction(*adam, i, slopes);
      for (Index j = 0; j < q; ++j) atom[j] -= rate * slopes[j];
      const float norm = std::sqrt(std::inner_product(atom, atom + q, atom, 0.0F));
      if (norm == 0) continue;
      for (Index j = 0; j < q; ++j) atom[j] /= norm;
    }
  });
}

void pack(ConstView values, BitView bits) {
  parallel_blocks(values.rows, packing_block, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) {
      for (Index w = 0; w < bits.cols; ++w) {
        Word word = 0;
        for (Index k = 0; k < std::min<Index>(64, values.cols - 64 * w); ++k) {
          word |= static_cast<Word>(values(i, 64 * w + k) > 0) << k;
        }
        bits(i, w) = word;
      }
    }
  });
}

void unpack(ConstBitView bits, View values) {
  parallel_blocks(values.rows, packing_block, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) {
      const auto eight = [&](Index k) {
        return unpacked_bytes[bits(i, k / 64) >> k % 64 & 255].data();
      };
      Index k = 0;
      for (; k + 8 <= values.cols; k += 8) std::copy_n(eight(k), 8, &values(i, k));
      if (k < values.cols) std::copy_n(eight(k), values.cols - k, &values(i, k));
    }
  });
}

void draw_rows(ConstView rows, const float* points, View drawn) {
  std::vector<double> ends(rows.rows);
  parallel_blocks(rows.rows, 256, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i)
      ends[i] = squared_norm(std::span(rows.row(i), rows.cols));
  });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  for (Index j = 0; j < drawn.rows; ++j) {
    const Index row = std::ranges::upper_bound(ends, points[j] * ends.back()) - ends.begin();
    std::copy_n(rows.row(std::min(row, rows.rows - 1)), rows.cols, drawn.row(j));
  }
}

}  // namespace taskdict::cpu
