// Half the objective is ½‖W‖² + C Σ hinge, with C = γ / 2. In its dual, each sample shares out C
// among the classes as amounts α ≥ 0, of which only those of its rivals c ≠ yᵢ are stored:
//   W = Σᵢ zᵢ (C e_{yᵢ} − αᵢ)ᵀ,  and the dual objective is  Σᵢ Σ_{c ≠ yᵢ} αᵢc − ½‖W‖².
// A step finds the best αᵢ with all the others fixed. W is read and updated once for a batch of
// steps, by products that threads share, and the steps in it see each other through its Gram
// matrix.
#include "learn/predict/svm.hpp"

#include <numeric>
#include <vector>

#include "core/parallel.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {
namespace {

// The steps that a batch of samples has taken since the SVM's weights were last updated. Sample j
// adds zⱼΔⱼᵀ to W, and so (zᵢ · zⱼ)Δⱼ to the scores of each later sample i.
class PendingChanges {
 public:
  PendingChanges(Index samples, Index classes) : changes_(samples, classes) {}

  /// Δ, with a row for each sample of the batch.
  const Matrix<float>& matrix() const { return changes_; }
  bool empty() const { return few_.empty() && full_rows_.empty(); }

  /// Sets Δⱼ, from distinct classes.
  void add(Index j, std::span<const ClassAmount> changes);
  /// scores += Σⱼ overlaps[j] · Δⱼ
  void correct(std::span<const float> overlaps, std::span<float> scores) const;

 private:
  struct Entry {
    int sample;
    ClassAmount change;
  };

