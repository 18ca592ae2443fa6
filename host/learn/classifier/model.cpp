#include "learn/classifier/model.hpp"

#include "backend/cpu/simd.hpp"
#include "core/finite.hpp"
#include "io/store/stored_schema.hpp"
#include "learn/classifier/head.hpp"

namespace taskdict {

void bind_keys(KeyTable& settings, ClassifierOptions& options) {
  settings.bind("preprocess.normalisation", options.normalisation,
                {{"auto", Normalisation::automatic},
                 {"none", Normalisation::none},
                 {"standardise", Normalisation::standardise}});
  settings.bind("image.shape", options.image);
  settings.bind("image.shift", options.shift);
  settings.bind("dictionary.atoms", options.atoms, 0, 1 << 16);
  settings.bind("dictionary.epochs", options.start_epochs, 1, 100'000);
  settings.bind("coding.lambda", options.coding.lambda, {0, 0.9});
  settings.bind("coding.lambda2", options.coding.lambda2, {0, 1000});
  settings.bind("coding.nonnegative", options.coding.nonnegative);
  settings.bind("training.epochs", options.epochs, 1, 100'000);
  settings.bind("training.batch", options.batch, 1, 1 << 20);
  settings.bind("training.rate", options.rate, {0, 1});
  settings.bind("head.linear", options.linear);
}

void check_image(const ClassifierOptions& options, Index features) {
  const Counts& image = options.image;
  if (image.empty()) return;
  if (image.size() != 2 && image.size() != 3) {
    throw input_error("image.shape must be [height, width] or [height, width, channels], not {}",
                      to_text(image));
  }
  const double pixels = std::accumulate(image.begin(), image.end(), 1.0, std::multiplies());
  if (pixels == static_cast<double>(features)) return;
  throw input_error("image.shape = {} has {} entries, but the samples have {} features",
                    to_text(image), pixels, features);
}

StoredModel to_stored(const ClassifierModel& model) {
  StoredModel stored;
  stored.task = Task::classifier;
  ClassifierOptions options = model.options;
  KeyTable settings;
  bind_keys(settings, options);
  stored.record(settings);
  stored.facts = {{"predicts", name_of(model.kind, target_kind_names())}, {"labels", model.names}};
  if (!model.label_type.empty()) stored.facts.emplace_back("label_type", model.label_type);
  stored.arrays = {{"mean", model.centring.mean},
                   {"spread", model.centring.spread},
                   {"dictionary", model.dictionary},
                   {"code_weights", model.code_weights},
                   {"linear_head", model.linear_head}};
  store_schema(model.schema, stored);
  return stored;
}

ClassifierModel to_classifier_model(const StoredModel& stored, const std::string& name) {
  return with_error_context(name, [&] {
    if (stored.task != Task::classifier) throw input_error("is not a classifier model");
    ClassifierModel model;
    KeyTable settings;
    bind_keys(settings, model.options);
    stored.restore(settings);
    model.kind = restore_target_kind(stored);
    model.names = stored.fact<Words>("labels");
    const Index outputs = model.kind == TargetKind::scores ? 1 : std::ssize(model.names);
    if (model.kind == TargetKind::none || outputs < (model.kind == TargetKind::classes ? 2 : 1))
      throw input_error("it is damaged: it predicts nothing");
    const Index q = stored.array("mean", 1).cols();
    const Index v = model.options.atoms;
    check_image(model.options, q);
    model.centring = {stored.array("mean"), stored.array("spread", 1, q)};
    model.dictionary = stored.array("dictionary", v, signal_dimension(q, model.options.image));
    model.code_weights = stored.array("code_weights", v, outputs);
    model.linear_head = stored.array("linear_head", q + 1, outputs);
    model.schema = restore_schema(stored, q);
    if (stored.has_fact("label_type")) model.label_type = stored.fact<std::string>("label_type");
    return model;
  });
}

void add_code_outputs(const CsrMatrix& codes, ConstView weights, Matrix<float>& outputs) {
  parallel_blocks(codes.rows(), 512, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) {
      for (Index at = codes.starts[i]; at < codes.starts[i + 1]; ++at) {
        cpu::simd().add_floats(codes.values[at], weights.row(codes.columns[at]), weights.cols,
                               outputs.row(i).data());
      }
    }
  });
}

std::optional<HostCoder> coder_of(const ClassifierModel& model, Backend& backend) {
  if (model.dictionary.rows() == 0) return std::nullopt;
  return std::make_optional<HostCoder>(backend, model.dictionary, model.options.coding);
}

Predictions::Predictions(const ClassifierModel& model, std::optional<HostCoder>& coder,
                         ConstView features)
    : model_(model),
      linear_(head_outputs(centred_rows(features, model.centring), model.linear_head)),
      outputs_(linear_) {
  if (!coder) return;
  codes_ = coder->sparse_codes(model.signals(features));
  add_code_outputs(codes_, model.code_weights, outputs_);
}

int Predictions::largest_output(Index sample) const {
  const std::span<const float> row = outputs_.row(sample);
  return static_cast<int>(std::ranges::max_element(row) - row.begin());
}

TargetSet Predictions::answers() const {
  TargetSet answers = {model_.kind, model_.names, {}, {}};
  for (Index i = 0; i < size(); ++i) {
    if (model_.kind == TargetKind::scores) {
      answers.scores.push_back(outputs_(i, 0));
    } else if (model_.kind == TargetKind::classes) {
      answers.labels.push_back({largest_output(i)});
    } else {
      std::vector<int>& labels = answers.labels.emplace_back();
      for (int label = 0; label < outputs_.cols(); ++label) {
        if (outputs_(i, label) > 0) labels.push_back(label);
      }
    }
  }
  return answers;
}

Matrix<float> Predictions::probabilities() const {
  Matrix<float> probabilities = outputs_;
  for (Index i = 0; i < size(); ++i) apply_link(model_.kind, probabilities.row(i));
  return probabilities;
}

std::vector<Predictions::Share> Predictions::shares(Index sample, int output) const {
  int rival = -1;
  for (int other = 0; model_.kind == TargetKind::classes && other < outputs_.cols(); ++other) {
    if (other != output && (rival < 0 || outputs_(sample, other) > outputs_(sample, rival)))
      rival = other;
  }
  const auto lead = [&](std::span<const float> row) {
    return row[output] - (rival < 0 ? 0 : row[rival]);
  };
  const float usual =
      model_.kind == TargetKind::scores ? model_.linear_head(model_.dimension(), 0) : 0;
  std::vector<Share> shares = {{model_.dictionary.rows(), lead(linear_.row(sample)) - usual}};
  for (Index at = codes_.starts[sample]; at < codes_.starts[sample + 1]; ++at) {
    const int atom = codes_.columns[at];
    shares.push_back({atom, codes_.values[at] * lead(model_.code_weights.row(atom))});
  }
  double total = 0;
  for (const Share& term : shares) total += std::abs(term.share);
  for (Share& term : shares) term.share = total > 0 ? static_cast<float>(term.share / total) : 0;
  std::ranges::sort(shares, {},
                    [](const Share& term) { return std::pair(-std::abs(term.share), term.atom); });
  return shares;
}

void predict_blocks(const ClassifierModel& model, const OpenMatrix& features, const Run& run,
                    const std::function<void(const Predictions&)>& take) {
  const Index block = block_count(1 << 21, model.dimension() + model.linear_head.cols() + 64);
  std::optional<HostCoder> coder = coder_of(model, run.backend);
  Matrix<float> storage;
  run.monitor.begin("predicting", block_count(features.rows(), block));
  for (Index first = 0; first < features.rows(); first += block) {
    const Predictions predictions(model, coder,
                                  features.view(first, std::min(block, features.rows() - first),
                                                model.schema.origin, storage));
    require_no_overflow<float>(predictions.outputs(), features.source() + ": its predictions");
    take(predictions);
    features.release_pages();
    run.monitor.advance("");
  }
}

}  // namespace taskdict
