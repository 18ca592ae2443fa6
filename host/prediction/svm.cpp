// Half the objective is ½‖W‖² + C Σ hinge, with C = γ / 2. In its dual, each sample shares out C
// among the classes as amounts α ≥ 0, of which only those of its rivals c ≠ yᵢ are stored:
//   W = Σᵢ zᵢ (C e_{yᵢ} − αᵢ)ᵀ,  and the dual objective is  Σᵢ Σ_{c ≠ yᵢ} αᵢc − ½‖W‖².
// A step finds the best αᵢ with all the others fixed.
#include "prediction/svm.hpp"

#include <numeric>

#include "core/parallel.hpp"
#include "core/vectors.hpp"
#include "prediction/simplex.hpp"

namespace taskdict {
namespace {

constexpr Index samples_a_task = 256;

using Duals = std::vector<ClassAmount>;

double total_amount(const Duals& duals) {
  double total = 0;
  for (const ClassAmount dual : duals) total += dual.amount;
  return total;
}

// With zeros where it grows.
Matrix<float> with_columns(const Matrix<float>& matrix, Index columns) {
  Matrix<float> result(matrix.rows(), columns);
  for (Index k = 0; k < matrix.rows(); ++k) {
    std::copy_n(matrix.row(k).begin(), std::min(columns, matrix.cols()), result.row(k).begin());
  }
  return result;
}

Index padded_classes(Index classes) {
  return block_count(classes, class_lanes) * class_lanes;
}

// 1 + w_c · z − w_y · z for the rivals, and 0 for the sample's own class. The largest is the hinge.
std::span<float> violations_of(SparseRow& row, const Matrix<float>& weights, Index classes,
                               int label) {
  const std::span<float> scores = row.scores(weights).first(classes);
  const float shift = 1 - scores[label];
  for (float& score : scores) score += shift;
  scores[label] = 0;
  return scores;
}

template <class Features>
double sum_hinges(const Features& features, std::span<const int> labels,
                  const Matrix<float>& weights, Index classes) {
  std::vector<double> hinges(features.rows());
  parallel_blocks(features.rows(), samples_a_task, [&](Index first, Index count) {
    SparseRow row;
    for (Index i = first; i < first + count; ++i) {
      row.load(features, i);
      hinges[i] = std::ranges::max(violations_of(row, weights, classes, labels[i]));
    }
  });
  return std::accumulate(hinges.begin(), hinges.end(), 0.0);
}

template <class Features>
class DualDescent {
 public:
  DualDescent(const Features& features, std::span<const int> labels, Index classes, double gamma,
              std::span<Duals> duals)
      : features_(features),
        labels_(labels),
        classes_(classes),
        budget_(gamma / 2),
        duals_(duals),
        weights_(features.cols(), padded_classes(classes)),
        wanted_(classes),
        before_(classes) {}

  Matrix<float> run(const SvmOptions& options, Random random) {
    resume();
    std::vector<Index> order(features_.rows());
    std::iota(order.begin(), order.end(), 0);
    for (Index epoch = 1; epoch < options.epochs; ++epoch) {
      random.shuffle(order);
      double hinges = 0;
      for (const Index i : order) hinges += step(i);
      // The hinges met on the way belong to changing weights, so they only say when to check.
      if (is_within(options.tolerance, hinges) &&
          is_within(options.tolerance, sum_hinges(features_, labels_, weights_, classes_))) {
        return with_columns(weights_, classes_);
      }
    }
    random.shuffle(order);
    return with_columns(options.epochs > 0 ? mean_over_epoch(order) : weights_, classes_);
  }

 private:
  // Short of the optimum, W leans towards the last few samples. Its mean has a far lower objective.
  Matrix<float> mean_over_epoch(std::span<const Index> order) {
    const Index snapshots = std::min<Index>(64, std::ssize(order));
    Matrix<float> mean(weights_.rows(), weights_.cols());
    for (Index taken = 1, next = 0; taken <= snapshots; ++taken) {
      while (next < taken * std::ssize(order) / snapshots) step(order[next++]);
      for (Index j = 0; j < mean.size(); ++j) mean.data()[j] += weights_.data()[j] / snapshots;
    }
    return mean;
  }

  double total_of_duals() const {
    double total = 0;
    for (const Duals& duals : duals_) total += total_amount(duals);
    return total;
  }

