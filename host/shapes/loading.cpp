#include "shapes/loading.hpp"

#include "core/error.hpp"
#include "core/vectors.hpp"
#include "files/mesh_file.hpp"
#include "shapes/description_file.hpp"

namespace taskdict {

Survey checked_survey(const Mesh& mesh, const std::string& name) {
  Survey found = survey(mesh);
  if (found.components == 0)
    throw InputError("{}: the mesh has no surface: no face has an area", name);
  return found;
}

FileCheck check_shape_file(const Path& path) {
  FileCheck check;
  try {
    if (is_description_file(path)) {
      check.dimension = read_description(path).descriptors.cols();
    } else {
      check.survey = checked_survey(read_mesh(path), path);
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
  if (!errors.empty()) throw InputError("{}", errors);
}

double collection_scale(std::span<const FileCheck> checks, double area) {
  double total = 0;
  Index meshes = 0;
  for (const FileCheck& check : checks) {
    total += check.survey.area;
    meshes += check.survey.area > 0 ? 1 : 0;
  }
  return meshes == 0 ? 0 : std::sqrt(area * meshes / total);
}

Index descriptor_dimension(const DescriptorOptions& options) {
  const auto entries = [&](DescriptorKind kind) {
    if (kind == DescriptorKind::sihks) return options.sihks_frequencies;
    return kind == DescriptorKind::hks ? options.hks_times.count : options.wks_energies;
  };
  Index total = entries(options.kind);
  for (const DescriptorKind kind : options.joined) total += entries(kind);
  return total;
}

Description describe_file(const Path& path, const DescribeOptions& options, const Path& cache) {
  const Mesh mesh = read_mesh(path);
  return naming(path, [&] { return describe(mesh, options, cache); });
}

Shape given_shape(Description description, const ShapeOptions& options) {
  for (Index i = 0; options.normalise_files && i < description.descriptors.rows(); ++i) {
    // Rows of unit norm keep their bits, so that the output of `describe` trains as its meshes do.
    const auto row = description.descriptors.row(i);
    if (std::abs(squared_norm(row) - 1) > 1e-6) scale_to_unit_norm(row);
  }
  return make_shape(description.descriptors, description.areas);
}

Shape load_shape(const Path& path, const ShapeOptions& options, const Path& cache) {
  if (is_description_file(path)) return given_shape(read_description(path), options);
  const Description description = describe_file(path, options.describe, cache);
  return make_shape(description.descriptors, description.areas);
}

}  // namespace taskdict
