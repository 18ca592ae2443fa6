#include "learn/shapes/model.hpp"

#include "learn/dictionary/unsupervised.hpp"
#include "learn/shapes/batch.hpp"
#include "learn/shapes/hash.hpp"
#include "learn/shapes/keys.hpp"
#include "learn/shapes/lista.hpp"
#include "learn/shapes/supervised.hpp"

namespace taskdict {
namespace {

/// A model's matrices on a device.
class DeviceBagModel {
 public:
  DeviceBagModel(Backend& backend, const BagModel& model)
      : backend_(backend),
        model_(model),
        filters_(backend, model.filters),
        dictionary_(backend, model.dictionary),
        network_(backend, model.network) {}

  /// Both are in the device's memory, with a row for each vertex.
  void code(ConstView descriptors, View codes) const {
    if (model_.filters.size() == 0) {
      code_filtered(descriptors, codes);
      return;
    }
    DeviceMatrix<> signals(backend_, descriptors.rows, model_.filters.cols());
    DeviceMatrix<> norms(backend_, descriptors.rows, 1);
    backend_.multiply(descriptors, filters_.view(), {}, signals.view());
    backend_.normalise(signals.view(), norms.view());
    code_filtered(signals.view(), codes);
  }

  Matrix<double> bags(DescriptorSets shapes) const {
    ShapeBatch batch(backend_, shapes, model_.dictionary.rows(), model_.options.coding,
                     quantises() ? Pooling::mean : model_.options.pooling);
    code(batch.descriptors(), batch.codes().view());
    return weighted(batch.pool(), model_.log_weights);
  }

 private:
  bool quantises() const { return model_.options.dictionary.method == ShapeMethod::vq; }

  void code_filtered(ConstView signals, View codes) const {
    if (quantises()) {
      backend_.quantise(signals, dictionary_.view(), model_.sigma, codes);
    } else if (model_.network.size() > 0) {
      backend_.unroll(signals, model_.network_of(network_.view()), codes);
    } else {
      backend_.code(signals, dictionary_.view(), model_.options.coding, Start::cold, codes);
    }
  }

