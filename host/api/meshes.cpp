#include "api/arguments.hpp"
#include "api/configs.hpp"
#include "api/shape_inputs.hpp"
#include "io/dataset/shape_folder.hpp"
#include "io/mesh/mesh_file.hpp"

namespace taskdict::v1 {
namespace {

template <class T, class Entry>
Matrix<T> as_rows(const std::vector<std::array<Entry, 3>>& triples) {
  Matrix<T> rows(std::ssize(triples), 3);
  for (Index i = 0; i < rows.rows(); ++i) std::ranges::copy(triples[i], &rows(i, 0));
  return rows;
}

}  // namespace

LabelledShapes list_shapes(const std::filesystem::path& folder, const Context& context) {
  return guarded(context, [&](Call& call) {
    const ShapeFolder listing = taskdict::list_shapes(folder);
    for (const Path& file : listing.unlabelled)
      call.warn(fmt::format("{}: has no label, and is left out", file.string()));
    for (const Path& empty : listing.empty_classes)
      call.warn(fmt::format("{}: holds no shapes, and is no class", empty.string()));
    LabelledShapes found;
    for (const ShapeEntry& entry : listing.shapes) {
      found.shapes.emplace_back(entry.path);
      found.labels.push_back(entry.label);
    }
    return found;
  });
}

Mesh read_mesh(const std::filesystem::path& file) {
  const TriangleMesh mesh = guarded([&] { return taskdict::read_mesh(file); });
  return {as_rows<double>(mesh.vertices), as_rows<Index>(mesh.triangles)};
}

std::vector<Description> describe(const std::vector<Shape>& meshes, const Config& config,
                                  const Context& context) {
  return guarded(context, [&](Call& call) {
    ShapeOptions options = resolved(config, Task::shapes).shapes;
    const ShapeInputs inputs(meshes, call);
    inputs.require_meshes("only meshes can be described");
    inputs.check_sizes(options, call);
    inputs.settle(options);
    std::vector<Description> all(meshes.size());
    call.begin("describing", inputs.size());
    call.for_each(inputs.size(), [&](Index i) {
      auto [eigenvalues, areas, descriptors] = inputs.describe(i, inputs.mesh(i), options);
      all[i] = {published(descriptors), std::move(areas), std::move(eigenvalues)};
    });
    return all;
  });
}

}  // namespace taskdict::v1
