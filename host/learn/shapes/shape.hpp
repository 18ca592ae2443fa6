// Shapes as the learners see them, and the samples that they draw of shapes and vertices.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/random.hpp"
#include "learn/shapes/options.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// What the learners see of a surface: a local descriptor at each vertex.
struct DescriptorSet {
  Matrix<float> descriptors;   ///< X: vertices × q
  std::vector<float> weights;  ///< p: each vertex's share of the area, above 0.
};

/// All that a model may read of a shape. What was not asked for, or has no meaning for it, is
/// empty.
struct DescribedShape {
  DescriptorSet shape;  ///< For the dictionary; or one row, which is a ready vector.
  std::vector<double> eigenvalues = {};
  DescriptorSet spectral = {};  ///< Heat and wave signatures of many scales.
  DescriptorSet points = {};
  Matrix<float> heights = {};  ///< A row for each axis.
  std::vector<float> sizes = {};
  std::vector<float> distances = {};  ///< Their histogram.
};

using DescribedShapes = std::span<const DescribedShape* const>;

using DescriptorSets = std::span<const DescriptorSet* const>;

std::vector<const DescriptorSet*> pointers_to(std::span<const DescriptorSet> shapes);

/// Keeps the vertices whose area is above 0, of which there must be one.
DescriptorSet make_shape(ConstView descriptors, std::span<const double> areas);

/// A shape of at most `count` vertices whose weighted means are those of `shape`, on average.
DescriptorSet sample_vertices(const DescriptorSet& shape, Index count, Random& random);

/// Stands for a shape that another rank holds: it has no vertices, and adds 0 to every sum.
inline DescriptorSet shape_elsewhere(Index dimension) {
  return {{0, dimension}, {}};
}

/// `count` descriptors, equally many from each shape, drawn by area; less those of shapes
/// elsewhere.
Matrix<float> sample_descriptors(DescriptorSets shapes, Index count, Random& random);

/// Shapes with their classes, which are numbered from 0.
///
/// Several ranks each list all the shapes, with a `shape_elsewhere` for those that another holds.
/// They train together, and all get the model. If they hold consecutive shapes, in their order,
/// they follow the path of one rank up to rounding.
struct TrainingSet {
  std::vector<const DescriptorSet*> shapes;
  std::vector<int> labels;
};

/// Throws InputError unless the set holds a triplet.
void require_triplets(std::span<const int> labels);

/// The shapes of one batch. Those that are too large are cut down to a sample of their vertices.
struct ShapeSample {
  TrainingSet set;  ///< Points into `cut`, or to whole shapes of the training set.
  std::vector<std::unique_ptr<DescriptorSet>> cut;
};

/// All the shapes if they fit in a batch; otherwise several each of random classes, so that the
/// batch holds triplets.
ShapeSample draw_batch(const TrainingSet& set, const TrainingOptions& options, Random random);

}  // namespace taskdict
