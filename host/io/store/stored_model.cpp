#include "io/store/stored_model.hpp"

#include "io/array/npy.hpp"
#include "io/store/container.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

constexpr ContainerFormat model_format = {"model", model_format_version};
constexpr std::string_view array_suffix = ".npy";

StoredModel model_of(const Header& header, const Archive& archive) {
  StoredModel model{{}, to_values(header.at("settings")), to_values(header.at("facts")), {}};
  KeyTable task;
  task.bind("task", model.task, task_names());
  task.set("task", to_value(header.at("task")));
  for (const auto& [member, bytes] : archive) {
    if (!member.ends_with(array_suffix)) continue;
    const std::string name = member.substr(0, member.size() - array_suffix.size());
    model.arrays[name] = decode_npy<float>(bytes, member);
    if (!std::isfinite(squared_norm(model.arrays[name].values()))) {
      throw input_error("it is damaged: its {} is not finite", name);
    }
  }
  return model;
}

}  // namespace

const Names<Task>& task_names() {
  static const Names<Task> names = {{"shapes", Task::shapes}, {"attributes", Task::attributes}};
  return names;
}

void StoredModel::record(const KeyTable& table) {
  for (const std::string& key : table.keys()) settings.emplace_back(key, table.get(key));
}

void StoredModel::restore(const KeyTable& table) const {
  for (const auto& [key, value] : settings) table.set(key, value);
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

std::string first_difference(const StoredModel::Values& earlier, const StoredModel::Values& now,
                             const StoredModel::Values& defaults) {
  // As text, since an empty list has no type in a file.
  const auto spell = [&](const StoredModel::Values& values, const std::string& key) {
    for (const StoredModel::Values* list : {&values, &defaults}) {
      const auto found = std::ranges::find(*list, key, &StoredModel::Values::value_type::first);
      if (found != list->end()) return fmt::format("{} = {}", key, to_text(found->second));
    }
    return fmt::format("no {}", key);
  };
  for (const StoredModel::Values* list : {&now, &earlier}) {
    for (const auto& [key, value] : *list) {
      if (spell(earlier, key) != spell(now, key))
        return fmt::format("it has {}, and this run has {}", spell(earlier, key), spell(now, key));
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
    if (!std::isfinite(squared_norm(array.values())))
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
