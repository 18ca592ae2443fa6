// The linear map from binary codes to answers that a model ships. It is fitted after the
// dictionary, on codes that saw no labels, and is regularised through the reconstruction a₀ + Aᵀz.
#pragma once

#include "core/bits.hpp"
#include "core/communicator.hpp"
#include "core/random.hpp"
#include "core/targets.hpp"

namespace taskdict {

enum class PredictorKind {
  ridge,  ///< Ridge regression from the reconstruction to the targets.
  svm,    ///< The SVM on the reconstruction. Label sets and scores take `ridge`.
  means,  ///< The class whose mean sample is nearest to the reconstruction. Likewise.
};

struct PredictorOptions {
  PredictorKind kind = PredictorKind::ridge;
  /// The weight of the squared norm, in mean squared norms of the centred reconstructions;
  /// 0 chooses it by cross-validation on the training samples.
  double regularisation = 0;
  /// Above 0, the targets are not read: the classes are this many k-means clusters of the
  /// reconstructions, named "cluster0" and so on.
  Index clusters = 0;
};

/// outputs = biases + Wᵀz
struct Predictor {
  TargetKind kind = TargetKind::none;  ///< `none` predicts nothing, and has no columns.
  std::vector<std::string> names;
  Matrix<float> weights;   ///< K × outputs
  Matrix<float> biases;    ///< 1 × outputs
  double temperature = 0;  ///< T of `probabilities`; 0 if it has none.
};

/// The training samples as the dictionary sees them.
struct CodedSamples {
  const Matrix<float>& samples;  ///< N × D; with no columns, the reconstructions stand in for them.
  const Bits& codes;             ///< N × K
  const Matrix<float>& atoms;    ///< A: K × D
  const Matrix<float>& offset;   ///< a₀: 1 × D
  /// Whether the first columns of the samples are centred predictions, one for each class.
  bool predict_labels = false;
  /// Each has only its share of the `samples`, but all the codes and targets.
  Communicator& ranks = alone();
  /// N × K, or empty: the real coefficients that the codes round, up to a factor and an offset.
  /// Where there are no `samples`, they give better class means than the codes.
  ConstView real_codes = {};
};

/// Every name in `targets` has a sample.
Predictor fit_predictor(const CodedSamples& coded, const TargetSet& targets,
                        const PredictorOptions& options, Random random);

/// With the predictor's names: the class of the largest output; the labels whose output is above ½,
/// or else the one with the largest; or the score.
TargetSet predict(const Predictor& predictor, const Bits& codes);

/// The outputs: samples × names.
Matrix<float> predictor_outputs(const Predictor& predictor, const Bits& codes);

}  // namespace taskdict
