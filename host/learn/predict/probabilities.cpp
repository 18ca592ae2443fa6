#include "learn/predict/probabilities.hpp"

#include "core/row_partition.hpp"
#include "learn/preprocess/selection.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

void to_probabilities(std::span<float> outputs, TargetKind kind, double temperature) {
  const auto sharpness = static_cast<float>(1 / temperature);
  if (kind == TargetKind::label_sets) {
    for (float& output : outputs)
      output = 1 / (1 + std::exp(std::min((0.5F - output) * sharpness, 80.0F)));
    return;
  }
  const float largest = std::ranges::max(outputs);
  double total = 0;
  for (float& output : outputs)
    total += output = std::exp(std::max((output - largest) * sharpness, -60.0F));
  for (float& output : outputs) output = static_cast<float>(output / total);
}

// Every fourth sample of each class, or of all samples if they have no one class. A name's first
// sample is never among them, so every name can be fitted.
std::vector<Index> calibration_rows(const TargetSet& targets, Index fold) {
  std::vector<Index> rows;
  std::vector<Index> seen(targets.names.size());
  for (Index i = 0; i < targets.size(); ++i) {
    const std::vector<int>& labels = targets.labels[i];
    const bool is_a_first =
        std::ranges::any_of(labels, [&](int label) { return seen[label] == 0; });
    const Index turn = targets.kind == TargetKind::classes ? seen[labels[0]] : i;
    if (!is_a_first && turn % 4 == (fold + 1) % 4) rows.push_back(i);
    for (const int label : labels) ++seen[label];
  }
  return rows;
}

}  // namespace

Matrix<float> probabilities(const Predictor& predictor, const Bits& codes) {
  Matrix<float> outputs = predictor_outputs(predictor, codes);
  parallel_for(outputs.rows(), [&](Index i) {
    to_probabilities(outputs.row(i), predictor.kind, predictor.temperature);
  });
  return outputs;
}

// For label sets, the loss is convex in 1 / T, with the slope Σ (p − y) · o. For classes, the
// answers' mean probability must be their accuracy: the likeliest T would be too high, since a few
// true classes have very low outputs. Bisection finds either zero. As in Platt's method, y is
// smoothed by one sample's worth, or T would be 0 where no answer is wrong.
double best_temperature(const Matrix<float>& outputs, const TargetSet& targets) {
  const bool are_sets = targets.kind == TargetKind::label_sets;
  const Matrix<float> wanted = targets.matrix();
  const double doubt = 1.0 / static_cast<double>(outputs.rows() + 2);
  const double chance = 1.0 / static_cast<double>(are_sets ? 2 : outputs.cols());
  const auto [least, most] = std::ranges::minmax(outputs.values());
  const double range = std::max(are_sets ? 1.0 : 1e-20, static_cast<double>(most) - least);
  double low = 1e-4 * range;
  double high = 1e2 * range;
  std::vector<double> slopes(outputs.rows());
  for (int step = 0; step < 12; ++step) {
    const double temperature = std::sqrt(low * high);
    parallel_for(outputs.rows(), [&](Index i) {
      std::vector<float> row(outputs.row(i).begin(), outputs.row(i).end());
      to_probabilities(row, targets.kind, temperature);
      const auto excess = [&](Index c) {
        return row[c] - std::lerp(double{wanted(i, c)}, chance, doubt);
      };
      slopes[i] = are_sets ? 0 : excess(std::ranges::max_element(row) - row.begin());
      for (Index c = 0; are_sets && c < outputs.cols(); ++c)
        slopes[i] += excess(c) * (outputs(i, c) - 0.5);
    });
    (std::accumulate(slopes.begin(), slopes.end(), 0.0) > 0 ? low : high) = temperature;
  }
  return std::sqrt(low * high);
}

double fit_temperature(const Predictor& predictor, const Bits& codes, const TargetSet& targets,
                       Random random) {
  constexpr Index most_samples = 4096;
  const std::vector<Index> rows = draw_subset(codes.rows(), most_samples, random);
  return best_temperature(predictor_outputs(predictor, codes.select_rows(rows)),
                          targets.select(rows));
}

double fit_temperature(const Predictor& predictor, const CodedSamples& coded,
                       const TargetSet& targets, const PredictorOptions& options, Random random) {
  constexpr Index enough_samples_a_bit = 50;
  if (options.clusters > 0 || targets.labels.empty() || targets.names.empty()) return 0;
  if (coded.codes.rows() >= enough_samples_a_bit * coded.codes.cols() ||
      calibration_rows(targets, 0).empty())
    return fit_temperature(predictor, coded.codes, targets, random);

  // The SVM is too slow for more than one fold, and many samples need no more.
  const Index folds = options.kind == PredictorKind::svm || coded.codes.rows() > 1000 ? 1 : 4;
  const bool reads_samples = coded.samples.cols() > 0 && options.kind == PredictorKind::means;
  const RowPartition share(coded.samples.rows(), coded.ranks);
  std::vector<Index> judged;
  Matrix<float> outputs(0, predictor.biases.cols());
  for (Index fold = 0; fold < folds; ++fold) {
    const std::vector<Index> held = calibration_rows(targets, fold);
    std::vector<Index> kept = numbers_between(0, coded.codes.rows());
    std::erase_if(kept, [&](Index i) { return std::ranges::binary_search(held, i); });
    const Matrix<float> samples =
        reads_samples ? coded.samples.select_rows(share.places_of(kept)) : Matrix<float>();
    const Matrix<float> real_codes =
        coded.real_codes.rows > 0 ? select_rows(coded.real_codes, kept) : Matrix<float>();
    const Predictor partial =
        fit_predictor({samples, coded.codes.select_rows(kept), coded.atoms, coded.offset,
                       coded.predict_labels, coded.ranks, real_codes},
                      targets.select(kept), options, random);
    outputs = stacked(outputs, predictor_outputs(partial, coded.codes.select_rows(held)));
    judged.insert(judged.end(), held.begin(), held.end());
  }
  return best_temperature(outputs, targets.select(judged));
}

}  // namespace taskdict
