#pragma once

#include "api/call.hpp"
#include "pipeline/shapes/loading.hpp"
#include "taskdict/shapes.hpp"

namespace taskdict::v1 {

/// The caller's shapes, which must outlive this. All have been read once, so that every bad one is
/// known before the long work.
class ShapeInputs {
 public:
  /// Throws one InputError that lists the bad shapes, and warns of repairs.
  ShapeInputs(const std::vector<Shape>& shapes, Call& call);

  Index size() const { return std::ssize(shapes_); }
  /// For messages: its file, or "shapes[i]".
  std::string name(Index i) const;
  /// What the program calls each file of a data folder: its path below the folder that holds all.
  /// A shape in memory has its `name`.
  std::vector<std::string> names_in_folder() const;

  bool is_mesh(Index i) const { return checks_[i].dimension == 0; }
  Index mesh_count() const;
  /// Throws InputError, which ends with the `reason`, unless all are meshes.
  void require_meshes(std::string_view reason) const;
  /// Warns of meshes that seem to be in other units.
  void check_sizes(const ShapeOptions& options, Call& call) const;
  /// That, and of keys that training will not use.
  void advise_training(const ShapeOptions& options, Call& call) const;
  /// Fixes the scale of the meshes, and checks that all descriptors will have one dimension.
  void settle(ShapeOptions& options) const;
  /// Checks that all given descriptors have `dimension` entries, as those of `source` have.
  void require_dimension(Index dimension, const std::string& source) const;

  TriangleMesh mesh(Index i) const;
  /// Of mesh i, or of a copy of it.
  MeshDescription describe(Index i, const TriangleMesh& surface, const ShapeOptions& options) const;
  DescriptorSet load(Index i, const ShapeOptions& options) const;

 private:
  FileCheck check(Index i) const;

  const std::vector<Shape>& shapes_;
  Path cache_;
  std::vector<FileCheck> checks_;
};

}  // namespace taskdict::v1
