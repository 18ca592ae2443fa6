#include "api/shape_inputs.hpp"

#include <fmt/format.h>

#include "api/arguments.hpp"
#include "geometry/descriptors/description_file.hpp"
#include "io/mesh/mesh_builder.hpp"
#include "io/mesh/mesh_file.hpp"
#include "pipeline/shapes/advice.hpp"

namespace taskdict::v1 {
namespace {

TriangleMesh checked_mesh(const Mesh& given, const std::string& name) {
  const auto vertices = checked_rows<double>(given.vertices, name + ": vertices", 3);
  const auto triangles = checked_rows<Index>(given.triangles, name + ": triangles", 3);
  if (std::max(vertices.rows, triangles.rows) > max_mesh_size)
    refuse("{}: has more than the limit of {} vertices or triangles", name, max_mesh_size);
  TriangleMesh mesh{std::vector<Point>(vertices.rows), std::vector<Triangle>(triangles.rows),
                    triangles.rows};
  for (Index i = 0; i < vertices.size(); ++i) mesh.vertices[i / 3][i % 3] = vertices.data[i];
  for (Index i = 0; i < triangles.size(); ++i) {
    const Index corner = triangles.data[i];
    if (corner < 0 || corner >= vertices.rows) {
      refuse("{}: vertex index {} is out of range: there are {} vertices, numbered from 0", name,
             corner, vertices.rows);
    }
    mesh.triangles[i / 3][i % 3] = static_cast<int>(corner);
  }
  return mesh;
}

MeshDescription checked_description(const Description& given, const std::string& name) {
  const ConstView descriptors = checked_rows<float>(given.descriptors, name + ": descriptors");
  if (given.areas.empty())
    return {{}, std::vector<double>(descriptors.rows, 1), copy_of(descriptors)};
  checked<double>({given.areas.data(), std::ssize(given.areas), 1}, name + ": areas");
  check_areas(given.areas, descriptors.rows, name);
  return {{}, given.areas, copy_of(descriptors)};
}

}  // namespace

ShapeInputs::ShapeInputs(const std::vector<Shape>& shapes, Call& call)
    : shapes_(shapes), cache_(call.cache()), checks_(shapes.size()) {
  call.begin("reading", size());
  call.for_each(size(), [&](Index i) { checks_[i] = check(i); });
  std::vector<std::string> errors;
  for (const FileCheck& found : checks_) {
    if (!found.error.empty()) errors.push_back(found.error);
  }
  if (errors.size() == 1) refuse("{}", errors.front());
  if (!errors.empty())
    refuse("{} of {} shapes cannot be used:\n  {}", errors.size(), size(),
           fmt::join(errors, "\n  "));
  for (Index i = 0; i < size(); ++i) {
    const std::vector<std::string>& repairs = checks_[i].report.repairs;
    if (!repairs.empty()) call.warn(fmt::format("{}: {}", name(i), fmt::join(repairs, "; ")));
  }
}

FileCheck ShapeInputs::check(Index i) const {
  if (const auto* file = std::get_if<Path>(&shapes_[i])) return check_shape_file(*file);
  FileCheck found;
  try {
    if (const auto* given = std::get_if<Description>(&shapes_[i])) {
      found.dimension = checked_description(*given, name(i)).descriptors.cols();
    } else {
      found.report = checked_report(mesh(i), name(i));
    }
  } catch (const InputError& error) {
    found.error = error.what();
  }
  return found;
}

std::string ShapeInputs::name(Index i) const {
  const auto* file = std::get_if<Path>(&shapes_[i]);
  return file != nullptr ? file->string() : fmt::format("shapes[{}]", i);
}

std::vector<std::string> ShapeInputs::names_in_folder() const {
  std::vector<std::string> names;
  std::string folder;
  for (Index i = 0; i < size(); ++i) {
    const auto* file = std::get_if<Path>(&shapes_[i]);
    names.push_back(file != nullptr ? absolute(*file).lexically_normal().string() : name(i));
    if (file == nullptr) continue;
    if (folder.empty()) folder = names.back();
    folder.erase(std::ranges::mismatch(folder, names.back()).in1, folder.end());
    folder.erase(folder.rfind('/') + 1);
  }
  for (std::string& path : names) {
    if (path.starts_with(folder)) path.erase(0, folder.size());
  }
  return names;
}

Index ShapeInputs::mesh_count() const {
  return std::ranges::count(checks_, 0, &FileCheck::dimension);
}

void ShapeInputs::require_meshes(std::string_view reason) const {
  for (Index i = 0; i < size(); ++i) {
    if (!is_mesh(i)) refuse("{}: holds descriptors, and {}", name(i), reason);
  }
}

void ShapeInputs::settle(ShapeOptions& options) const {
  if (options.scaling == Scaling::collection)
    options.describe.scale = collection_scale(checks_, options.describe.area);
  if (mesh_count() > 0) {
    require_dimension(descriptor_dimension(options.describe.descriptor), "the meshes beside it");
  } else if (size() > 0) {
    require_dimension(checks_.front().dimension, name(0));
  }
}

void ShapeInputs::require_dimension(Index dimension, const std::string& source) const {
  taskdict::require_dimension(checks_, dimension, source, [this](Index i) { return name(i); });
}

void ShapeInputs::check_sizes(const ShapeOptions& options, Call& call) const {
  const auto namer = [this](Index i) { return name(i); };
  for (const std::string& warning : size_warnings(options, checks_, namer)) call.warn(warning);
}

void ShapeInputs::advise_training(const ShapeOptions& options, Call& call) const {
  check_sizes(options, call);
  for (const std::string& warning : idle_key_warnings(options, checks_)) call.warn(warning);
}

TriangleMesh ShapeInputs::mesh(Index i) const {
  if (const auto* file = std::get_if<Path>(&shapes_[i])) return taskdict::read_mesh(*file);
  return checked_mesh(std::get<Mesh>(shapes_[i]), name(i));
}

MeshDescription ShapeInputs::describe(Index i, const TriangleMesh& surface,
                                      const ShapeOptions& options) const {
  return with_error_context(name(i),
                            [&] { return taskdict::describe(surface, options.describe, cache_); });
}

DescriptorSet ShapeInputs::load(Index i, const ShapeOptions& options) const {
  if (const auto* file = std::get_if<Path>(&shapes_[i])) return load_shape(*file, options, cache_);
  if (const auto* given = std::get_if<Description>(&shapes_[i]))
    return given_shape(checked_description(*given, name(i)), options);
  const MeshDescription description = describe(i, mesh(i), options);
  return make_shape(description.descriptors, description.areas);
}

}  // namespace taskdict::v1
