// From shapes, which are files or lie in the caller's memory, to their descriptors.
#pragma once

#include <map>
#include <optional>

#include "core/run.hpp"
#include "geometry/descriptors/describe.hpp"
#include "io/dataset/shape_folder.hpp"
#include "learn/shapes/model.hpp"
#include "pipeline/config/shape_protocol.hpp"

namespace taskdict {

struct MeshView {
  MatrixView<double> vertices;  ///< n × 3
  MatrixView<Index> triangles;  ///< m × 3
};

struct DescriptorView {
  MatrixView<float> descriptors;  ///< A row for each vertex.
  std::span<const double> areas;  ///< Empty weighs the vertices equally.
  std::span<const std::string> settings = {};
};

/// A shape that has not been read yet. A distractor has no label.
struct ShapeRef : ShapeEntry {
  /// Takes the place of the file, and `path` then only names the shape in messages.
  std::variant<std::monostate, MeshView, DescriptorView> memory = {};

  struct CopyOf {
    std::string name;  ///< Of the mesh, which seeds its copies.
    Transformation transformation;
  };
  std::optional<CopyOf> copy_of = {};  ///< Makes this a transformed copy of that mesh.
  /// Joins it to shapes with the same contents, and to their transformed copies; empty for none.
  std::string family = {};

  bool is_file() const { return memory.index() == 0; }
  bool is_mesh() const;
  /// The name that a mesh shares with all its copies.
  const std::string& origin() const {
    return !family.empty() ? family : provenance.source.empty() ? name : provenance.source;
  }
};

/// Each shape, followed by its copies unless it is a transformed shape already.
std::vector<ShapeRef> with_copies(std::span<const ShapeRef> shapes, const CopyPlan& plan);

/// Throws InputError, which names the keys under `section`, if the shapes cannot serve the plan.
void require_copyable(std::span<const ShapeRef> shapes, const CopyPlan& plan,
                      std::string_view section);

/// Numbered from 0.
std::vector<int> labels_of(std::span<const ShapeRef> shapes);

/// What a quick read of a shape shows.
struct ShapeCheck {
  std::string error;           ///< Starts with the shape's name; empty for a good one.
  MeshReport report;           ///< Of a mesh.
  Index dimension = 0;         ///< Of given descriptors.
  Words settings = {};         ///< Likewise.
  std::uint64_t contents = 0;  ///< A hash that is equal for copies.
};

ShapeCheck check_shape(const ShapeRef& shape);

/// Describes shapes under one set of options.
struct ShapeLoader {
  ShapeOptions options;
  Path cache = {};  ///< A folder of spectra, or empty.
  Index seed = 0;   ///< A copy is the one that `perturb` makes of its mesh with this seed.

  struct Loaded {
    DescriptorSet shape;
    std::vector<double> eigenvalues;  ///< Empty for given descriptors.
  };

  MeshDescription describe(const ShapeRef& mesh) const;
  Loaded load(const ShapeRef& shape) const;
};

using LoadedShapes = std::span<const ShapeLoader::Loaded* const>;

std::vector<const DescriptorSet*> shapes_in(LoadedShapes loaded);

/// Describes each shape once, when it is first wanted.
class ShapeStore {
 public:
  explicit ShapeStore(ShapeLoader loader) : loader_(std::move(loader)) {}

  /// Valid as long as the store. The run's ranks, whose stores hold the same, share the work, and
  /// all get every shape.
  std::vector<const ShapeLoader::Loaded*> get(std::span<const ShapeRef> shapes, const Run& run);

 private:
  void add(std::span<const ShapeRef* const> shapes, const Run& run);

  ShapeLoader loader_;
  std::map<std::pair<Path, std::string>, ShapeLoader::Loaded> loaded_;  // By path and name.
};

}  // namespace taskdict
