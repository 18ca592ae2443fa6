#pragma once

#include "attributes/model.hpp"

namespace taskdict {

/// The preprocessing and the dictionary of a model file, with a predictor for these samples.
TrainedAttributeModel reuse_model_file(Backend& backend, const Path& file,
                                       const Matrix<float>& features, const Targets& targets,
                                       const PredictorOptions& options, Random random,
                                       Ranks& ranks = alone());

}  // namespace taskdict
