#include "baselines/shape_signatures.hpp"

namespace taskdict {

Matrix<double> shape_dna(DescribedShapes shapes, Index count, Communicator& ranks) {
  // Each component of a surface has an eigenvalue of exactly 0.
  std::vector<std::span<const double>> spectra;
  Index most = 1;
  for (const DescribedShape* shape : shapes) {
    const std::vector<double>& values = shape->eigenvalues;
    spectra.emplace_back(std::ranges::upper_bound(values, 0.0), values.end());
    most = std::max(most, std::ssize(spectra.back()));
  }
  Matrix<double> vectors(std::ssize(shapes), std::min(count, ranks.most(most)));
  for (Index i = 0; i < vectors.rows(); ++i) {
    for (Index k = 0; k < vectors.cols() && !spectra[i].empty(); ++k) {
      const Index known = std::min(k, std::ssize(spectra[i]) - 1);
      vectors(i, k) = spectra[i][known] / (known + 1.0);
    }
  }
  return vectors;
}

Matrix<double> mean_descriptors(DescribedShapes shapes) {
  Matrix<double> means(std::ssize(shapes), shapes.front()->shape.descriptors.cols());
  parallel_for(means.rows(), [&](Index i) {
    const auto& [descriptors, weights] = shapes[i]->shape;
    for (Index vertex = 0; vertex < descriptors.rows(); ++vertex) {
      for (Index j = 0; j < means.cols(); ++j) {
        means(i, j) += double{weights[vertex]} * descriptors(vertex, j);
      }
    }
  });
  return means;
}

Matrix<double> distance_histograms(DescribedShapes shapes, Communicator& ranks) {
  Index bins = 0;
  for (const DescribedShape* shape : shapes) bins = std::max(bins, std::ssize(shape->distances));
  Matrix<double> rows(std::ssize(shapes), ranks.most(bins));
  for (Index i = 0; i < rows.rows(); ++i)
    std::ranges::copy(shapes[i]->distances, rows.row(i).begin());
  return rows;
}

}  // namespace taskdict
