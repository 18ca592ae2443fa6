#pragma once

#include <span>

#include "attributes/options.hpp"
#include "evaluation/splits.hpp"
#include "features/feature_set.hpp"
#include "models/stored_model.hpp"
#include "shapes/options.hpp"

namespace taskdict {

/// How `run` splits a collection of shapes, and what it compares.
struct ShapeProtocol {
  std::string labels;  ///< A label file, relative to the data folder; empty finds one.
  std::vector<ShapeMethod> methods = {ShapeMethod::vq, ShapeMethod::unsupervised,
                                      ShapeMethod::supervised};
  Index train_per_class = 4;
};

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

/// The task decides which keys exist, and so which half is in use.
struct Config {
  Task task = Task::shapes;
  Index seed = 0;
  Index splits = 5;
  ShapeOptions shapes;
  ShapeProtocol shape_protocol;
  AttributeOptions attributes;
  FeatureProtocol feature_protocol;
};

Settings bind_keys(Config& config);

/// The defaults; then, unless `path` is empty, the file's `base` and the file; then each KEY=VALUE.
Config load_config(const Path& path, std::span<const std::string> assignments);

/// Every key, as a file that `load_config` reads back to the same config.
std::string to_toml(Config config);

}  // namespace taskdict
