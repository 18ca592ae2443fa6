// Figures 2, 3, 4 and 8 of Litman et al., for any collection.
#pragma once

#include <functional>
#include <map>

#include "io/dataset/shape_folder.hpp"
#include "learn/shapes/model.hpp"
#include "report/document.hpp"

namespace taskdict::report {

/// The test shapes of one split, and what was trained without them.
struct TestedShapes {
  /// Meshes are read again from their paths, which may also be descriptor files.
  std::vector<ShapeEntry> shapes;
  /// Shape i, as the models were tested on it. Threads call it side by side.
  std::function<DescriptorSet(Index)> load;
  /// The shapes that may be shown as queries, and those that they search. Empty means all.
  std::vector<Index> queries;
  std::vector<Index> database;

  std::map<ShapeMethod, BagModel> models;  ///< Any may be missing.
  /// A row for each shape, by method. Where they are missing, each shape is loaded once for them.
  std::map<ShapeMethod, Matrix<double>> bags;
  Path cache;  ///< Of spectra; may be empty.
};

/// A mesh as it is, and a cloud as a small tetrahedron at each of some of its points.
TriangleMesh drawable(TriangleMesh shape);

/// Queries with their top five matches, meshes coloured by atoms, and one triplet's descriptors,
/// codes and bags. Whatever the shapes and models cannot show is left out.
std::vector<Section> illustrate_shapes(Backend& backend, const TestedShapes& tested);

}  // namespace taskdict::report
