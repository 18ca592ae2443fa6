#pragma once

#include <span>
#include <vector>

#include "core/random.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// What the learners see of a surface: a local descriptor at each vertex.
struct DescriptorSet {
  Matrix<float> descriptors;   ///< X
  std::vector<float> weights;  ///< p: each vertex's share of the area, above 0.
};

using DescriptorSets = std::span<const DescriptorSet* const>;

std::vector<const DescriptorSet*> pointers_to(std::span<const DescriptorSet> shapes);

/// Keeps the vertices whose area is above 0, of which there must be one.
DescriptorSet make_shape(const Matrix<float>& descriptors, std::span<const double> areas);

/// A shape of at most `count` vertices whose weighted means are those of `shape`, on average.
DescriptorSet sample_vertices(const DescriptorSet& shape, Index count, Random& random);

/// Stands for a shape that another rank holds: it has no vertices, and adds 0 to every sum.
inline DescriptorSet shape_elsewhere(Index dimension) {
  return {{0, dimension}, {}};
}

/// `count` descriptors, equally many from each shape, drawn by area; less those of shapes
/// elsewhere.
Matrix<float> sample_descriptors(DescriptorSets shapes, Index count, Random& random);

}  // namespace taskdict
