// The model of `task = "classifier"`. With the code z of a sample's signal and its centred features
// f, the outputs are Wᵀz + Vᵀf + b.
#pragma once

#include "io/dataset/feature_schema.hpp"
#include "io/store/stored_model.hpp"
#include "learn/classifier/options.hpp"
#include "learn/classifier/signals.hpp"
#include "learn/dictionary/sparse_coding.hpp"

namespace taskdict {

struct ClassifierModel {
  ClassifierOptions options;
  FeatureSchema schema;
  Centring centring;
  TargetKind kind = TargetKind::classes;
  Words names;                      ///< Of the labels, which are the outputs. A score has none.
  Matrix<float> dictionary = {};    ///< v × the entries of a signal. A linear model has no atoms.
  Matrix<float> code_weights = {};  ///< W, v × outputs
  Matrix<float> linear_head = {};   ///< V above b, (q + 1) × outputs
  std::string label_type = {};      ///< What the labels were before they became text.

  Index dimension() const { return centring.mean.cols(); }
  Matrix<float> signals(ConstView features) const {
    return signals_of(features, centring, options.image);
  }
};

StoredModel to_stored(const ClassifierModel& model);
/// Throws InputError, which starts with `name`, for a model of another task.
ClassifierModel to_classifier_model(const StoredModel& stored, const std::string& name);

/// Throws InputError unless `options.image` is empty, or the shape of rows of so many features.
void check_image(const ClassifierOptions& options, Index features);

/// outputs += codes · weights
void add_code_outputs(const CsrMatrix& codes, ConstView weights, Matrix<float>& outputs);

/// Empty for a model with no atoms.
std::optional<HostCoder> coder_of(const ClassifierModel& model, Backend& backend);

/// What a model makes of some samples.
class Predictions {
 public:
  /// The model must outlive this.
  Predictions(const ClassifierModel& model, std::optional<HostCoder>& coder, ConstView features);

  Index size() const { return outputs_.rows(); }
  const CsrMatrix& codes() const { return codes_; }
  const Matrix<float>& outputs() const { return outputs_; }
  /// The likeliest class, the labels that are more likely than not, or the score.
  TargetSet answers() const;
  /// Samples × labels.
  Matrix<float> probabilities() const;
  int largest_output(Index sample) const;

  struct Share {
    Index atom;  ///< Or the number of atoms, for the linear part Vᵀf + b.
    float share;
  };
  /// The terms of an output, or for a class of its lead over the likeliest other class, over the
  /// sum of their magnitudes. The largest come first, and those that speak against it are negative.
  /// A score's terms leave out b, which is the same for all samples.
  std::vector<Share> shares(Index sample, int output) const;

 private:
  const ClassifierModel& model_;
  CsrMatrix codes_;
  Matrix<float> linear_;
  Matrix<float> outputs_;
};

/// Gives `take` the predictions for the rows, a block at a time. They conform to the model's
/// schema.
void predict_blocks(const ClassifierModel& model, const OpenMatrix& features, const Run& run,
                    const std::function<void(const Predictions&)>& take);

}  // namespace taskdict
