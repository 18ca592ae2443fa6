// From signals to a dictionary model.
#pragma once

#include "learn/dictionary/model.hpp"
#include "pipeline/config/config.hpp"
#include "pipeline/files.hpp"

namespace taskdict {

struct DictionaryTraining {
  DictionaryModel model;
  std::vector<double> objectives;  ///< Of each epoch.
  Index signals = 0;               ///< Over all ranks.
  double seconds = 0;
};

/// Each rank gives its share of the signals, which messages call `name`.
DictionaryTraining fit_dictionary(const SignalSource& signals, const std::string& name,
                                  const JobConfig& config, const Run& run);

/// From a file of signals, or a folder's `data.features`, to a model file with a checkpoint beside
/// it. A rank reads only its own rows of a file that can be mapped.
DictionaryTraining train_dictionary(const Path& data, const JobConfig& config, const Output& output,
                                    const Run& run);

}  // namespace taskdict
