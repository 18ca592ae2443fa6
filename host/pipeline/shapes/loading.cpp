#include "pipeline/shapes/loading.hpp"

#include <set>

#include "backend/host_operands.hpp"
#include "core/classes.hpp"
#include "core/finite.hpp"
#include "geometry/descriptors/description_file.hpp"
#include "geometry/points/points.hpp"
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
  if (shape.mesh) return *shape.mesh;
  if (shape.is_file()) return read_mesh(shape.path);
  const std::string name = shape.path;
  const auto& given = std::get<MeshView>(shape.memory);
  const auto vertices = checked_rows(given.vertices, name + ": vertices", 3);
  const auto triangles = checked(given.triangles, name + ": triangles", 3);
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

/// Runs `work` on the shape's mesh, or on its transformed copy, and puts its name before any error.
template <class Work>
void with_mesh(const ShapeRef& shape, Index seed, const Work& work) {
  TriangleMesh mesh = mesh_of(shape);
  const auto& copy = shape.copy_of;
  with_error_context(shape.path.string() + (copy ? copy_suffix(shape.provenance) : ""), [&] {
    if (copy)
      mesh = seeded_copy(mesh, copy->name, copy->transformation, shape.provenance.strength, seed);
    work(mesh);
  });
}

/// For each sample that has keys. One thread uses the back end at a time, and spreads its own work.
std::vector<Matrix<float>> describe_points(std::span<const PointSample> samples, Backend& backend) {
  std::vector<Matrix<float>> rows(samples.size());
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (samples[i].keys == 0) continue;
    rows[i] = {samples[i].keys, PointPairs::columns};
    fill_from_device(backend, rows[i].view(), [&](View target) {
      backend.count_pairs(DeviceInput(backend, samples[i].points).view(), target);
    });
  }
  parallel_for(std::ssize(samples), [&](Index i) {
    if (samples[i].keys > 0) rows[i] = point_descriptors(samples[i], rows[i]);
  });
  return rows;
}

DescriptorSet on_surface(const Spectrum& spectrum, const DescriptorOptions& options) {
  if (!spectrum.surface_areas.empty())
    return make_shape(spectral_descriptors(spectrum.eigenvalues, spectrum.eigenvectors, options),
                      spectrum.surface_areas);
  const MeshDescription description = at_file_vertices(spectrum, options);
  return make_shape(description.descriptors, description.areas);
}

// Short heat times and narrow bands of energy see a vertex's neighbourhood, which holes, missing
// parts and changes of topology mostly leave alone.
DescriptorSet at_many_scales(Spectrum spectrum, double area) {
  constexpr Index most_vertices = 1536;
  for (double& eigenvalue : spectrum.eigenvalues) eigenvalue *= area / DescribeOptions().area;
  Random random(0);
  return sample_vertices(on_surface(spectrum, {.joined = {DescriptorKind::hks, DescriptorKind::wks},
                                               .hks_times = {1, 11, 16},
                                               .wks_energies = 32,
                                               .wks_width = 2.2}),
                         most_vertices, random);
}

DescribedShape load_given(const ShapeRef& shape, const ShapeLoader& loader) {
  MeshDescription given = given_description(shape);
  // Rows of unit norm keep their bits, so that the output of `describe` trains as its meshes do.
  for (Index i = 0; i < given.descriptors.rows() && loader.options.normalise_files; ++i) {
    const auto row = given.descriptors.row(i);
    if (std::abs(squared_norm(row) - 1) > 1e-6 &&
        loader.options.describe.descriptor.kind != DescriptorKind::points)
      scale_to_unit_norm(row);
  }
  DescribedShape loaded = {make_shape(given.descriptors, given.areas)};
  if (given.descriptors.rows() == 1) return loaded;
  if (loader.options.describe.descriptor.kind == DescriptorKind::points) {
    loaded.points = loaded.shape;
  } else if (loader.parts.spectral) {
    loaded.spectral = loaded.shape;
  }
  return loaded;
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

TriangleMesh transformed_copy(const ShapeRef& shape, Transformation transformation, int strength,
                              Index seed) {
  const TriangleMesh mesh = shape.is_mesh() ? mesh_of(shape) : TriangleMesh();
  if (mesh.is_cloud()) throw input_error("{}: only a mesh can be transformed", shape.path.string());
  return seeded_copy(mesh, shape.name, transformation, strength, seed);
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
              Fingerprint().add(given.descriptors.values()).value(),
              given.descriptors.rows()};
    }
    constexpr Index huge = 1'000'000;
    TriangleMesh mesh = mesh_of(shape);
    ShapeCheck check = {{}, {}, 0, {}, surface_hash(mesh)};
    with_error_context(shape.path, [&] {
      if (mesh.is_cloud()) {
        require_cloud(mesh);
      } else if (check.report = inspect_mesh(mesh, Mending::cracks_and_size);
                 check.report.components == 0) {
        throw input_error("the mesh has no surface: no face has an area");
      }
    });
    if (std::ssize(mesh.vertices) + std::ssize(mesh.triangles) > huge)
      check.huge_mesh = std::make_shared<const TriangleMesh>(std::move(mesh));
    return check;
  } catch (const InputError& error) {
    return {error.what(), {}};
  }
}

