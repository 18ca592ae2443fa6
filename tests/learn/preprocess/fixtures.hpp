#pragma once

#include <numeric>

#include "backend/cpu/cpu_backend.hpp"
#include "learn/preprocess/preprocessor.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"
#include "support/support.hpp"

namespace taskdict {

inline Backend& cpu_backend() {
  static const std::unique_ptr<Backend> backend = make_cpu_backend();
  return *backend;
}

inline FittedPreprocessor fit(Matrix<float> features, const PreprocessOptions& options,
                              const TargetSet& targets = {}) {
  return fit_preprocessor(std::move(features), targets, options, Random(1), {cpu_backend()});
}

/// Sample i has class i mod `classes`.
inline TargetSet classes_in_turn(Index samples, int classes) {
  TargetSet targets{TargetKind::classes, std::vector<std::string>(classes), {}, {}};
  for (int i = 0; i < samples; ++i) targets.labels.push_back({i % classes});
  return targets;
}

inline TargetSet scores_of(std::vector<float> scores) {
  return {TargetKind::scores, {}, {}, std::move(scores)};
}

/// Column j has the deviation `decay`ʲ.
inline Matrix<float> decaying_columns(Index rows, Index cols, double decay, Random random) {
  Matrix<float> samples = random_matrix(rows, cols, random);
  for (Index i = 0; i < rows; ++i) {
    for (Index j = 0; j < cols; ++j) samples(i, j) *= static_cast<float>(std::pow(decay, j));
  }
  return samples;
}

/// The mean square of the columns from `first` to before `last`, summed.
inline double energy(const Matrix<float>& samples, Index first, Index last) {
  double sum = 0;
  for (Index i = 0; i < samples.rows(); ++i) {
    sum += squared_norm(samples.row(i).subspan(first, last - first));
  }
  return sum / static_cast<double>(samples.rows());
}

inline bool is_standard(const Matrix<float>& samples) {
  return squared_norm(column_means(samples)) < 1e-9 &&
         std::abs(energy(samples, 0, samples.cols()) - 1) < 1e-4;
}

/// The share of samples whose largest output is their class's.
inline double accuracy(const Matrix<float>& outputs, const TargetSet& targets) {
  double right = 0;
  for (Index i = 0; i < outputs.rows(); ++i) {
    const auto row = outputs.row(i).first(targets.names.size());
    if (std::ranges::max_element(row) - row.begin() == targets.labels[i][0]) ++right;
  }
  return right / static_cast<double>(outputs.rows());
}

}  // namespace taskdict
