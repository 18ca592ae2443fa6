// Shape retrieval by a supervised sparse bag of features (Litman et al. 2014).
#pragma once

#include "taskdict/model.hpp"

namespace taskdict::v1 {

struct Mesh {
  Matrix<double> vertices;  ///< n × 3
  Matrix<Index> triangles;  ///< m × 3, with the vertices numbered from 0. A point cloud has none.
};

/// The local descriptors of a shape.
struct Description {
  Matrix<float> descriptors;             ///< A row for each vertex; or one row, a ready vector.
  std::vector<double> areas = {};        ///< Of the vertices; empty weighs them equally.
  std::vector<double> eigenvalues = {};  ///< Of the Laplacian. No model reads them.
  Labels settings =
      {};  ///< From `describe`. A model refuses descriptors of other settings than its own.
};

/// The file is a mesh, or a .npz file of descriptors.
using Shape = std::variant<std::filesystem::path, Mesh, Description>;

struct LabelledShapes {
  std::vector<Shape> shapes;
  Labels labels;
};

/// The files of a shape folder, in the program's order. A `part` ("train", "validation" or "test")
/// keeps those that the folder's own split puts there; the program trains on the first.
TASKDICT_API LabelledShapes list_shapes(const std::filesystem::path& folder,
                                        const Context& context = {}, const std::string& part = {});

/// Polygons are cut into triangles.
TASKDICT_API Mesh read_mesh(const std::filesystem::path& file);

/// A copy under one of "topology", "partiality", "triangulation", "noise", "holes" and "scale", at
/// a strength from 1 to 5. Of a file, it is the copy that the program makes.
TASKDICT_API Mesh perturb(const Shape& mesh, const std::string& transformation, int strength = 3,
                          Index seed = 0);

/// The descriptors of each mesh, by the keys under `mesh` and `descriptor`.
TASKDICT_API std::vector<Description> describe(const std::vector<Shape>& meshes,
                                               const Config& config = {},
                                               const Context& context = {});

class TASKDICT_API ShapeModel : public Model {
 public:
  /// The usual config is "shapes". Only the supervised method and `hash.bits` need the `labels`.
  static ShapeModel fit(const std::vector<Shape>& shapes, const Labels& labels,
                        const Config& config = {}, const Context& context = {});
  static ShapeModel load(const std::filesystem::path& file);
  static ShapeModel from_bytes(const std::string& bytes);

  /// The number of entries in a shape's vector, and the distance to compare two by.
  Index length() const;
  Metric distance() const;

  /// The vector of each shape: its bag of features, under the learnt metric if there is one.
  Matrix<float> encode(const std::vector<Shape>& shapes, const Context& context = {}) const;
  /// Its binary code, as 0 and 1, from a model that has `hash.bits`.
  Matrix<std::uint8_t> encode_bits(const std::vector<Shape>& shapes,
                                   const Context& context = {}) const;

 private:
  using Model::Model;
};

}  // namespace taskdict::v1
