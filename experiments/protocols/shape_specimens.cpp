#include "protocols/shape_specimens.hpp"

#include <mutex>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "evaluation/classes.hpp"
#include "files/mesh_file.hpp"
#include "shapes/description_file.hpp"
#include "shapes/loading.hpp"

namespace taskdict {
namespace {

std::string copy_suffix(const Provenance& provenance) {
  return fmt::format(" ({} {})", provenance.transformation, provenance.strength);
}

// For messages.
std::string place_of(const Specimen& specimen) {
  return specimen.path.string() + (specimen.recipe ? copy_suffix(specimen.provenance) : "");
}

}  // namespace

const std::string& origin_of(const ShapeEntry& shape) {
  return shape.provenance.source.empty() ? shape.name : shape.provenance.source;
}

std::vector<Specimen> with_copies(std::span<const ShapeEntry> files, const CopyPlan& plan) {
  std::vector<Specimen> specimens;
  for (const ShapeEntry& file : files) {
    specimens.push_back({file, std::nullopt});
    if (!file.provenance.transformation.empty()) continue;
    for (const Transformation transformation : plan.transformations) {
      for (const Index strength : plan.strengths) {
        Specimen copy = {file, Specimen::Recipe{file.name, transformation}};
        copy.provenance = {origin_of(file), name_of(transformation, transformation_names()),
                           static_cast<int>(strength)};
        copy.name += copy_suffix(copy.provenance);
        specimens.push_back(std::move(copy));
      }
    }
  }
  return specimens;
}

void require_copyable(std::span<const ShapeEntry> files, const CopyPlan& plan,
                      std::string_view section) {
  if (plan.transformations.empty()) return;
  bool has_original = false;
  for (const ShapeEntry& file : files) {
    if (!file.provenance.transformation.empty()) continue;
    has_original = true;
    if (is_description_file(file.path)) {
      throw InputError("{} holds descriptors, and {}.transformations needs meshes", file.name,
                       section);
    }
  }
  if (!has_original) {
    throw InputError("all shapes are transformed already, so {}.transformations has none to copy",
                     section);
  }
}

std::vector<int> labels_of(std::span<const Specimen> specimens) {
  Words names;
  for (const Specimen& specimen : specimens) names.push_back(specimen.label);
  return number_classes(names);
}

Mesh mesh_of(const Specimen& specimen, std::uint64_t seed) {
  Mesh mesh = read_mesh(specimen.path);
  if (!specimen.recipe) return mesh;
  return naming(place_of(specimen), [&] {
    return seeded_copy(mesh, specimen.recipe->file, specimen.recipe->transformation,
                       specimen.provenance.strength, seed);
  });
}

DescribedShape ShapeStore::load(const Specimen& specimen) const {
  if (is_description_file(specimen.path)) return {load_shape(specimen.path, options_, cache_), {}};
  const Mesh mesh = mesh_of(specimen, seed_);
  Description description =
      naming(place_of(specimen), [&] { return describe(mesh, options_.describe, cache_); });
  return {make_shape(description.descriptors, description.areas),
          std::move(description.eigenvalues)};
}

std::vector<const DescribedShape*> ShapeStore::get(std::span<const Specimen> specimens,
                                                   Progress& progress) {
  std::vector<const Specimen*> missing;
  for (const Specimen& specimen : specimens) {
    if (!described_.contains({specimen.path, specimen.name})) missing.push_back(&specimen);
  }
  if (!missing.empty()) progress.begin("describing", std::ssize(missing));
  std::mutex mutex;
  parallel_for(std::ssize(missing), [&](Index i) {
    DescribedShape loaded = load(*missing[i]);
    const std::lock_guard lock(mutex);
    described_.emplace(std::pair(missing[i]->path, missing[i]->name), std::move(loaded));
    progress.advance("");
  });

  std::vector<const DescribedShape*> found;
  for (const Specimen& specimen : specimens) {
    found.push_back(&described_.at({specimen.path, specimen.name}));
  }
  return found;
}

std::vector<const Shape*> shapes_in(std::span<const DescribedShape* const> described) {
  std::vector<const Shape*> shapes;
  for (const DescribedShape* one : described) shapes.push_back(&one->shape);
  return shapes;
}

}  // namespace taskdict
