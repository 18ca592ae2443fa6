#include "protocols/shape_specimens.hpp"

#include <mutex>
#include <set>

#include "core/error.hpp"
#include "core/message.hpp"
#include "core/parallel.hpp"
#include "evaluation/classes.hpp"
#include "files/mesh_file.hpp"
#include "protocols/dealing.hpp"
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

// A few at a time, since a message is a copy.
void exchange_shapes(Ranks& ranks, std::span<const Index> own, std::vector<DescribedShape>& all) {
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

void ShapeStore::add(std::span<const Specimen* const> specimens, std::span<const Index> own,
                     Progress& progress, Ranks& ranks) {
  std::vector<DescribedShape> loaded(specimens.size());
  progress.begin("describing", std::ssize(own));
  std::mutex mutex;
  parallel_for(std::ssize(own), [&](Index i) {
    loaded[own[i]] = load(*specimens[own[i]]);
    const std::lock_guard lock(mutex);
    progress.advance("");
  });
  exchange_shapes(ranks, own, loaded);
  for (std::size_t i = 0; i < specimens.size(); ++i)
    described_.emplace(std::pair(specimens[i]->path, specimens[i]->name), std::move(loaded[i]));
}

std::vector<const DescribedShape*> ShapeStore::get(std::span<const Specimen> specimens,
                                                   Progress& progress, Ranks& ranks) {
  std::vector<const Specimen*> missing;
  std::vector<Path> files;
  std::set<std::pair<Path, std::string>> seen;
  for (const Specimen& specimen : specimens) {
    const std::pair key(specimen.path, specimen.name);
    if (described_.contains(key) || !seen.insert(key).second) continue;
    missing.push_back(&specimen);
    files.push_back(specimen.path);
  }
  // With nothing to describe, no rank waits for another.
  if (!missing.empty()) add(missing, deal_evenly(file_costs(files, ranks), ranks), progress, ranks);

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
