// The inner loops of the CPU back end, compiled for several instruction sets and chosen at run
// time.
#pragma once

#include <numbers>
#include <span>

#include "contract/options.hpp"

namespace taskdict::cpu {

constexpr float two_over_pi = 2 * std::numbers::inv_pi_v<float>;

/// Rows of doubles are padded with zeros to whole vectors of the widest instruction set.
constexpr Index padded(Index width) {
  return (width + 7) / 8 * 8;
}

/// Padded rows, `stride` apart, of which the first `width` entries are in use.
struct PaddedRows {
  const double* data;
  Index stride;
  Index width;
};

struct Simd {
  const char* instruction_set;

  /// out = Σᵢ weights[i] · rows[i], for i < count.
  void (*combine)(PaddedRows rows, const double* weights, Index count, double* out);
  /// out = base − Σᵢ weights[i] · rows[chosen[i]].
  void (*subtract)(const double* base, PaddedRows rows, std::span<const int> chosen,
                   const double* weights, double* out);
  /// out[i] = rows[i] · vector, for i < count.
  void (*dots)(PaddedRows rows, const double* vector, Index count, double* out);
  /// target += weight · source, over a padded width.
  void (*add_scaled)(double weight, const double* source, Index width, double* target);
  /// The position of the largest value, or magnitude; −1 if that is not above `threshold` ≥ 0.
  int (*largest_above)(const double* values, Index width, bool magnitude, double threshold);
  /// Writes the positions of the non-zero entries, and returns their number.
  Index (*nonzeros)(const float* values, Index size, int* positions);

  /// sum = Σᵢ weights[i] · activation(codes[i]).
  void (*pool)(ConstView codes, const float* weights, Activation activation, float* sum);
  /// `Backend`'s calls of these names, on one thread.
  void (*normalise)(View rows, float* norms);
  void (*normalise_adjoint)(ConstView rows, const float* norms, float* slopes);

  /// a · b, summed in float64.
  double (*wide_dot)(const float* a, const float* b, Index size);
  /// target += weight · source.
  void (*add_floats)(float weight, const float* source, Index size, float* target);
  /// The largest of base + weight · source; −∞ if there are none.
  float (*largest_sum)(const float* base, float weight, const float* source, Index size);
  /// The first position at which a · b + c > bar, or `size`.
  Index (*first_above)(const float* a, const float* b, const float* c, const float* bar,
                       Index size);
};

/// The loops for the best instruction set that this processor has.
const Simd& simd();

}  // namespace taskdict::cpu