  Matrix<float> changes_;
  std::vector<Entry> few_;  // Of the rows that are mostly 0.
  std::vector<Index> full_rows_;
};

void PendingChanges::add(Index j, std::span<const ClassAmount> changes) {
  // One scattered addition takes as long as this many in a row.
  constexpr Index scattering = 8;
  const bool is_full = scattering * std::ssize(changes) > changes_.cols();
  if (is_full) full_rows_.push_back(j);
  for (const ClassAmount change : changes) {
    changes_(j, change.label) = change.amount;
    if (!is_full) few_.push_back({static_cast<int>(j), change});
  }
}

void PendingChanges::correct(std::span<const float> overlaps, std::span<float> scores) const {
  for (const auto& [j, change] : few_) scores[change.label] += overlaps[j] * change.amount;
  for (const Index j : full_rows_) {
    const float overlap = overlaps[j];
    const std::span<const float> row = changes_.row(j);
    for (Index c = 0; c < changes_.cols(); ++c) scores[c] += overlap * row[c];
  }
}

// Whether any value went. Unlike std::erase_if, it has no branch to mispredict.
bool keep_above(std::vector<double>& values, double bound) {
  const std::size_t before = values.size();
  std::size_t kept = 0;
  for (const double value : values) {
    values[kept] = value;
    kept += value > bound ? 1 : 0;
  }
  values.resize(kept);
  return kept < before;
}

// The θ with Σ max(0, v − θ) = total, given that it is at least `bound`. Those terms are the
// projection of the values onto the simplex of that sum.
// Michelot's method: the values above a lower bound give a better one.
double simplex_threshold(std::vector<double> values, double total, double bound) {
  keep_above(values, bound);
  while (!values.empty()) {
    bound = (std::reduce(values.begin(), values.end()) - total) / std::ssize(values);
    if (!keep_above(values, bound)) break;
  }
  return bound;
}

constexpr Index samples_a_task = 1024;

using Duals = std::vector<ClassAmount>;

double total_amount(const Duals& duals) {
  double total = 0;
  for (const ClassAmount dual : duals) total += dual.amount;
  return total;
}

Matrix<float> rows_of(const Bits& codes, std::span<const Index> samples) {
  return codes.select_rows(samples).unpacked();
}

Matrix<float> rows_of(const Matrix<float>& features, std::span<const Index> samples) {
  return features.select_rows(samples);
}

// Turns scores into 1 + w_c · z − w_y · z for the rivals, and 0 for the sample's own class. Returns
// the largest, which is the hinge.
float to_violations(std::span<float> scores, int label) {
  const float shift = 1 - scores[label];
  for (float& score : scores) score += shift;
  scores[label] = 0;
  return std::ranges::max(scores);
}

template <class Features>
double sum_hinges(const Features& features, std::span<const int> labels,
                  const Matrix<float>& weights) {
  std::vector<double> hinges(features.rows());
  parallel_blocks(features.rows(), samples_a_task, [&](Index first, Index count) {
    Matrix<float> scores =
        product_of(rows_of(features, numbers_between(first, first + count)), weights);
    for (Index i = 0; i < count; ++i)
      hinges[first + i] = to_violations(scores.row(i), labels[first + i]);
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
        batch_(std::clamp<Index>(std::min(features.cols(), classes) / 2, 16, 192)),
        weights_(features.cols(), classes),
        wanted_(classes),
        before_(classes) {}

  Matrix<float> run(const SvmOptions& options, Random random) {
    resume();
    std::vector<Index> order(features_.rows());
    std::iota(order.begin(), order.end(), 0);
    for (Index epoch = 1; epoch < options.epochs; ++epoch) {
      random.shuffle(order);
      const double hinges = visit(order);
      // The hinges met on the way belong to changing weights, so they only say when to check.
      if (is_within(options.tolerance, hinges) &&
          is_within(options.tolerance, sum_hinges(features_, labels_, weights_))) {
        return weights_;
      }
    }
    random.shuffle(order);
    return options.epochs > 0 ? mean_over_epoch(order) : weights_;
  }

 private:
  // Short of the optimum, W leans towards the last few samples. Its mean has a far lower objective.
  Matrix<float> mean_over_epoch(std::span<const Index> order) {
    const Index snapshots = std::min<Index>(64, std::ssize(order));
    Matrix<float> mean(weights_.rows(), weights_.cols());
    for (Index taken = 1, next = 0; taken <= snapshots; ++taken) {
      const Index first = std::exchange(next, taken * std::ssize(order) / snapshots);
      visit(order.subspan(first, next - first));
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
    std::vector<Index> holders = numbers_between(0, features_.rows());
    std::erase_if(holders, [&](Index i) { return duals_[i].empty(); });
    for_each_batch(holders, [&](std::span<const Index> batch, const Matrix<float>& /*rows*/,
                                PendingChanges& pending) {
      for (Index j = 0; j < std::ssize(batch); ++j) {
        Duals& duals = duals_[batch[j]];
        const double cut = std::min(1.0, budget_ / total_amount(duals));
        changes_.clear();
        for (ClassAmount& dual : duals) {
          dual.amount = static_cast<float>(cut * dual.amount);
          changes_.push_back({dual.label, -dual.amount});
        }
        record_changes(labels_[batch[j]], j, pending);
      }
    });
    const double norm = squared_norm(weights_.values());
    if (norm <= total_of_duals()) return;
    const auto factor = static_cast<float>(total_of_duals() / norm);
    for (float& weight : weights_.values()) weight *= factor;
    for (Duals& duals : duals_) {
      for (ClassAmount& dual : duals) dual.amount *= factor;
    }
  }

  // Runs task(samples, their features, pending changes) on each batch, and adds the changes to W.
  template <class Task>
  void for_each_batch(std::span<const Index> samples, const Task& task) {
    for (Index first = 0; first < std::ssize(samples); first += batch_) {
      const auto batch = samples.subspan(first, std::min(batch_, std::ssize(samples) - first));
      const Matrix<float> rows = rows_of(features_, batch);
      PendingChanges pending(rows.rows(), classes_);
      task(batch, rows, pending);
      if (pending.empty()) continue;
      multiply_into(rows.view(), pending.matrix().view(), {.a = Transpose::yes, .keep = 1},
                    weights_.view());
    }
  }

  // The sample's own class gains what its rivals lose.
  void record_changes(int label, Index j, PendingChanges& pending) {
    if (changes_.empty()) return;
    changes_.push_back({label, static_cast<float>(-total_amount(changes_))});
    pending.add(j, changes_);
  }

  // A step for each sample. Returns the sum of the hinges, each before its step.
  double visit(std::span<const Index> samples) {
    double hinges = 0;
    for_each_batch(samples, [&](std::span<const Index> batch, const Matrix<float>& rows,
                                PendingChanges& pending) {
      Matrix<float> scores = product_of(rows, weights_);
      const Matrix<float> gram = product_of(rows, rows, {.b = Transpose::yes});
      for (Index j = 0; j < rows.rows(); ++j) {
        const Index i = batch[j];
        pending.correct(gram.row(j), scores.row(j));
        const float hinge = to_violations(scores.row(j), labels_[i]);
        hinges += hinge;
        if (hinge == 0 && duals_[i].empty()) continue;
        step(duals_[i], labels_[i], scores.row(j), gram(j, j));
        record_changes(labels_[i], j, pending);
      }
    });
    return hinges;
  }

  // Projects αᵢ + violations / ‖zᵢ‖² onto the simplex of sum C, and lists what the rivals lose.
  void step(Duals& duals, int label, std::span<const float> violations, double square) {
    changes_.clear();
    if (square == 0) {
      // It moves no weight, so all on any one rival is best.
      duals.assign(1, {static_cast<int>((label + 1) % classes_), static_cast<float>(budget_)});
      return;
    }

    const double rate = 1 / square;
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
    for (int c = 0; c < classes_; ++c) {
      if (c == label) continue;
      const auto amount = static_cast<float>(std::max(0.0, wanted_[c] - threshold));
      if (amount > 0) duals.push_back({c, amount});
      if (amount != before_[c]) changes_.push_back({c, before_[c] - amount});
    }
  }

  const Features& features_;
  std::span<const int> labels_;
  Index classes_;
  double budget_;  // C
  std::span<Duals> duals_;
  Index batch_;
  Matrix<float> weights_;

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
  return sum_hinges(codes, labels, classifier);
}

}  // namespace taskdict
