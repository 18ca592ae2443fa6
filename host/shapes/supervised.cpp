#include "shapes/supervised.hpp"

#include <fmt/core.h>

#include <optional>

#include "shapes/batch.hpp"
#include "shapes/triplets.hpp"

namespace taskdict {
namespace {

constexpr int most_halvings = 5;

class Trainer {
 public:
  Trainer(Backend& backend, const Matrix<float>& initial, const ShapeOptions& options)
      : backend_(backend),
        options_(options),
        dictionary_(backend, initial),
        gradient_(backend, initial.rows(), initial.cols()),
        previous_(backend, initial.rows(), initial.cols()),
        mean_(backend, initial.rows(), initial.cols()),
        square_(backend, initial.rows(), initial.cols()) {}

  void load(const Draw& draw) {
    batch_.emplace(backend_, pointers_to(draw.shapes), dictionary_.rows(), options_.coding,
                   options_.pooling);
    labels_ = draw.labels;
  }

  /// Step t = 1, 2 …
  StepRecord step(Index t, Random random) {
    const Matrix<double> bags = compute_bags();
    Violations violations = find_violations(bags, labels_, options_.loss);
    std::vector<Triplet>& triplets = violations.triplets;
    if (!triplets.empty()) {
      const bool is_sgd = options_.training.optimiser == Optimiser::sgd;
      if (is_sgd) {
        random.shuffle(triplets);
        triplets.resize(std::min(std::ssize(triplets), options_.training.sgd.triplets));
      }
      const Loss loss = triplet_loss(bags, triplets, options_.loss);
      batch_->back_propagate(loss.bag_slopes, dictionary_.view(), gradient_.view());
      is_sgd ? descend_with_backtracking(t, triplets, loss.value) : descend_with_adam();
    }
    return {violations.mean_loss, violations.share};
  }

  Matrix<float> dictionary() const { return dictionary_.download(); }

 private:
  Matrix<double> compute_bags() {
    batch_->code(dictionary_.view());
    return batch_->pool();
  }

  void descend_with_adam() {
    const AdamState adam{mean_.view(), square_.view(), ++adam_steps_};
    const auto rate = static_cast<float>(options_.training.adam.rate);
    backend_.descend(gradient_.view(), rate, &adam, dictionary_.view());
  }

  // Halves the step until these triplets' loss falls, and stays put if it never does.
  void descend_with_backtracking(Index t, std::span<const Triplet> triplets, double loss) {
    const SgdOptions& sgd = options_.training.sgd;
    double rate = sgd.rate * std::min(1.0, static_cast<double>(sgd.decay_after) / t);
    previous_.copy_from(dictionary_);
    for (int halvings = 0; halvings <= most_halvings; ++halvings, rate /= 2) {
      backend_.descend(gradient_.view(), static_cast<float>(rate), nullptr, dictionary_.view());
      if (triplet_loss(compute_bags(), triplets, options_.loss).value < loss) return;
      dictionary_.copy_from(previous_);
    }
  }

  Backend& backend_;
  const ShapeOptions& options_;
  std::optional<Batch> batch_;
  std::vector<int> labels_;
  DeviceMatrix<> dictionary_;
  DeviceMatrix<> gradient_;
  DeviceMatrix<> previous_;
  DeviceMatrix<> mean_;
  DeviceMatrix<> square_;
  Index adam_steps_ = 0;
};

}  // namespace

SupervisedResult learn_supervised(Backend& backend, const TrainingSet& set,
                                  const Matrix<float>& initial, const ShapeOptions& options,
                                  Random random, Progress& progress, Checkpoint& /*checkpoint*/) {
  require_triplets(set.labels);
  const TrainingOptions& training = options.training;
  const Index steps =
      training.optimiser == Optimiser::adam ? training.adam.steps : training.sgd.steps;

  Trainer trainer(backend, initial, options);
  std::vector<StepRecord> history;
  progress.begin("supervised", steps);
  for (Index t = 1; t <= steps; ++t) {
    if ((t - 1) % training.resample_every == 0) {
      trainer.load(draw_batch(set, training, random.fork("batch", t)));
    }
    const StepRecord record = history.emplace_back(trainer.step(t, random.fork("triplets", t)));
    progress.advance(fmt::format("loss {:.4f}, {:.1f}% of triplets in the margin", record.loss,
                                 100 * record.violating));
  }
  return {trainer.dictionary(), std::move(history)};
}

}  // namespace taskdict
