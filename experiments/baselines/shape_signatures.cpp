#include "baselines/shape_signatures.hpp"

namespace taskdict {

Matrix<double> shape_dna(LoadedShapes shapes, Index count) {
  // Each component of a surface has an eigenvalue of exactly 0.
  std::vector<std::span<const double>> spectra;
  for (const ShapeLoader::Loaded* shape : shapes) {
    const std::vector<double>& values = shape->eigenvalues;
    spectra.emplace_back(std::ranges::upper_bound(values, 0.0), values.end());
    count = std::min(count, std::ssize(spectra.back()));
  }
  if (count == 0)
    throw input_error("shapedna: a mesh has no eigenvalue above 0; raise mesh.eigenpairs");
  Matrix<double> vectors(std::ssize(shapes), count);
  for (Index i = 0; i < vectors.rows(); ++i) {
    for (Index k = 0; k < count; ++k) vectors(i, k) = spectra[i][k] / (k + 1.0);
  }
  return vectors;
}

Matrix<double> mean_descriptors(LoadedShapes shapes) {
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

}  // namespace taskdict
