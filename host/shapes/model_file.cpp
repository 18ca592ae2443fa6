#include "shapes/model_file.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/vectors.hpp"
#include "files/archive.hpp"
#include "files/npy.hpp"
#include "shapes/keys.hpp"

namespace taskdict {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* format_name = "taskdict shape model";
constexpr const char* header_member = "model.json";
constexpr const char* dictionary_member = "dictionary.npy";

bool is_zip_file(const Path& path) {
  std::string magic(4, '\0');
  std::ifstream(path, std::ios::binary).read(magic.data(), std::ssize(magic));
  return magic == "PK\x03\x04";
}

Value to_value(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number()) return json.get<double>();
  return json.get<std::string>();
}

ShapeModel decode(const Archive& archive) {
  if (!archive.contains(header_member) || !archive.contains(dictionary_member)) {
    throw InputError("not a taskdict model: it needs {} and {}", header_member, dictionary_member);
  }
  const Json header = Json::parse(archive.at(header_member));
  if (header.at("format") != format_name) {
    throw InputError("its format is {}, not a shape model", header.at("format").dump());
  }
  if (const Json& version = header.at("version"); version != model_format_version) {
    throw InputError("its format has version {}, and this taskdict reads up to {}: use a newer one",
                     version.dump(), model_format_version);
  }

  ShapeModel model;
  Settings settings;
  bind_keys(settings, model.options);
  for (const auto& item : header.at("settings").items()) {
    settings.set(item.key(), to_value(item.value()));
  }
  check_together(model.options);
  header.at("from_descriptor_files").get_to(model.from_descriptor_files);
  header.at("collection_scale").get_to(model.options.describe.scale);
  header.at("sigma").get_to(model.sigma);
  model.dictionary = decode_npy<float>(archive.at(dictionary_member), dictionary_member);
  if (model.dictionary.rows() != model.options.dictionary.atoms || model.dictionary.cols() == 0 ||
      !std::isfinite(squared_norm(model.dictionary.values()))) {
    throw InputError("its dictionary is not one of {} finite atoms",
                     model.options.dictionary.atoms);
  }
  return model;
}

}  // namespace

bool is_model_file(const Path& path) {
  return is_zip_file(path) && read_archive(path).contains(header_member);
}

void write_model(const Path& path, const ShapeModel& model) {
  ShapeOptions options = model.options;
  Settings settings;
  bind_keys(settings, options);
  Json header = {{"format", format_name},
                 {"version", model_format_version},
                 {"from_descriptor_files", model.from_descriptor_files},
                 {"collection_scale", options.describe.scale},
                 {"sigma", model.sigma}};
  for (const std::string& key : settings.keys()) {
    std::visit([&](const auto& value) { header["settings"][key] = value; }, settings.get(key));
  }
  write_archive(path, {{header_member, header.dump(2) + "\n"},
                       {dictionary_member, encode_npy(model.dictionary)}});
}

ShapeModel read_model(const Path& path) {
  if (std::filesystem::is_regular_file(path) && !is_zip_file(path)) {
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
