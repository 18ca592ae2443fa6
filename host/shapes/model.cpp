#include "shapes/model.hpp"

#include "clustering/fitting.hpp"
#include "clustering/kmeans.hpp"
#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "core/vectors.hpp"
#include "shapes/batch.hpp"
#include "shapes/unsupervised.hpp"

namespace taskdict {
namespace {

void require_finite(const Matrix<float>& dictionary) {
  if (std::isfinite(squared_norm(dictionary.values()))) return;
  throw InputError("training diverged: scale the descriptors down, or lower the step size");
}

}  // namespace

TrainedShapeModel train_shape_model(Backend& backend, const TrainingSet& set,
                                    const ShapeOptions& options, Random random, Progress& progress,
                                    Checkpoint& checkpoint) {
  const DictionaryOptions& learning = options.dictionary;
  Random sampling = random.fork("samples");
  const Matrix<float> samples = sample_descriptors(set.shapes, learning.samples, sampling);
  const Matrix<float> seeds = spread_seeds(samples, learning.atoms, sampling);

  ShapeModel model;
  model.options = options;
  if (learning.method == ShapeMethod::vq) {
    Clusters clusters =
        k_means(backend, samples, seeds, learning.iterations, random.fork("k-means"), progress);
    model.dictionary = std::move(clusters.centres);
    model.sigma = static_cast<float>(learning.softness * clusters.radius);
  } else {
    model.dictionary =
        learn_unsupervised(backend, samples, seeds, options.coding, learning.iterations,
                           random.fork("unsupervised"), progress);
  }
  require_finite(model.dictionary);
  if (learning.method != ShapeMethod::supervised) return {std::move(model), {}};
  return supervise_shape_model(backend, set, std::move(model), random, progress, checkpoint);
}

TrainedShapeModel supervise_shape_model(Backend& backend, const TrainingSet& set, ShapeModel model,
                                        Random random, Progress& progress, Checkpoint& checkpoint) {
  model.options.dictionary.method = ShapeMethod::supervised;
  SupervisedResult result = learn_supervised(backend, set, model.dictionary, model.options,
                                             random.fork("supervised"), progress, checkpoint);
  model.dictionary = std::move(result.dictionary);
  require_finite(model.dictionary);
  return {std::move(model), std::move(result.history)};
}

Matrix<float> encode_shapes(Backend& backend, const ShapeModel& model, Shapes shapes,
                            Index block_entries) {
  const bool quantised = model.options.dictionary.method == ShapeMethod::vq;
  const Pooling pooling = quantised ? Pooling::mean : model.options.pooling;
  const DeviceMatrix<> dictionary(backend, model.dictionary);
  Matrix<float> bags(std::ssize(shapes), dictionary.rows());
  for (Index first = 0, end = 0; first < bags.rows(); first = end) {
    for (Index entries = 0; end < bags.rows() && entries < block_entries; ++end) {
      entries += shapes[end]->descriptors.rows() * (dictionary.rows() + dictionary.cols());
    }
    Batch batch(backend, shapes.subspan(first, end - first), dictionary.rows(),
                model.options.coding, pooling);
    quantised ? batch.quantise(dictionary.view(), model.sigma) : batch.code(dictionary.view());
    std::ranges::copy(batch.pool().values(), &bags(first, 0));
  }
  return bags;
}

CodedSignals code_signals(Backend& backend, const ShapeModel& model, const Matrix<float>& signals,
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