  Backend& backend_;
  const BagModel& model_;
  DeviceInput filters_;
  DeviceInput dictionary_;
  DeviceInput network_;
};

void weigh_by_idf(const TrainingSet& set, BagModel& model, const Run& run) {
  if (model.options.weighting != Weighting::idf) return;
  model.log_weights = idf_log_weights(training_bags(set, model, run).cast<double>());
}

void restore_learnt_parts(const StoredModel& stored, BagModel& model) {
  const ShapeOptions& options = model.options;
  const Index v = model.dictionary.rows();
  const Index q = model.dictionary.cols();
  if (v == 0) return;
  const bool is_supervised =
      options.dictionary.method == ShapeMethod::supervised && !model.keeps_start;
  if (is_supervised && options.filters.learn) model.filters = stored.array("filters", -1, q);
  if (options.weighting == Weighting::idf ||
      (is_supervised && options.weighting == Weighting::learnt)) {
    model.log_weights = stored.array("log_weights", 1, v);
  }
  if (is_supervised && options.encoder.layers > 0) {
    model.network = stored.array("network", Network::rows_for(q, v, options.encoder.layers), v);
  }
}

}  // namespace

TrainedBagModel train_shape_model(const TrainingSet& set, const ShapeOptions& options,
                                  Random random, const Run& run) {
  const DictionaryOptions& learning = options.dictionary;
  Random sampling = random.fork("samples");
  const Matrix<float> samples = sample_descriptors(set.shapes, learning.samples, sampling);
  const Matrix<float> seeds = spread_seeds(samples, learning.atoms, sampling, run.ranks);

  BagModel model;
  model.options = options;
  if (learning.method == ShapeMethod::vq) {
    Clusters clusters = k_means(samples, seeds, learning.iterations, random.fork("k-means"), run);
    model.dictionary = std::move(clusters.centres);
    model.sigma = static_cast<float>(learning.softness * clusters.radius);
  } else {
    model.dictionary = learn_unsupervised(samples, seeds, options.coding, learning.iterations,
                                          random.fork("unsupervised"), run);
  }
  stop_if_diverged(model.dictionary);
  if (learning.method == ShapeMethod::supervised) {
    return supervise_shape_model(set, std::move(model), random, run);
  }
  weigh_by_idf(set, model, run);
  return {std::move(model), {}};
}

TrainedBagModel supervise_shape_model(const TrainingSet& set, BagModel model, Random random,
                                      const Run& run) {
  model.options.dictionary.method = ShapeMethod::supervised;
  std::vector<StepRecord> history = learn_supervised(set, model, random.fork("supervised"), run);
  weigh_by_idf(set, model, run);
  if (model.options.encoder.layers > 0) {
    std::ranges::copy(learn_encoder(set, model, random.fork("encoder"), run),
                      std::back_inserter(history));
  }
  return {std::move(model), std::move(history)};
}

Matrix<float> encode_shapes(Backend& backend, const BagModel& model, DescriptorSets shapes,
                            Index block_entries) {
  std::vector<DescriptorSet> whitened(model.whitening.mean.size() > 0 ? shapes.size() : 0);
  parallel_for(std::ssize(whitened), [&](Index i) {
    whitened[i] = {model.whitening(shapes[i]->descriptors), shapes[i]->weights};
  });
  const std::vector<const DescriptorSet*> pointers = pointers_to(whitened);
  if (!whitened.empty()) shapes = pointers;
  const DeviceBagModel on_device(backend, model);
  Matrix<float> bags(std::ssize(shapes), model.dictionary.rows());
  for (Index first = 0, end = 0; first < bags.rows(); first = end) {
    for (Index entries = 0; end < bags.rows() && entries < block_entries; ++end) {
      entries += shapes[end]->descriptors.rows() *
                 (bags.cols() + model.dimension() + model.filters.cols());
    }
    std::ranges::copy(on_device.bags(shapes.subspan(first, end - first)).values(), &bags(first, 0));
  }
  return bags;
}

Matrix<float> shape_vectors(Backend& backend, const BagModel& model, DescribedShapes shapes) {
  std::vector<const DescriptorSet*> sets;
  for (const DescribedShape* shape : shapes) sets.push_back(&shape->shape);
  Matrix<float> bags = model.uses_bags() ? encode_shapes(backend, model, sets) : Matrix<float>();
  return model.metric.is_empty() ? bags : apply_metric(model.metric, shapes, bags);
}

Matrix<float> training_bags(const TrainingSet& set, const BagModel& model, const Run& run) {
  Matrix<float> bags = encode_shapes(run.backend, model, set.shapes);
  run.ranks.sum(bags.values());
  return bags;
}

Matrix<float> vertex_codes(Backend& backend, const BagModel& model, ConstView descriptors) {
  Matrix<float> codes(descriptors.rows, model.dictionary.rows());
  fill_from_device(backend, codes.view(), [&](View target) {
    DeviceBagModel(backend, model)
        .code(DeviceInput(backend, model.whitening(descriptors)).view(), target);
  });
  return codes;
}

void add_hash(DescribedShapes shapes, std::span<const int> labels, BagModel& model, Random random,
              const Run& run) {
  model.hash = {};
  if (model.options.hash_bits == 0) return;
  Matrix<float> vectors = shape_vectors(run.backend, model, shapes);
  run.ranks.sum(vectors.values());
  model.hash =
      learn_hash(std::move(vectors), labels, model.options.hash_bits, random.fork("hash"), run);
}

StoredModel to_stored(const BagModel& model) {
  StoredModel stored;
  stored.task = Task::shapes;
  ShapeOptions options = model.options;
  KeyTable settings;
  bind_keys(settings, options);
  stored.record(settings);
  stored.facts = {{"from_descriptor_files", model.from_descriptor_files},
                  {"collection_scale", options.describe.scale},
                  {"sigma", double{model.sigma}}};
  if (!model.file_settings.empty()) stored.facts.emplace_back("file_settings", model.file_settings);
  stored.arrays["dictionary"] = model.dictionary;
  if (model.filters.size() > 0) stored.arrays["filters"] = model.filters;
  if (model.log_weights.size() > 0) stored.arrays["log_weights"] = model.log_weights;
  if (model.network.size() > 0) stored.arrays["network"] = model.network;
  store_whitening(model.whitening, "whitening", stored);
  store_metric(model.metric, stored);
  if (model.keeps_start) stored.facts.emplace_back("keeps_unsupervised_dictionary", true);
  store_hash(model.hash, stored);
  return stored;
}

BagModel to_bag_model(const StoredModel& stored, const std::string& name) {
  return with_error_context(name, [&] {
    if (stored.task != Task::shapes) throw input_error("is not a shape model");
    BagModel model;
    KeyTable settings;
    bind_keys(settings, model.options);
    stored.restore(settings);
    check_together(model.options);
    model.from_descriptor_files = stored.fact<bool>("from_descriptor_files");
    if (stored.has_fact("file_settings")) model.file_settings = stored.fact<Words>("file_settings");
    model.options.describe.scale = stored.fact<double>("collection_scale");
    model.sigma = static_cast<float>(stored.fact<double>("sigma"));
    model.keeps_start = stored.has_fact("keeps_unsupervised_dictionary");
    model.metric = restore_metric(stored);
    model.whitening = restore_whitening(stored, "whitening");
    model.dictionary =
        stored.array("dictionary", model.uses_bags() ? model.options.dictionary.atoms : -1);
    restore_learnt_parts(stored, model);
    if (const Index rows = model.whitening.projection.rows(); rows > 0)
      stored.array(model.filters.size() > 0 ? "filters" : "dictionary",
                   model.filters.size() > 0 ? rows : -1, model.filters.size() > 0 ? -1 : rows);
    model.hash = restore_hash(stored, model.options.hash_bits, model.length());
    return model;
  });
}

}  // namespace taskdict
