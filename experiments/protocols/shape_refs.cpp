#include "protocols/shape_refs.hpp"

#include <mutex>
#include <set>

#include "core/classes.hpp"
#include "core/error.hpp"
#include "core/message.hpp"
#include "core/parallel.hpp"
#include "core/partition.hpp"
#include "geometry/descriptors/description_file.hpp"
#include "io/mesh/mesh_file.hpp"
#include "pipeline/shapes/loading.hpp"

namespace taskdict {
namespace {

std::string copy_suffix(const Provenance& provenance) {
  return fmt::format(" ({} {})", provenance.transformation, provenance.strength);
}

// For messages.
std::string place_of(const ShapeRef& shape) {
  return shape.path.string() + (shape.recipe ? copy_suffix(shape.provenance) : "");
}

// A few at a time, since a message is a copy.
void exchange_shapes(Communicator& ranks, std::span<const Index> own,
                     std::vector<DescribedShape>& all) {
  constexpr Index group = 64;
  for (Index first = 0; first < std::ssize(all); first += group) {
    const std::span places(std::ranges::lower_bound(own, first),
                           std::ranges::lower_bound(own, first + group));
    exchange(ranks, places, all, [](DescribedShape& one) {
      return std::tie(one.shape.descriptors, one.shape.weights, one.eigenvalues);
    });
  }
}

}  // namespace

const std::string& origin_of(const ShapeEntry& shape) {
  return shape.provenance.source.empty() ? shape.name : shape.provenance.source;
}

std::vector<ShapeRef> with_copies(std::span<const ShapeEntry> files, const CopyPlan& plan) {
  std::vector<ShapeRef> refs;
  for (const ShapeEntry& file : files) {
    refs.push_back({file, std::nullopt});
    if (!file.provenance.transformation.empty()) continue;
    for (const Transformation transformation : plan.transformations) {
      for (const Index strength : plan.strengths) {
        ShapeRef copy = {file, ShapeRef::Recipe{file.name, transformation}};
        copy.provenance = {origin_of(file), name_of(transformation, transformation_names()),
                           static_cast<int>(strength)};
        copy.name += copy_suffix(copy.provenance);
        refs.push_back(std::move(copy));
      }
    }
  }
  return refs;
}

void require_copyable(std::span<const ShapeEntry> files, const CopyPlan& plan,
                      std::string_view section) {
  if (plan.transformations.empty()) return;
  bool has_original = false;
  for (const ShapeEntry& file : files) {
    if (!file.provenance.transformation.empty()) continue;
    has_original = true;
    if (is_description_file(file.path)) {
      throw input_error("{} holds descriptors, and {}.transformations needs meshes", file.name,
                        section);
    }
  }
  if (!has_original) {
    throw input_error("all shapes are transformed already, so {}.transformations has none to copy",
                      section);
  }
}

std::vector<int> labels_of(std::span<const ShapeRef> refs) {
  Words names;
  for (const ShapeRef& shape : refs) names.push_back(shape.label);
  return number_classes(names);
}

TriangleMesh mesh_of(const ShapeRef& shape, std::uint64_t seed) {
  TriangleMesh mesh = read_mesh(shape.path);
  if (!shape.recipe) return mesh;
  return with_error_context(place_of(shape), [&] {
    return seeded_copy(mesh, shape.recipe->file, shape.recipe->transformation,
                       shape.provenance.strength, seed);
  });
}

DescribedShape ShapeStore::load(const ShapeRef& shape) const {
  if (is_description_file(shape.path)) return {load_shape(shape.path, options_, cache_), {}};
  const TriangleMesh mesh = mesh_of(shape, seed_);
  MeshDescription description = with_error_context(
      place_of(shape), [&] { return describe(mesh, options_.describe, cache_); });
  return {make_shape(description.descriptors, description.areas),
          std::move(description.eigenvalues)};
}

void ShapeStore::add(std::span<const ShapeRef* const> refs, std::span<const Index> own,
                     Monitor& progress, Communicator& ranks) {
  std::vector<DescribedShape> loaded(refs.size());
  progress.begin("describing", std::ssize(own));
  std::mutex mutex;
  parallel_for(std::ssize(own), [&](Index i) {
    loaded[own[i]] = load(*refs[own[i]]);
    const std::lock_guard lock(mutex);
    progress.advance("");
  });
  exchange_shapes(ranks, own, loaded);
  for (std::size_t i = 0; i < refs.size(); ++i)
    described_.emplace(std::pair(refs[i]->path, refs[i]->name), std::move(loaded[i]));
}

std::vector<const DescribedShape*> ShapeStore::get(std::span<const ShapeRef> refs,
                                                   Monitor& progress, Communicator& ranks) {
  std::vector<const ShapeRef*> missing;
  std::vector<Path> files;
  std::set<std::pair<Path, std::string>> seen;
  for (const ShapeRef& shape : refs) {
    const std::pair key(shape.path, shape.name);
    if (described_.contains(key) || !seen.insert(key).second) continue;
    missing.push_back(&shape);
    files.push_back(shape.path);
  }
  // With nothing to describe, no rank waits for another.
  if (!missing.empty())
    add(missing, partition_evenly(file_costs(files, ranks), ranks), progress, ranks);

  std::vector<const DescribedShape*> found;
  for (const ShapeRef& shape : refs) {
    found.push_back(&described_.at({shape.path, shape.name}));
  }
  return found;
}

std::vector<const DescriptorSet*> shapes_in(std::span<const DescribedShape* const> described) {
  std::vector<const DescriptorSet*> shapes;
  for (const DescribedShape* one : described) shapes.push_back(&one->shape);
  return shapes;
}

}  // namespace taskdict
