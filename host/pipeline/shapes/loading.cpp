#include "pipeline/shapes/loading.hpp"

#include <set>

#include "core/classes.hpp"
#include "core/finite.hpp"
#include "core/message.hpp"
#include "core/partition.hpp"
#include "geometry/descriptors/description_file.hpp"
#include "io/mesh/mesh_builder.hpp"
#include "io/mesh/mesh_file.hpp"
#include "io/store/fingerprint.hpp"
#include "learn/shapes/keys.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

std::string copy_suffix(const Provenance& provenance) {
  return fmt::format(" ({} {})", provenance.transformation, provenance.strength);
}

TriangleMesh mesh_of(const ShapeRef& shape) {
  if (shape.is_file()) return read_mesh(shape.path);
  const std::string name = shape.path;
  const auto& given = std::get<MeshView>(shape.memory);
  const auto vertices = checked_rows(given.vertices, name + ": vertices", 3);
  const auto triangles = checked_rows(given.triangles, name + ": triangles", 3);
  if (std::max(vertices.rows, triangles.rows) > max_mesh_size) {
    throw input_error("{}: has more than the limit of {} vertices or triangles", name,
                      max_mesh_size);
  }
  TriangleMesh mesh{std::vector<Point>(vertices.rows), std::vector<Triangle>(triangles.rows),
                    triangles.rows};
  for (Index i = 0; i < vertices.size(); ++i) mesh.vertices[i / 3][i % 3] = vertices.data[i];
  for (Index i = 0; i < triangles.size(); ++i) {
    const Index corner = triangles.data[i];
    if (corner < 0 || corner >= vertices.rows) {
      throw input_error(
          "{}: vertex index {} is out of range: there are {} vertices, numbered from 0", name,
          corner, vertices.rows);
    }
    mesh.triangles[i / 3][i % 3] = static_cast<int>(corner);
  }
  return mesh;
}

MeshDescription given_description(const ShapeRef& shape) {
  if (shape.is_file()) return read_description(shape.path);
  const std::string name = shape.path;
  const auto& [descriptors, areas, stated] = std::get<DescriptorView>(shape.memory);
  const Words settings(stated.begin(), stated.end());
  checked_rows(descriptors, name + ": descriptors");
  if (areas.empty())
    return {{}, std::vector<double>(descriptors.rows, 1), Matrix<float>(descriptors), settings};
  checked<double>({areas.data(), std::ssize(areas), 1}, name + ": areas");
  check_areas(areas, descriptors.rows, name);
  return {{}, {areas.begin(), areas.end()}, Matrix<float>(descriptors), settings};
}

}  // namespace

bool ShapeRef::is_mesh() const {
  return is_file() ? !is_description_file(path) : std::holds_alternative<MeshView>(memory);
}

std::vector<ShapeRef> with_copies(std::span<const ShapeRef> shapes, const CopyPlan& plan) {
  std::vector<ShapeRef> all;
  for (const ShapeRef& shape : shapes) {
    all.push_back(shape);
    if (!shape.provenance.transformation.empty()) continue;
    for (const Transformation transformation : plan.transformations) {
      for (const Index strength : plan.strengths) {
        ShapeRef& copy = all.emplace_back(shape);
        copy.copy_of = {shape.name, transformation};
        copy.provenance = {shape.origin(), name_of(transformation, transformation_names()),
                           static_cast<int>(strength)};
        copy.name += copy_suffix(copy.provenance);
      }
    }
  }
  return all;
}

void require_copyable(std::span<const ShapeRef> shapes, const CopyPlan& plan,
                      std::string_view section) {
  if (plan.transformations.empty()) return;
  bool has_original = false;
  for (const ShapeRef& shape : shapes) {
    if (!shape.provenance.transformation.empty()) continue;
    has_original = true;
    if (!shape.is_mesh()) {
      throw input_error("{} holds descriptors, and {}.transformations needs meshes", shape.name,
                        section);
    }
  }
  if (!has_original) {
    throw input_error("all shapes are transformed already, so {}.transformations has none to copy",
                      section);
  }
}

std::vector<int> labels_of(std::span<const ShapeRef> shapes) {
  Words names;
  for (const ShapeRef& shape : shapes) names.push_back(shape.label);
  return number_classes(names);
}

