#pragma once

#include "contract/matrix_view.hpp"

namespace taskdict {

enum class Transpose { no, yes };

/// C = scale · op(A) op(B) + keep · C. With keep = 0, C is not read.
struct Product {
  Transpose a = Transpose::no;
  Transpose b = Transpose::no;
  float scale = 1;
  float keep = 0;
};

enum class Solver {
  exact,  ///< Ends with active-set steps, and stops on the optimality conditions.
  fista,  ///< Accelerated ISTA, restarted whenever the momentum points uphill.
  ista,
};

/// The elastic net: z = argmin ½‖x − Dᵀz‖² + λ‖z‖₁ + (λ₂/2)‖z‖², with one atom a row of D.
struct CodingOptions {
  double lambda = 0.25;    ///< λ ≥ 0.
  double lambda2 = 0.005;  ///< λ₂ ≥ 0. Above 0, a support can hold more atoms than x has entries.
  bool nonnegative = false;
  Solver solver = Solver::exact;
  /// ISTA and FISTA leave a signal after this many iterations, or once no entry of its code moves
  /// by more than `tolerance` times the step size. The exact solver uses neither.
  Index iterations = 100'000;
  double tolerance = 1e-6;
};

enum class Start {
  cold,  ///< The output's contents are ignored.
  warm,  ///< The output holds a guess, such as the codes under the previous dictionary.
};

/// What pooling applies to each entry of a code before it sums.
enum class Activation {
  identity,
  atan,  ///< (2/π)·atan(z)
};

/// Consecutive rows, grouped into shapes. The pointers are to the back end's memory.
struct Segments {
  const Index* offsets = nullptr;  ///< count + 1 row numbers, from 0 to the number of rows.
  const float* weights = nullptr;  ///< One a row.
  Index count = 0;
};

/// The arguments and results of `code` and `pool` for one batch.
struct Forward {
  ConstView signals;
  ConstView dictionary;
  double lambda2 = 0;
  ConstView codes;
  Segments segments;
  Activation activation = Activation::identity;
};

/// Step t = 1, 2 … of Adam: m = β₁m + (1 − β₁)g, s = β₂s + (1 − β₂)g², and the direction is
/// (m / (1 − β₁ᵗ)) / (√(s / (1 − β₂ᵗ)) + ε). Step 1 takes m and s as zero without reading them.
struct AdamState {
  static constexpr float beta1 = 0.9F;
  static constexpr float beta2 = 0.999F;
  static constexpr float epsilon = 1e-8F;

  View mean;    ///< m, of the dictionary's shape.
  View square;  ///< s, likewise.
  Index step = 1;
};

}  // namespace taskdict
