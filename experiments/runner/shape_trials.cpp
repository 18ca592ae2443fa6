// The experiments of Litman et al.: train on a few shapes, and let the others query each other.
#include <set>

#include "baselines/shape_signatures.hpp"
#include "core/stopwatch.hpp"
#include "io/store/fingerprint.hpp"
#include "pipeline/shapes/training.hpp"
#include "protocols/shape_collection.hpp"
#include "report/shape_pictures.hpp"
#include "runner/shape_results.hpp"

namespace taskdict {
namespace {

RetrievalMethod retrieval_method(const std::string& name) {
  const Names<RetrievalMethod>& names = retrieval_method_names();
  return std::ranges::find(names, name, [](const auto& entry) { return entry.first; })->second;
}

Words names_of(std::span<const ShapeRef> refs) {
  Words names(refs.size());
  std::ranges::transform(refs, names.begin(), &ShapeRef::name);
  return names;
}

ShapeMethod dictionary_method(RetrievalMethod method) {
  if (method == RetrievalMethod::vq) return ShapeMethod::vq;
  return method == RetrievalMethod::supervised ? ShapeMethod::supervised
                                               : ShapeMethod::unsupervised;
}

// A method that does not learn ignores the model.
Matrix<double> vectors_of(Backend& backend, RetrievalMethod method, const BagModel& model,
                          LoadedShapes shapes, const JobConfig& config) {
  if (learns(method)) return encode_shapes(backend, model, shapes_in(shapes)).cast<double>();
  return method == RetrievalMethod::shapedna
             ? shape_dna(shapes, config.shape_protocol.shapedna_eigenvalues)
             : mean_descriptors(shapes);
}

Metric metric_of(RetrievalMethod method, const BagModel& model) {
  if (learns(method)) return model.options.loss.metric;
  return method == RetrievalMethod::shapedna ? Metric::l2 : Metric::l1;
}

class ShapeTrials final : public Trials {
 public:
  ShapeTrials(ExperimentFiles files, const Run& run) : files_(std::move(files)), run_(run) {}

  Json plan(const JobConfig& config) override {
    const ShapeCollection& shapes = collection(config);
    shapes.settled(config);
    Json listed = Json::array();
    for (Index i = 0; i < config.splits; ++i) {
      const ShapeSplit split = with_error_context(
          files_.data, [&] { return draw_shape_split(shapes.files(), config, i); });
      Json& parts = listed.emplace_back(Json{{"train", names_of(split.train)}});
      if (!split.validation.empty()) parts["validation"] = names_of(split.validation);
      parts["test"] = names_of(split.test);
    }
    return listed;
  }

  std::uint64_t fingerprint() const override {
    Fingerprint print;
    for (const auto& [keys, shapes] : collections_) print.add(shapes.fingerprint());
    return print.value();
  }

  Words methods(const JobConfig& config) const override {
    Words names;
    for (const RetrievalMethod method : config.shape_protocol.methods) {
      names.push_back(name_of(method, retrieval_method_names()));
    }
    return names;
  }

  bool uses(const std::string& method, const std::string& key) const override {
    return method_uses(retrieval_method(method), key);
  }

  void prepare(const JobConfig& config, const MethodsBySplit& trials) override {
    const Stopwatch stopwatch;
    std::vector<ShapeRef> wanted;
    for (const auto& [number, names] : trials) {
      const ShapeSplit split = draw_shape_split(collection(config).files(), config, number);
      const auto trains = [](const std::string& name) { return learns(retrieval_method(name)); };
      if (std::ranges::any_of(names, trains))
        std::ranges::copy(split.train, std::back_inserter(wanted));
      std::ranges::copy(split.validation, std::back_inserter(wanted));
      std::ranges::copy(split.test, std::back_inserter(wanted));
    }
    store(config).get(wanted, run_);
    preparing_seconds_ += stopwatch.seconds();
  }

