#include "pipeline/shapes/mesh_outputs.hpp"

#include "geometry/descriptors/description_file.hpp"
#include "io/mesh/mesh_file.hpp"
#include "pipeline/shapes/encoding.hpp"
#include "pipeline/shapes/listing.hpp"

namespace taskdict {
namespace {

/// The path below the output folder: the mesh's name with `ending` in place of its extension.
Path output_name(const ShapeRef& mesh, const std::string& ending) {
  // A label file can name a mesh outside its folder, and the output must stay inside ours.
  const Path name = Path(mesh.name).lexically_normal();
  const bool is_inside = name.is_relative() && *name.begin() != "..";
  return Path(is_inside ? name : name.filename()).replace_extension().concat(ending);
}

/// Throws InputError unless each mesh can have a file of its own for every ending.
void check_mesh_outputs(std::span<const ShapeRef> meshes, const Words& endings,
                        const Output& output) {
  if (output.path.empty()) throw input_error("--out is empty");
  require_meshes(meshes);
  std::map<Path, Path> sources;
  std::vector<Path> targets;
  std::vector<Path> inputs;
  for (const ShapeRef& mesh : meshes) {
    for (const std::string& ending : endings) {
      const Path target = output.path / output_name(mesh, ending);
      if (const auto [other, is_new] = sources.emplace(target, mesh.path); !is_new) {
        throw input_error("{} and {} would both be written to {}; {}", other->second.string(),
                          mesh.path.string(), target.string(),
                          other->second.parent_path() == mesh.path.parent_path()
                              ? "rename one, or give them apart"
                              : "give their common folder instead, or give them apart");
      }
      check_output(target, output.overwrite);
      targets.push_back(target);
    }
    inputs.push_back(mesh.path);
  }
  check_apart(targets, inputs);
}

bool has_label(const ShapeRef& mesh) {
  return !mesh.label.empty();
}

}  // namespace

WrittenFiles write_descriptions(const Words& inputs, const ShapeOptions& options,
                                const ReadOptions& reading, const Output& output, const Run& run) {
  const std::vector<ShapeRef> listed = list_inputs(inputs, run);
  check_mesh_outputs(listed, {".npz"}, output);
  const ShapeInputs meshes(listed, reading, run, describable(options));
  Words files;
  for (const ShapeRef& mesh : meshes.shapes())
    files.push_back(output.path / output_name(mesh, ".npz"));
  describe_shapes(
      meshes, options,
      [&](Index i, const MeshDescription& found) {
        write_output(files[i], encode_description(found), output.overwrite);
      },
      run);
  return {files, meshes.skipped()};
}

WrittenFiles write_copies(const Words& inputs, const CopyPlan& plan, Index seed,
                          const ReadOptions& reading, const Output& output, const Run& run) {
  std::vector<std::pair<Transformation, int>> recipes;
  Words endings;
  for (const Transformation transformation : plan.transformations) {
    for (const Index strength : plan.strengths) {
      recipes.emplace_back(transformation, strength);
      endings.push_back(
          fmt::format("-{}{}.off", name_of(transformation, transformation_names()), strength));
    }
  }
  const std::vector<ShapeRef> listed = list_inputs(inputs, run);
  for (const std::string& input : inputs) {
    if (std::error_code absent; !std::filesystem::equivalent(input, output.path, absent)) continue;
    throw input_error("--out {}: is also an input; the copies need a folder of their own",
                      output.path);
  }
  check_mesh_outputs(listed, endings, output);
  const Path label_file = Path(output.path) / "labels.csv";
  if (std::ranges::any_of(listed, has_label)) check_output(label_file, output.overwrite);
  const ShapeInputs meshes(
      listed, reading, run, [](const ShapeRef& /*shape*/, const ShapeCheck& check) {
        return check.report.components > 0 ? ""
                                           : "is a point cloud, and only a mesh can be transformed";
      });

  WrittenFiles written = {{}, meshes.skipped()};
  std::string table = "file,label,source,transformation,strength\n";
  for (const ShapeRef& mesh : meshes.shapes()) {
    for (std::size_t r = 0; r < recipes.size(); ++r) {
      const Path name = output_name(mesh, endings[r]);
      written.files.push_back(output.path / name);
      if (!has_label(mesh)) continue;
      table +=
          fmt::format("{},{},{},{},{}\n", csv_cell(name), csv_cell(mesh.label), csv_cell(mesh.name),
                      name_of(recipes[r].first, transformation_names()), recipes[r].second);
    }
  }
  written.unchanged.resize(written.files.size());
  run.for_each("perturbing", std::ssize(written.files), [&](Index i) {
    const ShapeRef& source = meshes.shapes()[i / recipes.size()];
    const auto [transformation, strength] = recipes[i % recipes.size()];
    const TriangleMesh mesh = read_mesh(source.path);
    const TriangleMesh copy = seeded_copy(mesh, source.name, transformation, strength, seed);
    write_output(written.files[i], encode_off(copy), output.overwrite);
    if (copy.vertices == mesh.vertices && copy.triangles == mesh.triangles)
      written.unchanged[i] = written.files[i];
  });
  if (std::ranges::any_of(meshes.shapes(), has_label))
    write_output(label_file, table, output.overwrite);

  std::erase(written.unchanged, "");
  if (!written.unchanged.empty()) {
    run.warn(
        "{} of the copies, such as {}, equal their meshes: the transformation found no place to "
        "act",
        written.unchanged.size(), written.unchanged.front());
  }
  return written;
}

}  // namespace taskdict
