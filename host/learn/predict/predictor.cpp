#include "learn/predict/predictor.hpp"

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "learn/predict/linear_models.hpp"
#include "learn/predict/nearest.hpp"

namespace taskdict {
namespace {

Predictor predictor_of(TargetKind kind, std::vector<std::string> names, const LinearMap& map) {
  return {kind, std::move(names), map.weights.cast<float>(), map.biases.cast<float>()};
}

Predictor cluster_predictor(const CodedSamples& coded, Index clusters, Random random) {
  std::vector<std::string> names(clusters);
  for (Index c = 0; c < clusters; ++c) names[c] = fmt::format("cluster{}", c);
  return predictor_of(TargetKind::classes, std::move(names),
                      fit_clusters({coded.codes, coded.atoms}, coded.codes, clusters, random));
}

LinearMap supervised_map(const CodedSamples& coded, const TargetSet& targets,
                         const PredictorOptions& options, Random random) {
  const PredictorKind kind =
      targets.kind == TargetKind::classes ? options.kind : PredictorKind::ridge;
  if (kind == PredictorKind::means) {
    if (coded.samples.cols() > 0) return fit_class_means(coded, targets);
    return fit_discriminant({coded.codes, coded.atoms}, coded.codes, targets, coded.real_codes);
  }
  const auto fit = kind == PredictorKind::svm ? fit_margin : fit_ridge;
  return fit({coded.codes, coded.atoms}, coded.codes, targets, options.regularisation, random);
}

// Each row on its own, so that a sample's answer does not depend on which others come with it.
std::vector<float> outputs_of(const Predictor& predictor, const Bits& codes, Index i) {
  std::vector<float> outputs(predictor.biases.values().begin(), predictor.biases.values().end());
  codes.for_each_one(i, [&](Index k) {
    std::ranges::transform(outputs, predictor.weights.row(k), outputs.begin(), std::plus());
  });
  return outputs;
}

std::vector<int> labels_from(std::span<const float> outputs, TargetKind kind) {
  std::vector<int> labels;
  for (int c = 0; kind == TargetKind::label_sets && c < std::ssize(outputs); ++c) {
    if (outputs[c] > 0.5F) labels.push_back(c);
  }
  if (labels.empty() && !outputs.empty()) labels.push_back(largest_output(outputs));
  return labels;
}

}  // namespace

Predictor fit_predictor(const CodedSamples& coded, const TargetSet& targets,
                        const PredictorOptions& options, Random random) {
  if (options.clusters > 0) return cluster_predictor(coded, options.clusters, random);
  if (targets.kind == TargetKind::none)
    return {TargetKind::none, {}, {coded.codes.cols(), 0}, {1, 0}};
  return predictor_of(targets.kind, targets.names, supervised_map(coded, targets, options, random));
}

TargetSet predict(const Predictor& predictor, const Bits& codes) {
  TargetSet answers{predictor.kind, predictor.names, {}, {}};
  if (predictor.kind == TargetKind::scores) {
    answers.scores.resize(codes.rows());
    parallel_for(codes.rows(),
                 [&](Index i) { answers.scores[i] = outputs_of(predictor, codes, i)[0]; });
  } else if (predictor.kind != TargetKind::none) {
    answers.labels.resize(codes.rows());
    parallel_for(codes.rows(), [&](Index i) {
      answers.labels[i] = labels_from(outputs_of(predictor, codes, i), predictor.kind);
    });
  }
  return answers;
}

Matrix<float> predictor_outputs(const Predictor& predictor, const Bits& codes) {
  Matrix<float> outputs(codes.rows(), predictor.biases.cols());
  parallel_for(codes.rows(), [&](Index i) {
    std::ranges::copy(outputs_of(predictor, codes, i), outputs.row(i).begin());
  });
  return outputs;
}

}  // namespace taskdict
