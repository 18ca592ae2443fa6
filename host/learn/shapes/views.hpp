// A view is one vector for each shape: its bag, or one of the alternatives that the metric may
// weigh beside it.
#pragma once

#include "core/key_table.hpp"
#include "core/run.hpp"
#include "learn/shapes/shape.hpp"

namespace taskdict {

/// x = P(y − ȳ) / ‖P(y − ȳ)‖, for a descriptor y.
struct Whitening {
  Matrix<float> mean;        ///< 1 × q
  Matrix<float> projection;  ///< P: at most 48 × q. With no rows there is no whitening.

  Matrix<float> operator()(ConstView descriptors) const;
};

/// By PCA of the descriptors of the shapes that have any, on all ranks.
Whitening fit_whitening(DescriptorSets shapes, Index dimension, Index components,
                        Communicator& ranks);

/// The upper triangle of (Σ p·xxᵀ)^¼, weighted so that its L2 norm is the matrix's. Like the root
/// of a histogram, it keeps a few common descriptors from drowning the rest.
std::vector<float> second_moments(const DescriptorSet& shape, const Whitening& whitening);

enum class ViewKind { bag, vector, spectral, points, x_up, y_up, z_up, size };

const Names<ViewKind>& view_names();

struct ShapeView {
  ViewKind kind = ViewKind::bag;
  Index first = 0;  ///< Of a ready vector's entries, this view takes `width` from here on.
  Index width = 0;
  Whitening whitening = {};  ///< For second moments.
};

/// A row for each shape, which is zeros if it lacks what the view needs. `bags` serve the kind
/// `bag`.
Matrix<float> view_rows(const ShapeView& view, DescribedShapes shapes, ConstView bags);

}  // namespace taskdict
