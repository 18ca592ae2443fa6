#include "learn/shapes/triplets.hpp"

namespace taskdict {
namespace {

Matrix<double> pairwise_distances(const Matrix<double>& bags, Metric metric) {
  Matrix<double> distances(bags.rows(), bags.rows());
  for (Index i = 0; i < bags.rows(); ++i) {
    for (Index j = 0; j < i; ++j) {
      distances(i, j) = distances(j, i) = distance(bags.row(i), bags.row(j), metric);
    }
  }
  return distances;
}

struct TripletTerm {
  double loss;
  bool violates;
};

TripletTerm evaluate(const Matrix<double>& distances, Triplet triplet, const LossOptions& options) {
  const double near = distances(triplet.anchor, triplet.positive);
  const double far = distances(triplet.anchor, triplet.negative);
  const double hinge = std::max(0.0, options.margin + near - far);
  return {options.alpha * near + (1 - options.alpha) * hinge, hinge > 0};
}

}  // namespace

Violations find_violations(const Matrix<double>& bags, std::span<const int> labels,
                           const LossOptions& options) {
  const Matrix<double> distances = pairwise_distances(bags, options.metric);
  Violations found;
  Index count = 0;
  for (int anchor = 0; anchor < bags.rows(); ++anchor) {
    for (int positive = 0; positive < bags.rows(); ++positive) {
      if (positive == anchor || labels[positive] != labels[anchor]) continue;
      for (int negative = 0; negative < bags.rows(); ++negative) {
        if (labels[negative] == labels[anchor]) continue;
        const TripletTerm term = evaluate(distances, {anchor, positive, negative}, options);
        if (term.violates) found.triplets.push_back({anchor, positive, negative});
        found.mean_loss += term.loss;
        ++count;
      }
    }
  }
  if (count > 0) {
    found.share = static_cast<double>(found.triplets.size()) / count;
    found.mean_loss /= count;
  }
  return found;
}

TripletLoss triplet_loss(const Matrix<double>& bags, std::span<const Triplet> triplets,
                         const LossOptions& options) {
  const Matrix<double> distances = pairwise_distances(bags, options.metric);
  TripletLoss loss{0, Matrix<double>(bags.rows(), bags.cols())};

  // There are far more triplets than pairs, so ∂ℓ/∂d is gathered for each pair first.
  Matrix<double> distance_slopes(bags.rows(), bags.rows());
  for (const Triplet& triplet : triplets) {
    const TripletTerm term = evaluate(distances, triplet, options);
    const double hinge_slope = term.violates ? 1 - options.alpha : 0;
    loss.value += term.loss / triplets.size();
    distance_slopes(triplet.anchor, triplet.positive) += options.alpha + hinge_slope;
    distance_slopes(triplet.anchor, triplet.negative) -= hinge_slope;
  }
  for (Index i = 0; i < bags.rows(); ++i) {
    for (Index other = 0; other < bags.rows(); ++other) {
      const double slope = distance_slopes(i, other) + distance_slopes(other, i);
      if (slope == 0) continue;
      add_distance_slopes(bags.row(i), bags.row(other), options.metric, slope / triplets.size(),
                          loss.bag_slopes.row(i));
    }
  }
  return loss;
}

void record_step(StepRecord record, std::vector<StepRecord>& history, Monitor& monitor) {
  history.push_back(record);
  monitor.advance(fmt::format("loss {:.4f}, {:.1f}% of triplets in the margin", record.loss,
                              100 * record.violating));
}

Snapshot snapshot_of(std::span<const StepRecord> history) {
  Matrix<double> records(std::ssize(history), 2);
  for (Index t = 0; t < records.rows(); ++t) {
    records(t, 0) = history[t].loss;
    records(t, 1) = history[t].violating;
  }
  return {{{"history", std::move(records)}}};
}

std::vector<StepRecord> saved_steps(const Snapshot& snapshot) {
  const Matrix<double>& records = snapshot.array<double>("history", -1, 2);
  std::vector<StepRecord> history(records.rows());
  for (Index t = 0; t < records.rows(); ++t) history[t] = {records(t, 0), records(t, 1)};
  return history;
}

}  // namespace taskdict
