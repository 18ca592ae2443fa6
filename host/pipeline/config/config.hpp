#pragma once

#include <span>

#include "core/bytes.hpp"
#include "io/store/stored_model.hpp"
#include "learn/attributes/options.hpp"
#include "learn/classifier/options.hpp"
#include "learn/dictionary/online.hpp"
#include "pipeline/config/design.hpp"
#include "pipeline/config/feature_protocol.hpp"
#include "pipeline/config/shape_protocol.hpp"

namespace taskdict {

constexpr Index most_splits = 10'000;

/// The task decides which keys exist, and so which part is in use.
struct JobConfig {
  Task task = Task::shapes;
  Index seed = 0;
  Index splits = 5;
  /// Draw the splits even where the data come with their own.
  bool random_splits = false;
  Design design;
  std::vector<Path> files;  ///< Those that it was read from.
  ShapeOptions shapes;
  ShapeProtocol shape_protocol;
  AttributeOptions attributes;
  FeatureProtocol feature_protocol;
  OnlineOptions dictionary;
  ClassifierOptions classifier;
  std::vector<ClassifierMethod> classifier_methods = {
      ClassifierMethod::logistic, ClassifierMethod::unsupervised, ClassifierMethod::classifier};
};

KeyTable bind_keys(JobConfig& config);

/// The defaults; then, unless `name` is empty, the file's `base` and the file; then each KEY=VALUE.
/// `find_config` finds both. The design is that of the file alone. Settings of an `earlier`
/// release, unless there are none, take the place of the defaults and of the installed configs.
JobConfig load_config(const Path& name, std::span<const std::string> assignments,
                      const StoredModel::Values& earlier = {});

/// The config.toml that a run wrote. A key that it lacks comes from `migration_table`, and never
/// from the defaults.
JobConfig load_stored_config(const Path& path);

/// The config of one setting. Throws InputError if its keys do not go together.
JobConfig with_changes(JobConfig config, const Changes& changes);

/// Every key, as a file that `load_config` reads back to the same config.
std::string to_toml(JobConfig config);

/// The file `name` in `folder` if there is one, and otherwise the installed config of that name,
/// such as "shapes" or "litman2014/faust". Throws InputError with the nearest names.
Path find_config(const Path& name, const Path& folder = {});

/// The keys that `wanted` accepts, with their values: equal texts mean equal settings.
std::string settings_text(JobConfig config, const std::function<bool(std::string_view)>& wanted);

}  // namespace taskdict
