// Chooses the metric's views, their weights and its ridge, by cross-validation on the training
// shapes.
#pragma once

#include "core/random.hpp"
#include "learn/shapes/metric.hpp"

namespace taskdict {

/// Deals some of the shapes to four folds. Each fold's metric is fitted to the other three, and
/// places its own shapes by their likeness to each class. Those places are comparable between
/// folds, so all the shapes then query each other, and none has been seen by the metric that placed
/// it.
class MetricValidation {
 public:
  static constexpr Index folds = 4;

  /// A mesh and its copies are one family, and share a fold.
  MetricValidation(std::span<const int> labels, std::span<const int> families, Random random);

  /// False if there are not two classes with two families each.
  bool is_possible() const { return !rows_.empty(); }
  /// Of all the shapes, those that may train for this fold.
  std::vector<Index> training(Index fold) const;

  /// Offers a view: a row for each shape, or for each fold such rows from a model of its
  /// `training`.
  void add(std::span<const Matrix<float>> rows);

  /// mAP of these weights, at their best ridge.
  double score(const std::vector<double>& weights) const;

  /// Begins with the first of the `starts` unless another is clearly better. Then each of the
  /// `additions`, which are lists of views that exclude each other, joins if that clearly helps.
  /// Nothing, if the `unsupervised` vectors are clearly better by their `distance`, with no metric.
  std::optional<MetricChoice> choose(std::span<const std::vector<double>> starts,
                                     std::span<const std::vector<Index>> additions,
                                     ConstView unsupervised, Metric distance) const;

 private:
  struct Outcome {
    MetricChoice choice;
    std::vector<double> precisions;  // The average precision of each family that is a query.
  };

  Outcome at_best_ridge(const std::vector<double>& weights) const;
  Matrix<double> places(const std::vector<double>& weights, double ridge, bool draws_in) const;
  void place_fold(Index fold, Index part, Index parts, const Matrix<double>& gram, double ridge,
                  Index width, bool draws_in, Matrix<double>& places) const;
  Outcome judge(MetricChoice choice, const Matrix<double>& vectors,
                Metric distance = Metric::l2) const;

  std::vector<Index> rows_;  // The shapes that take part. The next three have an entry for each.
  std::vector<int> labels_;
  std::vector<int> families_;
  std::vector<Index> folds_;
  std::vector<std::vector<Matrix<double>>> grams_;  // By view: one, or one for each fold.
  std::vector<Index> widths_;
};

}  // namespace taskdict
