#include "learn/shapes/model_file.hpp"

#include "learn/shapes/hash_file.hpp"
#include "learn/shapes/keys.hpp"

namespace taskdict {
namespace {

void restore_learnt_parts(const StoredModel& stored, BagModel& model) {
  const ShapeOptions& options = model.options;
  const Index v = model.dictionary.rows();
  const Index q = model.dictionary.cols();
  const bool is_supervised = options.dictionary.method == ShapeMethod::supervised;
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
  stored.arrays["dictionary"] = model.dictionary;
  if (model.filters.size() > 0) stored.arrays["filters"] = model.filters;
  if (model.log_weights.size() > 0) stored.arrays["log_weights"] = model.log_weights;
  if (model.network.size() > 0) stored.arrays["network"] = model.network;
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
    model.options.describe.scale = stored.fact<double>("collection_scale");
    model.sigma = static_cast<float>(stored.fact<double>("sigma"));
    model.dictionary = stored.array("dictionary", model.options.dictionary.atoms);
    restore_learnt_parts(stored, model);
    model.hash = restore_hash(stored, model.options.hash_bits, model.dictionary.rows());
    return model;
  });
}

}  // namespace taskdict
