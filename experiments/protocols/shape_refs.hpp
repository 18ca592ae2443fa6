// The shapes of an experiment: files, and transformed copies that exist only in memory.
#pragma once

#include <map>
#include <optional>

#include "core/run.hpp"
#include "io/dataset/shape_folder.hpp"
#include "learn/shapes/shape.hpp"
#include "pipeline/config/shape_protocol.hpp"

namespace taskdict {

/// A distractor has no label.
struct ShapeRef : ShapeEntry {
  struct Recipe {
    std::string file;  ///< The name of the mesh at `path`.
    Transformation transformation;
  };
  std::optional<Recipe> recipe;  ///< Of a copy that is made in the run.
};

/// The name that a mesh shares with all its copies.
const std::string& origin_of(const ShapeEntry& shape);

/// Each file, followed by its copies unless it is a transformed shape already.
std::vector<ShapeRef> with_copies(std::span<const ShapeEntry> files, const CopyPlan& plan);

/// Throws InputError, which names the keys under `section`, if the files cannot serve the plan.
void require_copyable(std::span<const ShapeEntry> files, const CopyPlan& plan,
                      std::string_view section);

/// Numbered from 0.
std::vector<int> labels_of(std::span<const ShapeRef> refs);

/// A copy is the one that the command `perturb` makes of its file with this seed.
TriangleMesh mesh_of(const ShapeRef& shape, std::uint64_t seed);

struct DescribedShape {
  DescriptorSet shape;
  std::vector<double> eigenvalues;  ///< Empty for a descriptor file.
};

/// Describes each specimen once, when it is first wanted.
class ShapeStore {
 public:
  /// `cache` is a folder of spectra, or empty.
  ShapeStore(const ShapeOptions& options, std::uint64_t seed, Path cache)
      : options_(options), seed_(seed), cache_(std::move(cache)) {}

  /// Valid as long as the store. Several `ranks`, whose stores hold the same, share the work, and
  /// all get every shape.
  std::vector<const DescribedShape*> get(std::span<const ShapeRef> refs, Monitor& progress,
                                         Communicator& ranks = alone());

 private:
  DescribedShape load(const ShapeRef& shape) const;
  /// This rank describes those at the places `own`.
  void add(std::span<const ShapeRef* const> refs, std::span<const Index> own, Monitor& progress,
           Communicator& ranks);

  ShapeOptions options_;
  std::uint64_t seed_;
  Path cache_;
  std::map<std::pair<Path, std::string>, DescribedShape> described_;  ///< By path and name.
};

std::vector<const DescriptorSet*> shapes_in(std::span<const DescribedShape* const> described);

}  // namespace taskdict
