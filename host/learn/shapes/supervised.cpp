// Litman, Bronstein, Bronstein and Castellani 2014, sections 3 and 4. Signals, codes and atoms are
// rows here, and columns in the paper.
#include "learn/shapes/supervised.hpp"

#include "learn/dictionary/optimiser.hpp"
#include "learn/dictionary/unsupervised.hpp"
#include "learn/shapes/batch.hpp"
#include "learn/shapes/filters.hpp"

namespace taskdict {
namespace {

constexpr std::string_view supervised_stage = "supervised";
constexpr double weight_rate = 0.005;
constexpr double filter_floor = 1e-4;

/// Gives the model the filters that change it least, if it is to learn any, and turns its
/// dictionary to match.
AdamParameter start_filters(const TrainingSet& set, BagModel& model, Index steps, Random random,
                            const Run& run) {
  const ShapeOptions& options = model.options;
  Matrix<float> conditioner;
  if (options.filters.learn) {
    const Matrix<float> samples =
        sample_descriptors(set.shapes, options.dictionary.samples, random);
    model.filters = initial_filters(samples, options.filters.count, run.ranks);
    model.dictionary = filtered(model.dictionary, model.filters);
    conditioner = whitening(samples, filter_floor, 1, run.ranks);
  }
  return {run.backend, model.filters, {options.filters.rate, steps}, std::move(conditioner)};
}

Matrix<float> initial_log_weights(const BagModel& model) {
  if (model.options.weighting != Weighting::learnt) return {};
  return {1, model.dictionary.rows()};
}

void keep_some(std::vector<Triplet>& triplets, Index most, Random random) {
  random.shuffle(triplets);
  triplets.resize(std::min(std::ssize(triplets), most));
}

/// All that supervised training moves. The paper has only the dictionary, and the others are empty
/// unless the options ask for them.
struct SupervisedParameters {
  SupervisedParameters(const TrainingSet& set, BagModel& model, Index steps, Random random,
                       const Run& run)
      : filters(start_filters(set, model, steps, random.fork("filters"), run)),
        dictionary(run.backend, model.dictionary),
        log_weights(run.backend, initial_log_weights(model), {weight_rate, steps}) {}

  Snapshot snapshot(std::span<const StepRecord> history) const {
    Snapshot taken = snapshot_of(history);
    dictionary.save(taken);
    filters.save("filters", taken);
    log_weights.save("log_weights", taken);
    return taken;
  }

  /// Goes back to the checkpoint's snapshot, if it has one, and returns the steps before that.
  std::vector<StepRecord> resume(Checkpoint& checkpoint) {
    const std::optional<Snapshot> saved = checkpoint.recall(supervised_stage);
    if (!saved) return {};
    dictionary.restore(*saved);
    filters.restore("filters", *saved);
    log_weights.restore("log_weights", *saved);
    return saved_steps(*saved);
  }

  void store_in(BagModel& model) const {
    model.dictionary = dictionary.value();
    model.filters = filters.value();
    model.log_weights = log_weights.value();
    stop_if_diverged(model.dictionary);
  }

  AdamParameter filters;           ///< F
  DictionaryParameter dictionary;  ///< D
  AdamParameter log_weights;       ///< θ
};

}  // namespace

std::vector<StepRecord> learn_supervised(const TrainingSet& set, BagModel& model, Random random,
                                         const Run& run) {
  require_triplets(set.labels);
  const ShapeOptions& options = model.options;
  const TrainingOptions& training = options.training;
  const bool is_sgd = training.optimiser == Optimiser::sgd;
  const Index steps = is_sgd ? training.sgd.steps : training.adam.steps;
  SupervisedParameters learnt(set, model, steps, random, run);
  std::vector<StepRecord> history = learnt.resume(run.checkpoint);
  AdamParameter& filters = learnt.filters;
  DictionaryParameter& dictionary = learnt.dictionary;
  const Matrix<float>& log_weights = learnt.log_weights.value();
  DeviceMatrix<> gradient(run.backend, model.dictionary.rows(), model.dictionary.cols());
  DeviceMatrix<> filter_gradient(run.backend, model.filters.rows(), model.filters.cols());

  run.monitor.begin(supervised_stage, steps - std::ssize(history));
  for (Index t = std::ssize(history) + 1; t <= steps;) {
    // Sample: shapes, and vertices of each. They serve several steps, so that codes start warm.
    const ShapeSample sample = draw_batch(set, training, random.fork("batch", t));
    ShapeBatch batch(run.backend, sample.set.shapes, gradient.rows(), options.coding,
                     options.pooling, run.ranks);
    for (const Index last = std::min(steps, t - 1 + training.resample_every); t <= last; ++t) {
      // Code (6): Z = argmin ½‖X − ZD‖² + λ‖Z‖₁ + (λ₂/2)‖Z‖²
      batch.filter(filters.view());
      batch.code(dictionary.view());

      // Pool: h = Zᵀp
      const Matrix<double> pooled = batch.pool();
      const Matrix<double> bags = weighted(pooled, log_weights);
      stop_if_diverged(bags);

      // Loss (8): ℓ = α‖h − h₊‖ + (1 − α)·max(0, μ + ‖h − h₊‖ − ‖h − h₋‖)
      auto [violating, share, mean_loss] = find_violations(bags, sample.set.labels, options.loss);
      if (is_sgd) keep_some(violating, training.sgd.triplets, random.fork("triplets", t));
      if (const std::span<const Triplet> triplets = violating; !triplets.empty()) {
        const TripletLoss loss = triplet_loss(bags, triplets, options.loss);

        // Gradient (10 to 14): β = (DDᵀ + λ₂I)⁻¹ ∂ℓ/∂z on the support of each code z, and
        // ∂ℓ/∂D = Σ β(x − Dᵀz)ᵀ − zβᵀD
        const WeightedSlopes slopes = weighted_adjoint(pooled, log_weights, loss.bag_slopes);
        batch.back_propagate(slopes.bags, dictionary.view(), gradient.view(),
                             filter_gradient.view());

        // Step: D ← D − η ∂ℓ/∂D, with each atom scaled back to unit norm
        if (is_sgd) {
          dictionary.backtrack(gradient.view(), training.sgd.rate_at(t), [&] {
            batch.code(dictionary.view());
            const Matrix<double> moved = weighted(batch.pool(), log_weights);
            return triplet_loss(moved, triplets, options.loss).value < loss.value;
          });
        } else {
          dictionary.descend(gradient.view(), training.adam.rate);
        }
        if (!filters.is_empty()) filters.descend(filter_gradient.download(), t);
        learnt.log_weights.descend(slopes.log_weights, t);
      }
      record_step({mean_loss, share}, history, run.monitor);
    }
    // Each batch starts cold, so a snapshot between two needs no codes.
    run.checkpoint.offer(supervised_stage, [&] { return learnt.snapshot(history); });
  }
  learnt.store_in(model);
  return history;
}

}  // namespace taskdict
