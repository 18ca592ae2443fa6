#include "cli/shapes/mesh_outputs.hpp"

#include <map>

#include "cli/outputs.hpp"
#include "core/error.hpp"
#include "geometry/descriptors/description_file.hpp"

namespace taskdict {

Path output_name(const ShapeEntry& mesh, const std::string& ending) {
  // A label file can name a mesh outside its folder, and the output must stay inside ours.
  const Path name = Path(mesh.name).lexically_normal();
  const bool is_inside = name.is_relative() && *name.begin() != "..";
  return Path(is_inside ? name : name.filename()).replace_extension().concat(ending);
}

void check_mesh_outputs(std::span<const ShapeEntry> meshes, std::span<const std::string> endings,
                        const Arguments& arguments) {
  if (arguments.out.empty()) throw input_error("--out is empty");
  std::map<Path, Path> sources;
  for (const ShapeEntry& mesh : meshes) {
    if (is_description_file(mesh.path)) {
      throw input_error("{}: holds descriptors already, and is no mesh", mesh.path.string());
    }
    for (const std::string& ending : endings) {
      const Path target = arguments.out / output_name(mesh, ending);
      if (const auto [other, is_new] = sources.emplace(target, mesh.path); !is_new) {
        throw input_error("{} and {} would both be written to {}; {}", other->second.string(),
                          mesh.path.string(), target.string(),
                          other->second.parent_path() == mesh.path.parent_path()
                              ? "rename one, or give them apart"
                              : "give their common folder instead, or give them apart");
      }
      check_output(target, arguments.overwrite);
    }
  }
}

}  // namespace taskdict
