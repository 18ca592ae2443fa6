#include "cli/outputs.hpp"
#include "cli/shapes/inputs.hpp"
#include "cli/shapes/mesh_outputs.hpp"
#include "core/error.hpp"
#include "geometry/perturb/perturbation.hpp"
#include "io/mesh/mesh_file.hpp"

namespace taskdict::commands {
namespace {

/// One copy to make of every mesh.
struct Recipe {
  std::string name;
  Transformation transformation;
  int strength;

  std::string ending() const { return fmt::format("-{}{}.off", name, strength); }
};

/// In one order and each once, however the flags list them.
std::vector<Recipe> chosen_recipes(const Arguments& arguments) {
  const auto is_among = [](const std::string& word, const std::vector<std::string>& chosen) {
    return chosen.empty() || std::ranges::count(chosen, word) > 0;
  };
  std::vector<Recipe> recipes;
  for (const auto& [name, transformation] : transformation_names()) {
    for (int strength = 1; strength <= strongest; ++strength) {
      if (is_among(name, arguments.transformations) &&
          is_among(std::to_string(strength), arguments.strengths)) {
        recipes.push_back({name, transformation, strength});
      }
    }
  }
  return recipes;
}

bool has_label(const ShapeEntry& mesh) {
  return !mesh.label.empty();
}

void check_copy_paths(std::span<const ShapeEntry> meshes, std::span<const Recipe> recipes,
                      const Arguments& arguments) {
  for (const std::string& input : arguments.inputs) {
    if (std::error_code absent; std::filesystem::equivalent(input, arguments.out, absent)) {
      throw input_error("--out {}: is also an input; the copies need a folder of their own",
                        arguments.out);
    }
  }
  std::vector<std::string> endings(recipes.size());
  std::ranges::transform(recipes, endings.begin(), &Recipe::ending);
  check_mesh_outputs(meshes, endings, arguments);
  if (std::ranges::any_of(meshes, has_label)) {
    check_output(Path(arguments.out) / "labels.csv", arguments.overwrite);
  }
}

/// Returns whether the copy differs from the mesh.
bool write_copy(const ShapeEntry& entry, const Recipe& recipe, Index seed, const Path& folder) {
  const TriangleMesh mesh = read_mesh(entry.path);
  const TriangleMesh copy =
      seeded_copy(mesh, entry.name, recipe.transformation, recipe.strength, seed);
  write_off(folder / output_name(entry, recipe.ending()), copy);
  return copy.vertices != mesh.vertices || copy.triangles != mesh.triangles;
}

std::string table_of_copies(std::span<const ShapeEntry> meshes, std::span<const Recipe> recipes) {
  std::string table = "file,label,source,transformation,strength\n";
  for (const ShapeEntry& mesh : meshes) {
    if (!has_label(mesh)) continue;
    for (const Recipe& recipe : recipes) {
      table += fmt::format("{},{},{},{},{}\n", csv_cell(output_name(mesh, recipe.ending())),
                           csv_cell(mesh.label), csv_cell(mesh.name), recipe.name, recipe.strength);
    }
  }
  return table;
}

}  // namespace

Outcome perturb(const Arguments& arguments, Console& console) {
  const Index seed = load_config({}, arguments.assignments).seed;
  const Path folder = arguments.out;
  const std::vector<Recipe> recipes = chosen_recipes(arguments);
  const std::vector<ShapeEntry> listed = list_inputs(arguments.inputs, console);
  check_copy_paths(listed, recipes, arguments);
  const Inputs inputs(listed, arguments, console);
  const std::vector<ShapeEntry>& meshes = inputs.entries();

  const Index each = std::ssize(recipes);
  const Index count = inputs.size() * each;
  std::vector<char> differs(count);
  console.for_each("perturbing", count, [&](Index i) {
    differs[i] = write_copy(meshes[i / each], recipes[i % each], seed, folder) ? 1 : 0;
  });
  if (std::ranges::any_of(meshes, has_label)) {
    write_bytes(folder / "labels.csv", table_of_copies(meshes, recipes));
  }

  Json json = {{"files", Json::array()}, {"unchanged", Json::array()}};
  for (Index i = 0; i < count; ++i) {
    const std::string file = folder / output_name(meshes[i / each], recipes[i % each].ending());
    json["files"].push_back(file);
    if (differs[i] == 0) json["unchanged"].push_back(file);
  }
  json["skipped"] = inputs.skipped();
  if (const Json& unchanged = json["unchanged"]; !unchanged.empty()) {
    console.warn(
        fmt::format("{} of the copies, such as {}, equal their meshes: the transformation found no "
                    "place to act",
                    unchanged.size(), unchanged[0].get<std::string>()));
  }
  return {json, fmt::format("{}Wrote {} transformed mesh(es) to {}\n", inputs.skipped_note(), count,
                            arguments.out)};
}

}  // namespace taskdict::commands
