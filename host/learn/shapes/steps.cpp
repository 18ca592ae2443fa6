#include "learn/shapes/steps.hpp"

#include "learn/dictionary/unsupervised.hpp"

namespace taskdict {
namespace {

Snapshot snapshot_of(const Trainee& trainee, std::span<const StepRecord> history) {
  Matrix<double> records(std::ssize(history), 2);
  for (Index t = 0; t < records.rows(); ++t) {
    records(t, 0) = history[t].loss;
    records(t, 1) = history[t].violating;
  }
  Snapshot snapshot{{{"history", std::move(records)}}};
  trainee.save(snapshot);
  return snapshot;
}

std::vector<StepRecord> history_in(const Snapshot& snapshot) {
  const Matrix<double>& records = snapshot.array<double>("history", -1, 2);
  std::vector<StepRecord> history(records.rows());
  for (Index t = 0; t < records.rows(); ++t) history[t] = {records(t, 0), records(t, 1)};
  return history;
}

}  // namespace

std::vector<StepRecord> take_steps(std::string_view stage, Index steps, Trainee& trainee,
                                   const TrainingSet& set, const BagModel& model, Random random,
                                   const Run& run) {
  require_triplets(set.labels);
  std::vector<StepRecord> history;
  if (const std::optional<Snapshot> saved = run.checkpoint.recall(stage)) {
    history = history_in(*saved);
    trainee.restore(*saved);
  }

  const ShapeOptions& options = model.options;
  run.monitor.begin(stage, steps - std::ssize(history));
  for (Index t = std::ssize(history) + 1; t <= steps;) {
    const Draw draw = draw_batch(set, options.training, random.fork("batch", t));
    Batch batch(run.backend, pointers_to(draw.shapes), model.dictionary.rows(), options.coding,
                options.pooling, run.ranks);
    for (const Index last = std::min(steps, t - 1 + options.training.resample_every); t <= last;
         ++t) {
      const Matrix<double> bags = trainee.bags(batch);
      stop_if_diverged(bags);
      auto [triplets, share, loss] = find_violations(bags, draw.labels, options.loss);
      if (!triplets.empty()) trainee.descend(batch, bags, std::move(triplets), t);
      history.push_back({loss, share});
      run.monitor.advance(
          fmt::format("loss {:.4f}, {:.1f}% of triplets in the margin", loss, 100 * share));
    }
    // Each batch starts cold, so a snapshot between two needs no codes.
    run.checkpoint.offer(stage, [&] { return snapshot_of(trainee, history); });
  }
  return history;
}

}  // namespace taskdict