  bool is_within(double tolerance, double hinges) const {
    const double half_norm = squared_norm(weights_.values()) / 2;
    const double primal = half_norm + budget_ * hinges;
    return primal - (total_of_duals() - half_norm) <= tolerance * primal;
  }

  // Builds W from the last duals, cut down to this budget. Under new features they may be worse
  // than none, so they are then shrunk by the factor that is best for the dual objective.
  void resume() {
    for (Index i = 0; i < features_.rows(); ++i) {
      if (duals_[i].empty()) continue;
      const double cut = std::min(1.0, budget_ / total_amount(duals_[i]));
      changes_.clear();
      for (ClassAmount& dual : duals_[i]) {
        dual.amount = static_cast<float>(cut * dual.amount);
        changes_.push_back({dual.label, -dual.amount});
      }
      row_.load(features_, i);
      apply_changes(labels_[i]);
    }
    const double norm = squared_norm(weights_.values());
    if (norm <= total_of_duals()) return;
    const auto factor = static_cast<float>(total_of_duals() / norm);
    for (float& weight : weights_.values()) weight *= factor;
    for (Duals& duals : duals_) {
      for (ClassAmount& dual : duals) dual.amount *= factor;
    }
  }

  // The sample's own class gains what its rivals lose.
  void apply_changes(int label) {
    if (changes_.empty()) return;
    changes_.push_back({label, static_cast<float>(-total_amount(changes_))});
    row_.add_to(weights_, changes_);
  }

  // Projects αᵢ + violations / ‖zᵢ‖² onto the simplex of sum C. Returns the hinge before the step.
  double step(Index i) {
    const int label = labels_[i];
    Duals& duals = duals_[i];
    row_.load(features_, i);
    const std::span<const float> violations = violations_of(row_, weights_, classes_, label);
    const double hinge = std::ranges::max(violations);
    if (hinge == 0 && duals.empty()) return 0;
    if (row_.squared_norm() == 0) {
      // It moves no weight, so all on any one rival is best.
      duals = {{static_cast<int>((label + 1) % classes_), static_cast<float>(budget_)}};
      return hinge;
    }

    const double rate = 1 / row_.squared_norm();
    std::ranges::fill(before_, 0.0F);
    for (const ClassAmount dual : duals) before_[dual.label] = dual.amount;
    for (Index c = 0; c < classes_; ++c) wanted_[c] = before_[c] + rate * violations[c];
    wanted_[label] = budget_ - total_amount(duals);
    // Any set of classes bounds the threshold from below, and the last support does so closely.
    double sum = wanted_[label];
    for (const ClassAmount dual : duals) sum += wanted_[dual.label];
    const double threshold =
        simplex_threshold(wanted_, budget_, (sum - budget_) / (std::ssize(duals) + 1));

    duals.clear();
    changes_.clear();
    for (int c = 0; c < classes_; ++c) {
      if (c == label) continue;
      const auto amount = static_cast<float>(std::max(0.0, wanted_[c] - threshold));
      if (amount > 0) duals.push_back({c, amount});
      if (amount != before_[c]) changes_.push_back({c, before_[c] - amount});
    }
    apply_changes(label);
    return hinge;
  }

  const Features& features_;
  std::span<const int> labels_;
  Index classes_;
  double budget_;  // C
  std::span<Duals> duals_;
  Matrix<float> weights_;

  SparseRow row_;
  std::vector<double> wanted_;
  std::vector<float> before_;
  std::vector<ClassAmount> changes_;
};

}  // namespace

Svm::Svm(std::vector<int> labels, Index classes)
    : labels_(std::move(labels)), classes_(classes), duals_(labels_.size()) {}

Matrix<float> Svm::fit(const Bits& codes, const SvmOptions& options, Random random) {
  return DualDescent(codes, labels_, classes_, options.gamma, duals_).run(options, random);
}

Matrix<float> Svm::fit(const Matrix<float>& features, const SvmOptions& options, Random random) {
  return DualDescent(features, labels_, classes_, options.gamma, duals_).run(options, random);
}

double total_hinge(const Bits& codes, std::span<const int> labels,
                   const Matrix<float>& classifier) {
  const Index classes = classifier.cols();
  return sum_hinges(codes, labels, with_columns(classifier, padded_classes(classes)), classes);
}

}  // namespace taskdict
