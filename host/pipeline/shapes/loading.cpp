#include "pipeline/shapes/loading.hpp"

#include "core/error.hpp"
#include "geometry/descriptors/description_file.hpp"
#include "io/mesh/mesh_file.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {

MeshReport checked_report(const TriangleMesh& mesh, const std::string& name) {
  MeshReport found = inspect_mesh(mesh);
  if (found.components == 0)
    throw input_error("{}: the mesh has no surface: no face has an area", name);
  return found;
}

FileCheck check_shape_file(const Path& path) {
  FileCheck check;
  try {
    if (is_description_file(path)) {
      check.dimension = read_description(path).descriptors.cols();
    } else {
      check.report = checked_report(read_mesh(path), path);
    }
  } catch (const InputError& error) {
    check.error = error.what();
  }
  return check;
}

void require_dimension(std::span<const FileCheck> checks, Index dimension,
                       const std::string& source, const Namer& name) {
  std::string errors;
  for (Index i = 0; i < std::ssize(checks); ++i) {
    if (checks[i].dimension == 0 || checks[i].dimension == dimension) continue;
    errors +=
        fmt::format("{}{}: its descriptors have {} entries, but those of {} have {}",
                    errors.empty() ? "" : "\n", name(i), checks[i].dimension, source, dimension);
  }
  if (!errors.empty()) throw input_error("{}", errors);
}

double collection_scale(std::span<const FileCheck> checks, double area) {
  double total = 0;
  Index meshes = 0;
  for (const FileCheck& check : checks) {
    total += check.report.area;
    meshes += check.report.area > 0 ? 1 : 0;
  }
  return meshes == 0 ? 0 : std::sqrt(area * meshes / total);
}

MeshDescription describe_file(const Path& path, const DescribeOptions& options, const Path& cache) {
  const TriangleMesh mesh = read_mesh(path);
  return with_error_context(path, [&] { return describe(mesh, options, cache); });
}

DescriptorSet given_shape(MeshDescription description, const ShapeOptions& options) {
  for (Index i = 0; options.normalise_files && i < description.descriptors.rows(); ++i) {
    // Rows of unit norm keep their bits, so that the output of `describe` trains as its meshes do.
    const auto row = description.descriptors.row(i);
    if (std::abs(squared_norm(row) - 1) > 1e-6) scale_to_unit_norm(row);
  }
  return make_shape(description.descriptors, description.areas);
}

DescriptorSet load_shape(const Path& path, const ShapeOptions& options, const Path& cache) {
  if (is_description_file(path)) return given_shape(read_description(path), options);
  const MeshDescription description = describe_file(path, options.describe, cache);
  return make_shape(description.descriptors, description.areas);
}

}  // namespace taskdict
