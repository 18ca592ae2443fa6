#include "protocols/shape_retrieval.hpp"

#include "core/error.hpp"
#include "core/stopwatch.hpp"

namespace taskdict {
namespace {

TrainingSet subset(const TrainingSet& collection, std::span<const Index> members) {
  return {select_items(collection.shapes, members), select_items(collection.labels, members)};
}

}  // namespace

std::vector<Split> plan_splits(std::span<const int> labels, const Config& config) {
  const ShapeProtocol& protocol = config.shape_protocol;
  std::vector<Split> splits;
  splits.reserve(config.splits);
  for (Index i = 0; i < config.splits; ++i) {
    splits.push_back(split_within_classes(labels, protocol.train_per_class,
                                          Random(config.seed).fork("split", i)));
  }

  // Every split takes equally many shapes of a class, so the first speaks for all.
  const std::vector<Index>& train = splits.front().train;
  if (std::ranges::count(labels, labels.front()) == std::ssize(labels)) {
    throw InputError("all shapes are of one class, so every ranking would be right");
  }
  if (train.empty()) {
    throw InputError("no class has more than the two shapes that it keeps for testing");
  }
  if (std::ranges::count(protocol.methods, ShapeMethod::supervised) > 0) {
    try {
      require_triplets(select_items(labels, train));
    } catch (const InputError& error) {
      throw InputError(
          "{}; a class trains on split.train_per_class = {} shapes, or on fewer to "
          "keep two for testing",
          error.what(), protocol.train_per_class);
    }
  }
  return splits;
}

Trial run_trial(Backend& backend, const TrainingSet& collection, const Split& split,
                const ShapeOptions& options, Random random, Progress& progress) {
  Trial trial;
  Stopwatch stopwatch;
  trial.trained =
      train_shape_model(backend, subset(collection, split.train), options, random, progress);
  trial.train_seconds = stopwatch.lap();

  const TrainingSet test = subset(collection, split.test);
  trial.bags = encode_shapes(backend, trial.trained.model, test.shapes).cast<double>();
  trial.encode_seconds = stopwatch.lap();
  trial.scores = leave_one_out(trial.bags, test.labels, Metric::l1).scores;
  return trial;
}

}  // namespace taskdict
