#include "models/stored_model.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

#include "core/vectors.hpp"
#include "files/archive.hpp"
#include "files/npy.hpp"

namespace taskdict {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* format_name = "taskdict model";
constexpr const char* header_member = "model.json";
constexpr std::string_view array_suffix = ".npy";

bool is_zip_file(const Path& path) {
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) return false;
  std::string magic(4, '\0');
  std::ifstream(path, std::ios::binary).read(magic.data(), std::ssize(magic));
  return magic == "PK\x03\x04";
}

Value to_value(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_integer()) return json.get<Index>();
  if (json.is_number()) return json.get<double>();
  if (!json.is_array()) return json.get<std::string>();
  if (!json.empty() && json.front().is_number()) return json.get<Counts>();
  return json.get<Words>();
}

StoredModel::Values to_values(const Json& object) {
  StoredModel::Values values;
  for (const auto& item : object.items()) values.emplace_back(item.key(), to_value(item.value()));
  return values;
}

Json to_object(const StoredModel::Values& values) {
  Json object = Json::object();
  for (const auto& entry : values) {
    std::visit([&](const auto& value) { object[entry.first] = value; }, entry.second);
  }
  return object;
}

StoredModel decode(const Archive& archive) {
  if (!archive.contains(header_member))
    throw InputError("not a taskdict model: it has no {}", header_member);
  const Json header = Json::parse(archive.at(header_member));
  if (header.at("format") != format_name) {
    throw InputError("not a taskdict model: its format is {}", header.at("format").dump());
  }
  if (const Json& version = header.at("version"); version != model_format_version) {
    throw InputError("its format has version {}, and this taskdict reads up to {}: use a newer one",
                     version.dump(), model_format_version);
  }

  StoredModel model{{}, to_values(header.at("settings")), to_values(header.at("facts")), {}};
  Settings task;
  task.bind("task", model.task, task_names());
  task.set("task", to_value(header.at("task")));
  for (const auto& [member, bytes] : archive) {
    if (!member.ends_with(array_suffix)) continue;
    const std::string name = member.substr(0, member.size() - array_suffix.size());
    model.arrays[name] = decode_npy<float>(bytes, member);
    if (!std::isfinite(squared_norm(model.arrays[name].values()))) {
      throw InputError("it is damaged: its {} is not finite", name);
    }
  }
  return model;
}

}  // namespace

const Names<Task>& task_names() {
  static const Names<Task> names = {{"shapes", Task::shapes}, {"attributes", Task::attributes}};
  return names;
}

void StoredModel::record(const Settings& table) {
  for (const std::string& key : table.keys()) settings.emplace_back(key, table.get(key));
}

void StoredModel::restore(const Settings& table) const {
  for (const auto& [key, value] : settings) table.set(key, value);
}

const Matrix<float>& StoredModel::array(const std::string& name, Index rows, Index cols) const {
  const auto found = arrays.find(name);
  if (found == arrays.end()) throw InputError("it is damaged: it has no {}", name);
  const Matrix<float>& matrix = found->second;
  if ((rows >= 0 && matrix.rows() != rows) || (cols >= 0 && matrix.cols() != cols)) {
    throw InputError("it is damaged: its {} of {} x {} does not fit the rest", name, matrix.rows(),
                     matrix.cols());
  }
  return matrix;
}

bool is_model_file(const Path& path) {
  return is_zip_file(path) && read_archive(path).contains(header_member);
}

void write_model(const Path& path, const StoredModel& model) {
  const Json header = {{"format", format_name},
                       {"version", model_format_version},
                       {"task", name_of(model.task, task_names())},
                       {"facts", to_object(model.facts)},
                       {"settings", to_object(model.settings)}};
  Archive archive = {
      {header_member, header.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"}};
  for (const auto& [name, array] : model.arrays)
    archive[name + std::string(array_suffix)] = encode_npy(array);
  write_archive(path, archive);
}

StoredModel read_model(const Path& path) {
  if (std::error_code error; std::filesystem::is_regular_file(path, error) && !is_zip_file(path)) {
    throw InputError("{}: not a taskdict model", path.string());
  }
  const Archive archive = read_archive(path);
  try {
    return naming(path, [&] { return decode(archive); });
  } catch (const Json::exception& error) {
    throw InputError("{}: its {} is damaged: {}", path.string(), header_member, error.what());
  }
}

}  // namespace taskdict
