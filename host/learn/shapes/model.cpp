#include "learn/shapes/model.hpp"

#include "core/stopwatch.hpp"
#include "learn/dictionary/divergence.hpp"
#include "learn/dictionary/fitting.hpp"
#include "learn/dictionary/kmeans.hpp"
#include "learn/dictionary/unsupervised.hpp"
#include "learn/shapes/bags.hpp"
#include "learn/shapes/batch.hpp"
#include "learn/shapes/lista.hpp"
#include "learn/shapes/supervised.hpp"

namespace taskdict {
namespace {

/// A model's matrices on a device.
class Coder {
 public:
  Coder(Backend& backend, const BagModel& model)
      : backend_(backend),
        model_(model),
        filters_(backend, model.filters),
        dictionary_(backend, model.dictionary),
        network_(backend, model.network) {}

  Batch code(DescriptorSets shapes) const {
    const bool quantises = model_.options.dictionary.method == ShapeMethod::vq;
    Batch batch(backend_, shapes, dictionary_.rows(), model_.options.coding,
                quantises ? Pooling::mean : model_.options.pooling);
    if (filters_.rows() > 0) batch.filter(filters_.view());
    if (quantises) {
      batch.quantise(dictionary_.view(), model_.sigma);
    } else if (network_.rows() > 0) {
      batch.unroll(model_.network_of(network_.view()));
    } else {
      batch.code(dictionary_.view());
    }
    return batch;
  }

 private:
  Backend& backend_;
  const BagModel& model_;
  DeviceMatrix<> filters_;
  DeviceMatrix<> dictionary_;
  DeviceMatrix<> network_;
};

void weigh_by_idf(Backend& backend, const TrainingSet& set, BagModel& model) {
  if (model.options.weighting != Weighting::idf) return;
  model.log_weights = idf_log_weights(training_bags(backend, model, set).cast<double>());
}

}  // namespace

TrainedBagModel train_shape_model(Backend& backend, const TrainingSet& set,
                                  const ShapeOptions& options, Random random, Monitor& progress,
                                  Checkpoint& checkpoint) {
  const DictionaryOptions& learning = options.dictionary;
  Random sampling = random.fork("samples");
  const Matrix<float> samples = sample_descriptors(set.shapes, learning.samples, sampling);
  const Matrix<float> seeds = spread_seeds(samples, learning.atoms, sampling, *set.ranks);

  BagModel model;
  model.options = options;
  if (learning.method == ShapeMethod::vq) {
    Clusters clusters = k_means(backend, samples, seeds, learning.iterations,
                                random.fork("k-means"), progress, checkpoint, *set.ranks);
    model.dictionary = std::move(clusters.centres);
    model.sigma = static_cast<float>(learning.softness * clusters.radius);
  } else {
    model.dictionary =
        learn_unsupervised(backend, samples, seeds, options.coding, learning.iterations,
                           random.fork("unsupervised"), progress, checkpoint, *set.ranks);
  }
  stop_if_diverged(model.dictionary);
  if (learning.method == ShapeMethod::supervised) {
    return supervise_shape_model(backend, set, std::move(model), random, progress, checkpoint);
  }
  weigh_by_idf(backend, set, model);
  return {std::move(model), {}};
}

TrainedBagModel supervise_shape_model(Backend& backend, const TrainingSet& set, BagModel model,
                                      Random random, Monitor& progress, Checkpoint& checkpoint) {
  model.options.dictionary.method = ShapeMethod::supervised;
  std::vector<StepRecord> history =
      learn_supervised(backend, set, model, random.fork("supervised"), progress, checkpoint);
  weigh_by_idf(backend, set, model);
  if (model.options.encoder.layers > 0) {
    std::ranges::copy(
        learn_encoder(backend, set, model, random.fork("encoder"), progress, checkpoint),
        std::back_inserter(history));
  }
  return {std::move(model), std::move(history)};
}

Matrix<float> encode_shapes(Backend& backend, const BagModel& model, DescriptorSets shapes,
                            Index block_entries) {
  const Coder coder(backend, model);
  Matrix<float> bags(std::ssize(shapes), model.dictionary.rows());
  for (Index first = 0, end = 0; first < bags.rows(); first = end) {
    for (Index entries = 0; end < bags.rows() && entries < block_entries; ++end) {
      entries += shapes[end]->descriptors.rows() *
                 (bags.cols() + model.dimension() + model.filters.cols());
    }
    const Matrix<double> pooled = coder.code(shapes.subspan(first, end - first)).pool();
    std::ranges::copy(weighted(pooled, model.log_weights).values(), &bags(first, 0));
  }
  return bags;
}

Matrix<float> training_bags(Backend& backend, const BagModel& model, const TrainingSet& set) {
  Matrix<float> bags = encode_shapes(backend, model, set.shapes);
  set.ranks->sum(bags.values());
  return bags;
}

Matrix<float> vertex_codes(Backend& backend, const BagModel& model,
                           const Matrix<float>& descriptors) {
  const DescriptorSet shape{descriptors, std::vector<float>(descriptors.rows(), 1)};
  return Coder(backend, model).code(pointers_to({&shape, 1})).codes().download();
}

CodedSignals code_signals(Backend& backend, const BagModel& model, const Matrix<float>& signals,
                          Index block_entries) {
  const DeviceMatrix<> dictionary(backend, model.dictionary);
  const Index block = std::max<Index>(1, block_entries / (dictionary.rows() + signals.cols()));
  DeviceMatrix<> block_signals(backend, std::min(block, signals.rows()), signals.cols());
  DeviceMatrix<> block_codes(backend, block_signals.rows(), dictionary.rows());
  CodedSignals result{{signals.rows(), dictionary.rows()}};
  for (Index first = 0; first < signals.rows(); first += block) {
    const Index count = std::min(block, signals.rows() - first);
    const View some = block_signals.view().slice(0, count);
    const View codes = block_codes.view().slice(0, count);
    backend.upload(signals.row(first).data(), some.data, some.size() * sizeof(float));
    backend.synchronise();
    const Stopwatch stopwatch;
    backend.code(some, dictionary.view(), model.options.coding, Start::cold, codes);
    backend.synchronise();
    result.solve_seconds += stopwatch.seconds();
    backend.download(codes.data, result.codes.row(first).data(), codes.size() * sizeof(float));
  }
  return result;
}

}  // namespace taskdict
