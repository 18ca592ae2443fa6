#pragma once

#include "evaluation/splits.hpp"
#include "features/feature_set.hpp"
#include "settings/settings.hpp"

namespace taskdict {

struct Config;

/// Which samples of a feature folder are used, and for what.
struct FeatureProtocol {
  FeatureFiles files;
  std::string classes;        ///< A list of the classes to learn from; empty for all.
  std::string novel_classes;  ///< A list of classes that the dictionary never sees.
  std::string dictionary;     ///< A model whose preprocessing and dictionary are kept.
  SplitSizes sizes = {.train = 0, .validation = 0, .test = 0.1};
  SplitSizes novel_sizes = {.train = 50, .validation = 0, .test = 200};
  Index shared_labels = 1;  ///< So many make a retrieved sample relevant.
};

/// Binds the keys of the task, which are those of this protocol and of the method.
void bind_attribute_keys(Settings& settings, Config& config);

}  // namespace taskdict
