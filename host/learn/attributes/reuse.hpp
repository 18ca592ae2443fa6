#pragma once

#include "learn/attributes/model.hpp"

namespace taskdict {

/// The preprocessing and the dictionary of a model file, with a predictor for these samples.
TrainedBinaryModel reuse_model_file(Backend& backend, const Path& file,
                                    const Matrix<float>& features, const TargetSet& targets,
                                    const PredictorOptions& options, Random random,
                                    Communicator& ranks = alone());

}  // namespace taskdict
