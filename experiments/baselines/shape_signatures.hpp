// The shape baselines that learn nothing. Each gives a row for each shape.
#pragma once

#include "pipeline/shapes/loading.hpp"

namespace taskdict {

/// ShapeDNA (Reuter et al. 2006): the first `count` eigenvalues above 0, or as many as any shape
/// has. By Weyl's law the k-th grows as k, so each is divided by k to give all an equal say. A
/// shape with fewer goes on by that law, and one with none has zeros.
Matrix<double> shape_dna(DescribedShapes shapes, Index count, Communicator& ranks = alone());

/// The area-weighted mean of each shape's descriptors.
Matrix<double> mean_descriptors(DescribedShapes shapes);

/// D2 (Osada et al. 2002): the histogram of distances between points on each shape.
Matrix<double> distance_histograms(DescribedShapes shapes, Communicator& ranks = alone());

}  // namespace taskdict
