#include "baselines/real_features.hpp"
#include "core/error.hpp"
#include "learn/predict/nearest.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

void add_biases(Matrix<float>& outputs, const std::vector<double>& biases) {
  for (Index i = 0; i < outputs.rows(); ++i) {
    for (Index c = 0; c < outputs.cols(); ++c) outputs(i, c) += static_cast<float>(biases[c]);
  }
}

}  // namespace

LeastSquares::LeastSquares(const Matrix<float>& samples)
    : components_(principal_components(samples, samples.cols())) {
  // Samples that are all equal get one coordinate, which is 0.
  if (components_.variances.empty()) components_ = {{1}, {1, samples.cols()}};
  coordinates_ = product_of(samples, components_.directions, {.b = Transpose::yes});
}

double LeastSquares::penalty(double ridge) const {
  const std::vector<double>& variances = components_.variances;
  const double total = std::accumulate(variances.begin(), variances.end(), 0.0);
  return ridge * total * coordinates_.rows() / coordinates_.cols();
}

Matrix<float> LeastSquares::weights(ConstView targets, double ridge) const {
  const double rho = penalty(ridge);
  Matrix<float> result = product_of(coordinates_, targets, {.a = Transpose::yes});
  for (Index j = 0; j < result.rows(); ++j) {
    const double scatter = components_.variances[j] * coordinates_.rows();
    for (float& entry : result.row(j)) entry = static_cast<float>(entry / (scatter + rho));
  }
  return result;
}

// (ŷ − hy) / (1 − h), with the leverage h = uᵀ(UᵀU + ρI)⁻¹u.
Matrix<float> LeastSquares::left_out(ConstView targets, double ridge) const {
  const double rho = penalty(ridge);
  Matrix<float> outputs = product_of(coordinates_, weights(targets, ridge));
  for (Index i = 0; i < outputs.rows(); ++i) {
    double leverage = 0;
    for (Index j = 0; j < coordinates_.cols(); ++j) {
      const double u = coordinates_(i, j);
      leverage += u * u / (components_.variances[j] * outputs.rows() + rho);
    }
    for (Index c = 0; c < outputs.cols(); ++c) {
      outputs(i, c) =
          static_cast<float>((outputs(i, c) - leverage * targets(i, c)) / (1 - leverage));
    }
  }
  return outputs;
}

Matrix<float> LeastSquares::directions(ConstView weights) const {
  return product_of(weights, components_.directions, {.a = Transpose::yes});
}

// The loss at any outputs is at most their squared distance from a target: the present output where
// it has its margin, and otherwise y. So each step is a ridge regression, here with momentum.
RealClassifier fit_real_svm(const LeastSquares& samples, const TargetSet& targets, double ridge,
                            double tolerance) {
  constexpr Index most_steps = 500;
  const Matrix<float> labels = targets.matrix();
  Matrix<float> outputs(labels.rows(), labels.cols());
  Matrix<float> earlier = outputs;
  Matrix<float> weights;
  std::vector<double> biases;
  for (Index step = 0; step < most_steps; ++step) {
    const float momentum = static_cast<float>(step) / static_cast<float>(step + 3);
    Matrix<float> wanted = outputs;
    for (Index e = 0; e < wanted.size(); ++e) {
      const float ahead = outputs.data()[e] + momentum * (outputs.data()[e] - earlier.data()[e]);
      wanted.data()[e] = labels.data()[e] > 0 ? std::max(ahead, 1.0F) : std::min(ahead, -1.0F);
    }
    biases = column_means(wanted);
    subtract_from_rows(wanted, biases);
    weights = samples.weights(wanted, ridge);
    earlier = std::exchange(outputs, product_of(samples.coordinates(), weights));
    add_biases(outputs, biases);
    const double change = squared_distance(outputs.values(), earlier.values());
    if (change <= tolerance * tolerance * outputs.size()) break;
  }
  return {targets.kind, targets.names, samples.directions(weights), biases};
}

RealClassifier fit_real_clusters(const Matrix<float>& samples, Index clusters, Random random) {
  RealClassifier classifier{
      TargetKind::classes, {}, cluster_centres(samples, clusters, random), {}};
  for (Index c = 0; c < clusters; ++c) {
    classifier.names.push_back(fmt::format("cluster{}", c));
    classifier.biases.push_back(-squared_norm(classifier.directions.row(c)) / 2);
  }
  return classifier;
}

TargetSet classify(const RealClassifier& classifier, ConstView samples) {
  Matrix<float> outputs = product_of(samples, classifier.directions, {.b = Transpose::yes});
  add_biases(outputs, classifier.biases);
  TargetSet answers{classifier.kind, classifier.names, {}, {}};
  for (Index i = 0; i < outputs.rows(); ++i) {
    std::vector<int>& labels = answers.labels.emplace_back();
    for (int c = 0; classifier.kind == TargetKind::label_sets && c < outputs.cols(); ++c) {
      if (outputs(i, c) > 0) labels.push_back(c);
    }
    if (labels.empty()) labels.push_back(largest_output(outputs.row(i)));
  }
  return answers;
}

}  // namespace taskdict
