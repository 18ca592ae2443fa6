#include <map>

#include "cli/outputs.hpp"
#include "cli/shapes/inputs.hpp"
#include "core/error.hpp"
#include "shapes/description_file.hpp"

namespace taskdict::commands {
namespace {

Path description_path(const Path& folder, const ShapeEntry& mesh) {
  // A label file can name a mesh outside its folder, and the output must stay inside ours.
  const Path name = Path(mesh.name).lexically_normal();
  const bool is_inside = name.is_relative() && *name.begin() != "..";
  return (folder / (is_inside ? name : name.filename())).replace_extension(".npz");
}

void check_description_paths(std::span<const ShapeEntry> meshes, const Arguments& arguments) {
  std::map<Path, Path> sources;
  for (const ShapeEntry& mesh : meshes) {
    if (is_description_file(mesh.path)) {
      throw InputError("{}: holds descriptors already, and is no mesh", mesh.path.string());
    }
    const Path target = description_path(arguments.out, mesh);
    if (const auto [other, is_new] = sources.emplace(target, mesh.path); !is_new) {
      throw InputError(
          "{} and {} would both be written to {}; give their common folder instead, or "
          "describe them apart",
          other->second.string(), mesh.path.string(), target.string());
    }
    check_output(target, arguments.overwrite);
  }
}

}  // namespace

Outcome describe(const Arguments& arguments, Console& console) {
  ShapeOptions options = load_config(arguments.config, arguments.assignments).shapes;
  const std::vector<ShapeEntry> listed = list_inputs(arguments.inputs, console);
  check_description_paths(listed, arguments);
  const Inputs inputs(listed, arguments, console);
  inputs.settle(options);

  const Stopwatch stopwatch;
  console.for_each("describing", inputs.size(), [&](Index i) {
    const ShapeEntry& mesh = inputs.entries()[i];
    write_description(description_path(arguments.out, mesh),
                      describe_file(mesh.path, options.describe, arguments.cache));
  });

  Json json = {
      {"files", Json::array()}, {"skipped", inputs.skipped()}, {"seconds", stopwatch.seconds()}};
  for (const ShapeEntry& mesh : inputs.entries()) {
    json["files"].push_back(description_path(arguments.out, mesh).string());
  }
  return {json, fmt::format("{}Wrote the descriptors of {} mesh(es) to {}\n", inputs.skipped_note(),
                            inputs.size(), arguments.out)};
}

}  // namespace taskdict::commands