ShapeCheck check_shape(const ShapeRef& shape) {
  try {
    if (!shape.is_mesh()) {
      const MeshDescription given = given_description(shape);
      return {{},
              {},
              given.descriptors.cols(),
              given.settings,
              Fingerprint().add(given.descriptors.values()).value()};
    }
    const TriangleMesh mesh = mesh_of(shape);
    MeshReport report = inspect_mesh(mesh);
    if (report.components == 0)
      throw input_error("{}: the mesh has no surface: no face has an area", shape.path.string());
    return {{}, std::move(report), 0, {}, surface_hash(mesh)};
  } catch (const InputError& error) {
    return {error.what(), {}};
  }
}

MeshDescription ShapeLoader::describe(const ShapeRef& mesh) const {
  TriangleMesh surface = mesh_of(mesh);
  const auto& copy = mesh.copy_of;
  return with_error_context(mesh.path.string() + (copy ? copy_suffix(mesh.provenance) : ""), [&] {
    if (copy) {
      surface =
          seeded_copy(surface, copy->name, copy->transformation, mesh.provenance.strength, seed);
    }
    MeshDescription description = taskdict::describe(surface, options.describe, cache);
    description.settings = descriptor_settings(options);
    return description;
  });
}

ShapeLoader::Loaded ShapeLoader::load(const ShapeRef& shape) const {
  auto [eigenvalues, areas, descriptors, settings] =
      shape.is_mesh() ? describe(shape) : given_description(shape);
  if (!shape.is_mesh() && options.normalise_files) {
    // Rows of unit norm keep their bits, so that the output of `describe` trains as its meshes do.
    for (Index i = 0; i < descriptors.rows(); ++i) {
      const auto row = descriptors.row(i);
      if (std::abs(squared_norm(row) - 1) > 1e-6) scale_to_unit_norm(row);
    }
  }
  return {make_shape(descriptors, areas), std::move(eigenvalues)};
}

std::vector<const DescriptorSet*> shapes_in(LoadedShapes loaded) {
  std::vector<const DescriptorSet*> shapes;
  for (const ShapeLoader::Loaded* one : loaded) shapes.push_back(&one->shape);
  return shapes;
}

std::vector<const ShapeLoader::Loaded*> ShapeStore::get(std::span<const ShapeRef> shapes,
                                                        const Run& run) {
  std::vector<const ShapeRef*> missing;
  std::set<std::pair<Path, std::string>> seen;
  for (const ShapeRef& shape : shapes) {
    const std::pair key(shape.path, shape.name);
    if (!loaded_.contains(key) && seen.insert(key).second) missing.push_back(&shape);
  }
  if (!missing.empty()) add(missing, run);  // With nothing to describe, no rank waits for another.

  std::vector<const ShapeLoader::Loaded*> found;
  for (const ShapeRef& shape : shapes) found.push_back(&loaded_.at({shape.path, shape.name}));
  return found;
}

void ShapeStore::add(std::span<const ShapeRef* const> shapes, const Run& run) {
  std::vector<Path> files;
  for (const ShapeRef* shape : shapes) files.push_back(shape->path);
  const std::vector<Index> own = partition_evenly(file_costs(files, run.ranks), run.ranks);
  std::vector<ShapeLoader::Loaded> loaded(shapes.size());
  run.for_each("describing", std::ssize(own),
               [&](Index i) { loaded[own[i]] = loader_.load(*shapes[own[i]]); });

  // A few at a time, since a message is a copy.
  constexpr Index group = 64;
  for (Index first = 0; first < std::ssize(loaded); first += group) {
    const std::span places(std::ranges::lower_bound(own, first),
                           std::ranges::lower_bound(own, first + group));
    exchange(run.ranks, places, loaded, [](ShapeLoader::Loaded& one) {
      return std::tie(one.shape.descriptors, one.shape.weights, one.eigenvalues);
    });
  }
  for (std::size_t i = 0; i < shapes.size(); ++i)
    loaded_.emplace(std::pair(shapes[i]->path, shapes[i]->name), std::move(loaded[i]));
}

}  // namespace taskdict
