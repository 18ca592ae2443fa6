// From shapes, which are files or lie in the caller's memory, to their descriptors.
#pragma once

#include <map>
#include <optional>

#include <memory>
#include "core/run.hpp"
#include "geometry/descriptors/describe.hpp"
#include "io/dataset/shape_folder.hpp"
#include "learn/shapes/model.hpp"
#include "pipeline/config/shape_protocol.hpp"

namespace taskdict {

struct MeshView {
  MatrixView<double> vertices;  ///< n × 3
  MatrixView<Index> triangles;  ///< m × 3; none for a point cloud.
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
  /// What was read already: a huge mesh, or the matrix that a ready vector lies in.
  std::shared_ptr<const TriangleMesh> mesh = {};
  std::shared_ptr<const Matrix<float>> vectors = {};
  Counts blocks = {};  ///< The widths of the matrices that were joined in that one.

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

/// Throws InputError unless the shape is a mesh.
TriangleMesh transformed_copy(const ShapeRef& shape, Transformation transformation, int strength,
                              Index seed);

/// Numbered from 0.
std::vector<int> labels_of(std::span<const ShapeRef> shapes);

/// What a quick read of a shape shows.
struct ShapeCheck {
  std::string error;           ///< Starts with the shape's name; empty for a good one.
  MeshReport report;           ///< Of a mesh; a cloud has no components.
  Index dimension = 0;         ///< Of given descriptors.
  Words settings = {};         ///< Likewise.
  std::uint64_t contents = 0;  ///< A hash that is equal for copies.
  Index rows = 0;              ///< Of given descriptors.
  std::shared_ptr<const TriangleMesh> huge_mesh =
      {};  ///< One that would take seconds to read again.
};

ShapeCheck check_shape(const ShapeRef& shape);

/// What to compute of each mesh or cloud.
struct ShapeParts {
  bool coded = true;  ///< The descriptors of the options' kind.
  bool eigenvalues = false;
  bool spectral = false;
  bool points = false;  ///< With heights and sizes.
  bool distances = false;
};

/// All that training under these settled options may use.
ShapeParts parts_for(const ShapeOptions& options);
ShapeParts parts_for(const BagModel& model);

/// Describes shapes under one set of settled options.
struct ShapeLoader {
  ShapeOptions options;
  Path cache = {};  ///< A folder of spectra, or empty.
  Index seed = 0;   ///< A copy is the one that `perturb` makes of its mesh with this seed.
  ShapeParts parts = parts_for(options);

  bool needs_spectra() const;
  /// Advances the run's monitor for each shape.
  std::vector<DescribedShape> load(std::span<const ShapeRef> shapes, const Run& run) const;
  /// With a row for each vertex; or for each key point, of a cloud or under that kind.
  std::vector<MeshDescription> describe(std::span<const ShapeRef> shapes, const Run& run) const;
};

/// So many are described at a time, where not all need to be in memory.
constexpr Index shapes_in_a_group = 128;

/// Describes each shape once, when it is first wanted.
class ShapeStore {
 public:
  explicit ShapeStore(ShapeLoader loader) : loader_(std::move(loader)) {}

  /// Valid as long as the store.
  std::vector<const DescribedShape*> get(std::span<const ShapeRef> shapes, const Run& run);

 private:
  ShapeLoader loader_;
  std::map<std::pair<Path, std::string>, DescribedShape> loaded_;  // By path and name.
};

}  // namespace taskdict
