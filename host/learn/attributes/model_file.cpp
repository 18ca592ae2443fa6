#include "learn/attributes/model_file.hpp"

#include "learn/attributes/keys.hpp"

namespace taskdict {
namespace {

constexpr std::string_view preprocess_prefix = "preprocess_";

const Names<TargetKind>& prediction_names() {
  static const Names<TargetKind> names = {{"nothing", TargetKind::none},
                                          {"classes", TargetKind::classes},
                                          {"label sets", TargetKind::label_sets},
                                          {"scores", TargetKind::scores}};
  return names;
}

Predictor restore_predictor(const StoredModel& stored, Index atoms) {
  Predictor predictor;
  KeyTable kind;
  kind.bind("predicts", predictor.kind, prediction_names());
  kind.set("predicts", stored.fact<std::string>("predicts"));
  if (predictor.kind == TargetKind::none) return predictor;
  predictor.names = stored.fact<Words>("labels");
  const Index outputs = predictor.kind == TargetKind::scores ? 1 : std::ssize(predictor.names);
  predictor.weights = stored.array("classifier_weights", atoms, std::max<Index>(outputs, 1));
  predictor.biases = stored.array("classifier_biases", 1, outputs);
  return predictor;
}

}  // namespace

StoredModel to_stored(const BinaryModel& model) {
  StoredModel stored;
  stored.task = Task::attributes;
  AttributeOptions options = model.options;
  KeyTable settings;
  bind_keys(settings, options);
  stored.record(settings);
  stored.facts = {{"rounding_ridge", model.encoder.ridge},
                  {"predicts", name_of(model.predictor.kind, prediction_names())},
                  {"labels", model.predictor.names}};
  stored.arrays = {{"dictionary", model.encoder.dictionary.atoms},
                   {"offset", model.encoder.dictionary.offset},
                   {"usage", model.encoder.usage}};
  if (model.predictor.kind != TargetKind::none) {
    stored.arrays["classifier_weights"] = model.predictor.weights;
    stored.arrays["classifier_biases"] = model.predictor.biases;
  }
  for (const auto& [name, array] : model.preprocessor.arrays) {
    stored.arrays[std::string(preprocess_prefix) + name] = array;
  }
  return stored;
}

BinaryModel to_binary_model(const StoredModel& stored, const std::string& name) {
  return with_error_context(name, [&] {
    if (stored.task != Task::attributes) throw input_error("is not an attribute model");
    BinaryModel model;
    KeyTable settings;
    bind_keys(settings, model.options);
    stored.restore(settings);
    for (const auto& [key, array] : stored.arrays) {
      if (key.starts_with(preprocess_prefix))
        model.preprocessor.arrays[key.substr(preprocess_prefix.size())] = array;
    }
    const Index dimension = dimensions_of(model.preprocessor, model.options.preprocess).output;
    const Matrix<float>& atoms = stored.array("dictionary", -1, dimension);
    model.encoder = {{atoms, stored.array("offset", 1, dimension)},
                     stored.array("usage", 1, atoms.rows()),
                     stored.fact<double>("rounding_ridge")};
    model.predictor = restore_predictor(stored, atoms.rows());
    return model;
  });
}

}  // namespace taskdict
