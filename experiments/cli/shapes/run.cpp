// The experiments of Litman et al.: train on a few shapes, and let the others query each other.
#include <set>

#include "cli/shapes/collection.hpp"
#include "cli/shapes/outcomes.hpp"
#include "core/error.hpp"
#include "io/store/fingerprint.hpp"
#include "learn/shapes/model.hpp"
#include "protocols/shape_methods.hpp"
#include "report/shape_pictures.hpp"

namespace taskdict::commands {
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

class ShapeTrials final : public Trials {
 public:
  ShapeTrials(const Arguments& arguments, Backend& backend, Console& console)
      : arguments_(arguments), backend_(backend), console_(console) {}

  Json plan(const JobConfig& config) override {
    const ShapeCollection& shapes = collection(config);
    shapes.settled_options(config);
    Json listed = Json::array();
    for (Index i = 0; i < config.splits; ++i) {
      const ShapeSplit split = with_error_context(
          arguments_.data, [&] { return draw_shape_split(shapes.files(), config, i); });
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
    store(config).get(wanted, console_, console_.ranks());
    preparing_seconds_ += stopwatch.seconds();
  }

  Trial run(const JobConfig& config, const std::string& name, Index number,
            Checkpoint& checkpoint) override {
    const RetrievalMethod method = retrieval_method(name);
    const ShapeSplit split = draw_shape_split(collection(config).files(), config, number);
    Trial trial;
    TrainedBagModel trained;
    if (learns(method)) {
      const TrainingSet set = {shapes_in(described(config, split.train, trial)),
                               labels_of(split.train)};
      const Stopwatch stopwatch;
      trained =
          learner_.train(backend_, method, set, config, collection(config).settled_options(config),
                         number, console_, checkpoint);
      trained.model.from_descriptor_files = !collection(config).has_meshes();
      trial.seconds["train"] = stopwatch.seconds();
    }

    const auto encode = [&](std::span<const ShapeRef> part) {
      const std::vector<const DescribedShape*> shapes = described(config, part, trial);
      const Stopwatch stopwatch;
      Matrix<double> vectors = vectors_of(backend_, method, trained.model, shapes, config);
      trial.seconds["encode"] += stopwatch.seconds();
      return vectors;
    };
    const Metric metric = metric_of(method, trained.model);
    const Matrix<double> tested = encode(split.test);
    record_test(trial, {split.test, tested, metric});
    if (const ShapeHash& hash = trained.model.hash; hash.bits() > 0) {
      const Bits codes = hash_bags(backend_, hash, tested.cast<float>());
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
    return {{"shapes", shapes.files().labelled.size()}, {"skipped", shapes.skipped()}};
  }

  // Pictures are drawn from files, and one for each origin keeps a query from its own copies.
  std::vector<report::Section> illustrate(const JobConfig& config,
                                          const std::map<std::string, Path>& models) override {
    if (models.empty()) return {};
    std::vector<ShapeRef> shown = draw_shape_split(collection(config).files(), config, 0).test;
    std::set<std::string> origins;
    std::erase_if(shown, [&](const ShapeRef& shape) {
      return shape.recipe || !origins.insert(origin_of(shape)).second;
    });
    const std::vector<const DescribedShape*> shapes = store(config).get(shown, console_);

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
    tested.cache = arguments_.cache;
    return report::illustrate_shapes(backend_, tested);
  }

 private:
  const ShapeCollection& collection(const JobConfig& config) {
    const std::string keys =
        settings_text(config, [](std::string_view key) { return key.starts_with("data."); });
    return collections_.try_emplace(keys, arguments_, config, console_).first->second;
  }

  // Only the descriptors of the latest settings are kept, since they fill most of the memory.
  ShapeStore& store(const JobConfig& config) {
    const std::string keys = settings_text(config, [](std::string_view key) {
      return key == "seed" || key.starts_with("data.") || key.starts_with("mesh.") ||
             key.starts_with("descriptor.");
    });
    if (!store_ || keys != store_keys_) {
      store_ = std::make_unique<ShapeStore>(collection(config).settled_options(config), config.seed,
                                            arguments_.cache);
      store_keys_ = keys;
    }
    return *store_;
  }

  std::vector<const DescribedShape*> described(const JobConfig& config,
                                               std::span<const ShapeRef> part, Trial& trial) {
    const Stopwatch stopwatch;
    std::vector<const DescribedShape*> shapes = store(config).get(part, console_);
    trial.seconds["describe"] += stopwatch.seconds() + std::exchange(preparing_seconds_, 0);
    return shapes;
  }

  const Arguments& arguments_;
  Backend& backend_;
  Console& console_;
  std::map<std::string, ShapeCollection> collections_;  // By their keys under `data`.
  std::unique_ptr<ShapeStore> store_;
  std::string store_keys_;
  double preparing_seconds_ = 0;  // Counted with this rank's next trial.
  ShapeLearner learner_;
};

}  // namespace

Outcome run_shapes(const Arguments& arguments, const JobConfig& config, Console& console) {
  return run_experiment(arguments, config, console, [&](Backend& backend) {
    return std::make_unique<ShapeTrials>(arguments, backend, console);
  });
}

}  // namespace taskdict::commands
