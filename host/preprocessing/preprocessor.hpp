#pragma once

#include <map>
#include <string>

#include "core/progress.hpp"
#include "core/random.hpp"
#include "core/targets.hpp"
#include "preprocessing/options.hpp"

namespace taskdict {

/// All that was fitted, as named float32 matrices that a model file stores as they are.
struct Preprocessor {
  std::map<std::string, Matrix<float>> arrays;
};

struct FittedPreprocessor {
  Preprocessor preprocessor;
  /// The training samples, centred and of unit mean square norm. Under an embedding, each is
  /// mapped as if its own target were unknown, so that it looks like a new sample.
  Matrix<float> training;
};

FittedPreprocessor fit_preprocessor(Matrix<float> features, const Targets& targets,
                                    const PreprocessOptions& options, Random random,
                                    Progress& progress);

/// For new samples, with the options that it was fitted with. A row's result does not depend on the
/// other rows, but for rounding. Throws InputError if the number of columns is wrong.
Matrix<float> preprocess(const Preprocessor& preprocessor, const PreprocessOptions& options,
                         Matrix<float> features);

struct Dimensions {
  Index input = 0;
  Index output = 0;
};

/// Throws InputError if the arrays do not fit each other or the options, as in a damaged file.
Dimensions dimensions_of(const Preprocessor& preprocessor, const PreprocessOptions& options);

}  // namespace taskdict
