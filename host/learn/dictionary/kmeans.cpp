#include "learn/dictionary/kmeans.hpp"

#include <cmath>

#include "learn/dictionary/fitting.hpp"

namespace taskdict {

Clusters k_means(Backend& backend, const Matrix<float>& samples, Matrix<float> centres,
                 Index iterations, Random random, Monitor& progress, Checkpoint& checkpoint,
                 Communicator& ranks) {
  Fitting fitting(backend, samples, centres.rows(), ranks);
  fitting.iterate("k-means", iterations, centres, random, progress, checkpoint, [&](Index) {
    fitting.assign(centres);
    const Matrix<float> counts = fitting.codes_by_codes();
    const Matrix<float> sums = fitting.codes_by_samples();
    std::vector<Index> empty;
    for (Index k = 0; k < centres.rows(); ++k) {
      if (counts(k, k) == 0) {
        empty.push_back(k);
        continue;
      }
      for (Index j = 0; j < centres.cols(); ++j) centres(k, j) = sums(k, j) / counts(k, k);
    }
    fitting.reseed(empty, centres, random);
  });

  fitting.assign(centres);
  return {std::move(centres), std::sqrt(fitting.mean_squared_error())};
}

}  // namespace taskdict
