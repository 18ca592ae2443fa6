// What Feng et al. compare with. docs/experiments.md describes each.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "baselines/hashing.hpp"
#include "baselines/real_features.hpp"
#include "learn/predict/predictor.hpp"

namespace taskdict {

/// The learner's classifiers, on bits that have no dictionary: each is an axis of its own.
Predictor fit_code_predictor(const Bits& codes, const TargetSet& targets,
                             const PredictorOptions& options, Random random);

struct LabelledSamples {
  Matrix<float> samples;  ///< Samples × dimensions.
  TargetSet targets;
};

/// Fits the baselines to one training set, and keeps the work that they share. A setting that a
/// method leaves open is chosen on the validation samples or, if there are none, by fitting to
/// three quarters of the training samples and scoring on the rest.
class Baselines {
 public:
  /// The training samples are centred, and their targets are classes or label sets. Both sets have
  /// the same names.
  Baselines(LabelledSamples training, LabelledSamples validation);

  const LabelledSamples& training() const { return training_; }

  RealClassifier svm();

  Hash lsh(Index bits, Random random) const;
  Hash sklsh(Index bits, Random random);
  Hash spectral_hashing(Index bits);
  Hash itq(Index bits, Random random);
  Hash cca_itq(Index bits, Random random);
  Hash designed(Index bits, Random random);
  Hash classemes();
  Hash dbc(Index bits, Random random);
  /// A bit for each column of `table`, which has a row for each name: whether a linear predictor
  /// of that attribute is above its mean.
  Hash class_attributes(ConstView table);

 private:
  /// How well a setting does when fitted to the training samples of the first argument.
  using SettingScore = std::function<double(Baselines&, double)>;

  double choose(std::span<const double> settings, const SettingScore& score);
  /// Accuracy by the nearest mean code of a class; for label sets, the mAP of Hamming ranking.
  double validation_score(const Hash& hash) const;
  Baselines& inner_split();
  const LeastSquares& least_squares();
  Hash predict_attributes(ConstView table, double ridge);
  Hash with_left_out_codes(ConstView table, double ridge);

  LabelledSamples training_;
  LabelledSamples validation_;
  Matrix<float> labels_;  // Y: a centred column of 0 and 1 for each name.
  std::optional<LeastSquares> least_squares_;
  std::unique_ptr<Baselines> inner_split_;
};

}  // namespace taskdict
