// The settings of the attribute method. docs/config.md gives the key of each.
#pragma once

#include "learn/attributes/relatedness/relatedness.hpp"
#include "learn/predict/predictor.hpp"
#include "learn/preprocess/options.hpp"

namespace taskdict {

/// The weights of the objective, and the bounds on the number of atoms K:
///
///   Σ‖x − a₀ − Aᵀz‖² + ρ‖A‖² + λ²K + γ Σ hinge(y, Wᵀz) + ‖W‖² + (β/s̄) Σᵢⱼ sᵢⱼ‖zᵢ − zⱼ‖²
struct ObjectiveOptions {
  double lambda = 0.2;
  double ridge = 0.1;  ///< ρ / N
  double gamma = 0;
  double beta = 0;
  Index min_atoms = 1;    ///< So many are added even if they do not pay for themselves.
  Index max_atoms = 256;  ///< 0 for no bound.
  Index passes = 20;      ///< At most, after the dictionary has stopped growing.
};

/// With less, float32 cannot factor ZᵀZ when some bits nearly determine another.
inline constexpr double least_ridge = 1e-4;

struct AttributeOptions {
  PreprocessOptions preprocess;
  ObjectiveOptions objective;
  RelatednessOptions relatedness;
  PredictorOptions predictor = {.kind = PredictorKind::means};
};

}  // namespace taskdict
