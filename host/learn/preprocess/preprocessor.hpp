#pragma once

#include <map>
#include <optional>
#include <string>

#include "contract/backend.hpp"
#include "core/communicator.hpp"
#include "core/random.hpp"
#include "core/run.hpp"
#include "core/targets.hpp"
#include "learn/preprocess/options.hpp"

namespace taskdict {

/// All that was fitted, as named float32 matrices that a model file stores as they are.
struct Preprocessor {
  std::map<std::string, Matrix<float>> arrays;
};

/// Their names, in the order of their use. With D columns, P after the projection, C of targets, q
/// principal components and m monomials or landmarks:
///   mean, spread                1 × D        x ← (x − mean) / spread, or 0 where the spread is 0
///   projection                  P × D        only with PCA or whitening
///   principal                   q × P
///   factors                     2 × q        on the components, for the input and for the features
///   monomials                   m × 3        a parent, a component and a factor
///   weights, biases             (P + m) × C, 1 × C; under the kernel, m × C
///   choices                     1 × 3        the growth, the ridge and the features' share
///   damping                     up to 48 × P under the kernel, x ← x − BᵀBx
///   landmarks, smoothing        m × P, 1 × 2 the kernel's σ and ridge
///   output_mean, output_spread  the last centring
namespace array_name {

inline constexpr const char* mean = "mean";
inline constexpr const char* spread = "spread";
inline constexpr const char* projection = "projection";
inline constexpr const char* principal = "principal";
inline constexpr const char* damping = "damping";
inline constexpr const char* landmarks = "landmarks";
inline constexpr const char* smoothing = "smoothing";
inline constexpr const char* factors = "factors";
inline constexpr const char* constants = "constants";
inline constexpr const char* monomials = "monomials";
inline constexpr const char* choices = "choices";
inline constexpr const char* weights = "weights";
inline constexpr const char* biases = "biases";
inline constexpr const char* output_mean = "output_mean";
inline constexpr const char* output_spread = "output_spread";

}  // namespace array_name

struct FittedPreprocessor {
  Preprocessor preprocessor;
  /// This rank's training samples, centred and of unit mean square norm. Under an embedding, each
  /// is mapped as if its own target were unknown, so that it looks like a new sample.
  Matrix<float> training;
};

/// Each rank gives its share of the `features`, and the `targets` of all ranks.
FittedPreprocessor fit_preprocessor(Matrix<float> features, const TargetSet& targets,
                                    const PreprocessOptions& options, Random random,
                                    const Run& run);

/// For new samples, with the options that it was fitted with. A row's result does not depend on the
/// other rows, but for rounding. Throws InputError if the number of columns is wrong.
Matrix<float> preprocess(Backend& backend, const Preprocessor& preprocessor,
                         const PreprocessOptions& options, Matrix<float> features);

/// Only the first steps of `preprocess`: the normalisation and the centring.
Matrix<float> centre_features(const Preprocessor& preprocessor, const PreprocessOptions& options,
                              Matrix<float> features);

/// x ↦ linear · x + offset
struct AffineMap {
  Matrix<float> linear;  ///< outputs × inputs
  Matrix<float> offset;  ///< 1 × outputs
};

/// All the steps after those, if they are a projection with no embedding.
std::optional<AffineMap> affine_rest(const Preprocessor& preprocessor);

struct Dimensions {
  Index input = 0;
  Index output = 0;
};

/// Throws InputError if the arrays do not fit each other or the options, as in a damaged file.
Dimensions dimensions_of(const Preprocessor& preprocessor, const PreprocessOptions& options);

}  // namespace taskdict
