#include "io/store/stored_model.hpp"

#include <cmath>

#include "io/array/npy.hpp"
#include "io/store/container.hpp"

namespace taskdict {
namespace {

constexpr ContainerFormat model_format = {"model", model_format_version};
constexpr std::string_view array_suffix = ".npy";

bool is_finite_array(const Matrix<float>& array) {
  return std::ranges::all_of(array.values(), [](float entry) { return std::isfinite(entry); });
}

const Value* find_value(const StoredModel::Values& values, const std::string& key) {
  const auto found = std::ranges::find(values, key, &StoredModel::Values::value_type::first);
  return found == values.end() ? nullptr : &found->second;
}

StoredModel model_of(const Header& header, const Archive& archive) {
  StoredModel model{{},
                    to_values(header.at("settings")),
                    to_values(header.at("facts")),
                    {},
                    header.at("version")};
  KeyTable task;
  task.bind("task", model.task, task_names());
  task.set("task", to_value(header.at("task")));
  for (const auto& [member, bytes] : archive) {
    if (!member.ends_with(array_suffix)) continue;
    const std::string name = member.substr(0, member.size() - array_suffix.size());
    model.arrays[name] = decode_npy<float>(bytes, member);
    if (!is_finite_array(model.arrays[name])) {
      throw input_error("it is damaged: its {} is not finite", name);
    }
  }
  return model;
}

}  // namespace

const Names<Task>& task_names() {
  static const Names<Task> names = {{"shapes", Task::shapes},
                                    {"attributes", Task::attributes},
                                    {"dictionary", Task::dictionary},
                                    {"classifier", Task::classifier}};
  return names;
}

// A new key gets an entry here, with the value that gives the behaviour from before it existed.
// An entry never changes, whatever becomes of the key's default.
const StoredModel::Values& migration_table() {
  using namespace std::string_literals;
  static const StoredModel::Values table = {
      {"data.label_case", "refuse"s},  // Only labels that it refuses were ever read otherwise.
      {"data.keep_columns", ""s},
      {"split.random", true},
      {"data.features", ""s},
      {"mesh.remesh", false},
      {"metric.learn", false},
      {"metric.views", Words()},
      {"mesh.laplacian", "cotangent"s},
      {"descriptor.join", Words()},
      {"pooling.weights", "none"s},
      {"distance.kind", "l1"s},
      {"filters.learn", false},
      {"filters.count", Index{0}},
      {"filters.rate", 0.003},
      {"encoder.layers", Index{0}},
      {"encoder.imitation_steps", Index{3000}},
      {"encoder.steps", Index{200}},
      {"encoder.rate", 0.001},
      {"hash.bits", Index{0}},
      {"embedding.kind", "kernel"s},
      {"embedding.terms", Index{0}},
      {"embedding.feature_share", 0.0},
      {"retrieval.ranking", "hamming"s},
  };
  return table;
}

void migrate_missing_keys(const KeyTable& table, const Words& stored) {
  for (const std::string& key : table.keys()) {
    if (std::ranges::count(stored, key) > 0) continue;
    const Value* value = find_value(migration_table(), key);
    if (value == nullptr) throw input_error("it is damaged: it has no {}", key);
    table.set(key, *value);
  }
}

void StoredModel::record(const KeyTable& table) {
  for (const std::string& key : table.keys()) settings.emplace_back(key, table.get(key));
}

void StoredModel::restore(const KeyTable& table) const {
  Words keys;
  for (const auto& [key, value] : settings) table.set(keys.emplace_back(key), value);
  migrate_missing_keys(table, keys);
}

const Matrix<float>& StoredModel::array(const std::string& name, Index rows, Index cols) const {
  const auto found = arrays.find(name);
  if (found == arrays.end()) throw input_error("it is damaged: it has no {}", name);
  const Matrix<float>& matrix = found->second;
  if ((rows >= 0 && matrix.rows() != rows) || (cols >= 0 && matrix.cols() != cols)) {
    throw input_error("it is damaged: its {} of {} x {} does not fit the rest", name, matrix.rows(),
                      matrix.cols());
  }
  return matrix;
}

std::string first_difference(const StoredModel::Values& earlier, const StoredModel::Values& now) {
  for (const StoredModel::Values* list : {&now, &earlier}) {
    for (const auto& entry : *list) {
      const std::string& key = entry.first;
      // As text, since an empty list has no type in a file.
      const auto spell = [&](const Value* value) {
        return value == nullptr ? "no " + key : fmt::format("{} = {}", key, to_text(*value));
      };
      const Value* stored = find_value(earlier, key);
      const std::string was =
          spell(stored == nullptr ? find_value(migration_table(), key) : stored);
      const std::string is = spell(find_value(now, key));
      if (was != is) return fmt::format("it has {}, and this run has {}", was, is);
    }
  }
  return {};
}

bool is_model_file(const Path& path) {
  return is_container(path, model_format);
}

std::string encode_model(const StoredModel& model) {
  Archive archive;
  for (const auto& [name, array] : model.arrays) {
    if (!is_finite_array(array))
      throw input_error("training diverged: the model's {} is not finite", name);
    archive[name + std::string(array_suffix)] = encode_npy(array);
  }
  const Header header = {{"task", name_of(model.task, task_names())},
                         {"facts", to_object(model.facts)},
                         {"settings", to_object(model.settings)}};
  return encode_container(model_format, header, archive);
}

void write_model(const Path& path, const StoredModel& model) {
  write_bytes(path, encode_model(model));
}

StoredModel read_model(const Path& path) {
  return decode_model(read_container(path, model_format), path);
}

StoredModel decode_model(const Archive& archive, const std::string& name) {
  StoredModel model;
  decode_container(archive, name, model_format,
                   [&](const Header& header) { model = model_of(header, archive); });
  return model;
}

}  // namespace taskdict