  Trial run(const JobConfig& config, const std::string& name, Index number,
            Checkpoint& checkpoint) override {
    const RetrievalMethod method = retrieval_method(name);
    const ShapeSplit split = draw_shape_split(collection(config).files(), config, number);
    Trial trial;
    TrainedBagModel trained;
    if (learns(method)) {
      const auto loaded = shapes_in(described(config, split.train, trial));
      JobConfig settled = collection(config).settled(config);
      settled.shapes.dictionary.method = dictionary_method(method);
      const Stopwatch stopwatch;
      trained =
          learn_shapes(split.train, loaded, settled, Random(config.seed).fork("training", number),
                       learnt_[number], run_.local().with(checkpoint));
      trained.model.file_settings = collection(config).file_settings();
      trial.seconds["train"] = stopwatch.seconds();
    }

    const auto encode = [&](std::span<const ShapeRef> part) {
      const std::vector<const ShapeLoader::Loaded*> shapes = described(config, part, trial);
      const Stopwatch stopwatch;
      Matrix<double> vectors = vectors_of(run_.backend, method, trained.model, shapes, config);
      trial.seconds["encode"] += stopwatch.seconds();
      return vectors;
    };
    const Metric metric = metric_of(method, trained.model);
    const Matrix<double> tested = encode(split.test);
    record_test(trial, {split.test, tested, metric});
    if (const ShapeHash& hash = trained.model.hash; hash.bits() > 0) {
      const Bits codes = hash_bags(run_.backend, hash, tested.cast<float>());
      record_hamming(trial, {split.test, codes.unpacked().cast<double>(), Metric::hamming});
    }
    if (!split.validation.empty()) {
      record_validation(trial, {split.validation, encode(split.validation), metric});
    }
    if (learns(method)) record_training(trial, trained);
    return trial;
  }

  std::string summary(const JobConfig& config) override {
    return describe_protocol(collection(config).files(), config);
  }

  Json details() const override {
    const ShapeCollection& shapes = collections_.begin()->second;
    return {{"shapes", shapes.files().labelled.size()},
            {"copies", shapes.files().copies},
            {"skipped", shapes.skipped()}};
  }

  // Pictures are drawn from files, and one for each origin keeps a query from its own copies.
  std::vector<report::Section> illustrate(const JobConfig& config,
                                          const std::map<std::string, Path>& models) override {
    if (models.empty()) return {};
    std::vector<ShapeRef> shown = draw_shape_split(collection(config).files(), config, 0).test;
    std::set<std::string> origins;
    std::erase_if(shown, [&](const ShapeRef& shape) {
      return shape.copy_of || !origins.insert(shape.origin()).second;
    });
    const std::vector<const ShapeLoader::Loaded*> shapes = store(config).get(shown, run_.local());

    report::TestedShapes tested;
    tested.shapes.assign(shown.begin(), shown.end());
    tested.load = [&](Index i) { return shapes[i]->shape; };
    for (Index i = 0; i < std::ssize(shown); ++i) {
      if (!shown[i].label.empty()) tested.queries.push_back(i);
    }
    for (const auto& [method, path] : models) {
      const BagModel model = to_bag_model(read_model(path), path);
      tested.models[model.options.dictionary.method] = model;
    }
    tested.cache = files_.reading.cache;
    return report::illustrate_shapes(run_.backend, tested);
  }

 private:
  const ShapeCollection& collection(const JobConfig& config) {
    const std::string keys =
        settings_text(config, [](std::string_view key) { return key.starts_with("data."); });
    return collections_.try_emplace(keys, files_.data, config, files_.reading, run_).first->second;
  }

  // Only the descriptors of the latest settings are kept, since they fill most of the memory.
  ShapeStore& store(const JobConfig& config) {
    const std::string keys = settings_text(config, [](std::string_view key) {
      return key == "seed" || key.starts_with("data.") || key.starts_with("mesh.") ||
             key.starts_with("descriptor.");
    });
    if (!store_ || keys != store_keys_) {
      store_.emplace(ShapeLoader{collection(config).settled(config).shapes, files_.reading.cache,
                                 config.seed});
      store_keys_ = keys;
    }
    return *store_;
  }

  std::vector<const ShapeLoader::Loaded*> described(const JobConfig& config,
                                                    std::span<const ShapeRef> part, Trial& trial) {
    const Stopwatch stopwatch;
    std::vector<const ShapeLoader::Loaded*> shapes = store(config).get(part, run_.local());
    trial.seconds["describe"] += stopwatch.seconds() + std::exchange(preparing_seconds_, 0);
    return shapes;
  }

  ExperimentFiles files_;
  Run run_;
  std::map<std::string, ShapeCollection> collections_;  // By their keys under `data`.
  std::optional<ShapeStore> store_;
  std::string store_keys_;
  double preparing_seconds_ = 0;                // Counted with this rank's next trial.
  std::map<Index, LearntDictionaries> learnt_;  // By the split.
};

}  // namespace

std::unique_ptr<Trials> shape_trials(const ExperimentFiles& files, const Run& run) {
  return std::make_unique<ShapeTrials>(files, run);
}

}  // namespace taskdict