ShapeParts parts_for(const ShapeOptions& options) {
  const MetricOptions& metric = options.metric;
  const bool blends = metric.learn && options.dictionary.method == ShapeMethod::supervised;
  const bool has_points = options.describe.descriptor.kind == DescriptorKind::points;
  return {
      .spectral = !has_points && (options.pooling == Pooling::moments ||
                                  (blends && metric.offers(ViewFamily::spectral))),
      .points = has_points || (blends && std::ranges::count(metric.views, ViewFamily::spectral) <
                                             std::ssize(metric.views))};
}

ShapeParts parts_for(const BagModel& model) {
  const bool has_points = model.options.describe.descriptor.kind == DescriptorKind::points;
  const ShapeMetric& metric = model.metric;
  return {.coded = model.uses_bags(),
          .spectral = metric.share_of({ViewKind::spectral}) > 0,
          .points = has_points || metric.share_of({ViewKind::points, ViewKind::x_up, ViewKind::y_up,
                                                   ViewKind::z_up, ViewKind::size}) > 0};
}

bool ShapeLoader::needs_spectra() const {
  return parts.eigenvalues || parts.spectral ||
         (parts.coded && options.describe.descriptor.kind != DescriptorKind::points);
}

std::vector<DescribedShape> ShapeLoader::load(std::span<const ShapeRef> shapes,
                                              const Run& run) const {
  const DescriptorOptions& kind = options.describe.descriptor;
  const bool codes_points = kind.kind == DescriptorKind::points;
  std::vector<DescribedShape> loaded(shapes.size());
  std::vector<PointSample> samples(shapes.size());
  parallel_for(std::ssize(shapes), [&](Index i) {
    DescribedShape& own = loaded[i];
    own.shape = shape_elsewhere(descriptor_dimension(kind));
    if (!shapes[i].is_mesh()) {
      own = load_given(shapes[i], *this);
      return run.monitor.advance("");
    }
    with_mesh(shapes[i], seed, [&](const TriangleMesh& mesh) {
      if (parts.points || parts.distances) samples[i] = sample_points(mesh);
      if (parts.distances) own.distances = distance_histogram(samples[i]);
      if (!parts.points) samples[i] = {};
      const Spectrum spectrum =
          needs_spectra() ? scaled_spectrum(mesh, options.describe, cache) : Spectrum();
      own.eigenvalues = spectrum.eigenvalues;
      if (own.eigenvalues.empty() || codes_points) return;
      if (parts.coded) own.shape = on_surface(spectrum, kind);
      if (parts.spectral)
        own.spectral = options.pooling == Pooling::moments
                           ? on_surface(spectrum, kind)
                           : at_many_scales(spectrum, options.describe.area);
    });
    run.monitor.advance("");
  });
  const std::vector<Matrix<float>> rows = describe_points(samples, run.backend);
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    if (samples[i].keys == 0) continue;
    loaded[i].points = make_shape(rows[i], std::vector<double>(samples[i].keys, 1));
    loaded[i].heights = height_histograms(samples[i]);
    loaded[i].sizes = log_sizes(samples[i]);
    if (codes_points) loaded[i].shape = loaded[i].points;
  }
  return loaded;
}

std::vector<MeshDescription> ShapeLoader::describe(std::span<const ShapeRef> shapes,
                                                   const Run& run) const {
  ShapeOptions of_points;
  of_points.describe.descriptor.kind = DescriptorKind::points;
  std::vector<MeshDescription> descriptions(shapes.size());
  std::vector<PointSample> samples(shapes.size());
  parallel_for(std::ssize(shapes), [&](Index i) {
    with_mesh(shapes[i], seed, [&](const TriangleMesh& mesh) {
      if (mesh.is_cloud() || options.describe.descriptor.kind == DescriptorKind::points) {
        samples[i] = sample_points(mesh);
      } else {
        descriptions[i] = taskdict::describe(mesh, options.describe, cache);
        descriptions[i].settings = descriptor_settings(options);
      }
    });
    run.monitor.advance("");
  });
  std::vector<Matrix<float>> rows = describe_points(samples, run.backend);
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    const auto& [points, keys, centre, radius] = samples[i];
    if (keys == 0) continue;
    descriptions[i] = {{},
                       std::vector<double>(keys, 1),
                       std::move(rows[i]),
                       descriptor_settings(of_points),
                       {keys, 3}};
    for (Index k = 0; k < 3 * keys; ++k)
      descriptions[i].points.data()[k] = centre[k % 3] + radius * points(k / 3, k % 3);
  }
  return descriptions;
}

std::vector<const DescribedShape*> ShapeStore::get(std::span<const ShapeRef> shapes,
                                                   const Run& run) {
  std::vector<ShapeRef> missing;
  std::set<std::pair<Path, std::string>> seen;
  for (const ShapeRef& shape : shapes) {
    const std::pair key(shape.path, shape.name);
    if (!loaded_.contains(key) && seen.insert(key).second) missing.push_back(shape);
  }
  if (!missing.empty()) run.monitor.begin("describing", std::ssize(missing));
  for (std::span<const ShapeRef> rest = missing; !rest.empty();) {
    const auto group = rest.first(std::min(std::ssize(rest), shapes_in_a_group));
    for (Index i = 0; DescribedShape & one : loader_.load(group, run)) {
      loaded_.emplace(std::pair(group[i].path, group[i].name), std::move(one));
      ++i;
    }
    rest = rest.subspan(group.size());
  }

  std::vector<const DescribedShape*> found;
  for (const ShapeRef& shape : shapes) found.push_back(&loaded_.at({shape.path, shape.name}));
  return found;
}

}  // namespace taskdict
