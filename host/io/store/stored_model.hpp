// A model on disk: a zip archive of `model.json` and float32 .npy arrays, which numpy.load opens.
#pragma once

#include <map>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/key_table.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// Raise it with any change of layout or meaning, and keep reading the earlier ones. A new
/// config key is no such change, but needs an entry in `migration_table`.
inline constexpr int model_format_version = 2;

enum class Task { shapes, attributes, dictionary, classifier };
const Names<Task>& task_names();

/// What the models of both methods have in common.
struct StoredModel {
  using Values = std::vector<std::pair<std::string, Value>>;

  Task task = Task::shapes;
  Values settings;  ///< Config keys.
  Values facts;     ///< What training found, beside the arrays.
  std::map<std::string, Matrix<float>> arrays;
  int version = model_format_version;  ///< Of the file that it was read from.

  void record(const KeyTable& table);
  /// Sets every key of `table`, so that no default is left. Throws InputError for a key that is
  /// neither stored nor in `migration_table`.
  void restore(const KeyTable& table) const;

  /// These throw InputError for what is missing, or of another type or shape; −1 is any length.
  const Matrix<float>& array(const std::string& name, Index rows = -1, Index cols = -1) const;
  bool has_fact(const std::string& name) const {
    return std::ranges::count(facts, name, &Values::value_type::first) > 0;
  }
  template <class T>
  const T& fact(const std::string& name) const {
    const auto found = std::ranges::find(facts, name, &Values::value_type::first);
    if (found == facts.end() || !std::holds_alternative<T>(found->second)) {
      throw input_error("it is damaged: it has no valid {}", name);
    }
    return std::get<T>(found->second);
  }
};

/// The keys that some stored files lack, each with the value that those files were made with. It
/// serves models, indexes, checkpoints and the config.toml of a run.
const StoredModel::Values& migration_table();

/// Sets the keys of `table` that are not among the `stored` ones from `migration_table`. Throws
/// InputError for one that is not there either.
void migrate_missing_keys(const KeyTable& table, const Words& stored);

/// Such as "it has seed = 0, and this run has seed = 4"; empty if the settings agree. A key that
/// `earlier` lacks has its value in `migration_table`.
std::string first_difference(const StoredModel::Values& earlier, const StoredModel::Values& now);

/// By its contents, whatever its name.
bool is_model_file(const Path& path);

/// Equal models give equal files. Throws InputError if an array is not finite.
std::string encode_model(const StoredModel& model);
void write_model(const Path& path, const StoredModel& model);
/// Throws InputError for a file that is cut short, changed in any byte, or of a newer version.
StoredModel read_model(const Path& path);
/// From the members of a model file. Errors start with `name`.
StoredModel decode_model(const std::map<std::string, std::string>& archive,
                         const std::string& name);

}  // namespace taskdict
