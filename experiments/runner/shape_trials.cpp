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

// On every rank. A method that does not learn ignores the model.
Matrix<double> vectors_of(RetrievalMethod method, const BagModel& model, DescribedShapes shapes,
                          const JobConfig& config, const Run& run) {
  Matrix<double> vectors =
      learns(method)                  ? shape_vectors(run.backend, model, shapes).cast<double>()
      : method == RetrievalMethod::d2 ? distance_histograms(shapes, run.ranks)
      : method == RetrievalMethod::shapedna
          ? shape_dna(shapes, config.shape_protocol.shapedna_eigenvalues, run.ranks)
          : mean_descriptors(shapes);
  run.ranks.sum(vectors.values());  // Those of another rank's shapes are 0.
  return vectors;
}

Metric metric_of(RetrievalMethod method, const BagModel& model) {
  if (learns(method)) return model.distance();
  return method == RetrievalMethod::shapedna ? Metric::l2 : Metric::l1;
}

std::string data_keys(const JobConfig& config) {
  return settings_text(config, [](std::string_view key) { return key.starts_with("data."); });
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
    for (const RetrievalMethod method : collections_.at(data_keys(config)).methods(config)) {
      names.push_back(name_of(method, retrieval_method_names()));
    }
    return names;
  }

  bool uses(const std::string& method, const std::string& key) const override {
    return method_uses(retrieval_method(method), key);
  }

  bool is_shared() const override { return true; }

  Trial run(const JobConfig& config, const std::string& name, Index number,
            Checkpoint& checkpoint) override {
    const RetrievalMethod method = retrieval_method(name);
    const ShapeSplit split = draw_shape_split(collection(config).files(), config, number);
    Trial trial;
    const auto describe = [&](std::span<const ShapeRef> part) {
      const Stopwatch stopwatch;
      std::vector<const DescribedShape*> shapes = described(config, part);
      trial.seconds["describe"] += stopwatch.seconds();
      return shapes;
    };
    TrainedBagModel trained;
    if (learns(method)) {
      const auto loaded = describe(split.train);
      const JobConfig settled = collection(config).settled(config);
      const Stopwatch stopwatch;
      trained = learn_shapes(split.train, loaded, settled, method,
                             Random(config.seed).fork("training", number), learnt_[number],
                             run_.with(checkpoint));
      trained.model.file_settings = collection(config).file_settings();
      trial.seconds["train"] = stopwatch.seconds();
    }

    const auto encode = [&](std::span<const ShapeRef> part) {
      const std::vector<const DescribedShape*> shapes = describe(part);
      const Stopwatch stopwatch;
      Matrix<double> vectors = vectors_of(method, trained.model, shapes, config, run_);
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
    const bool has_points = collection(config).settled(config).shapes.describe.descriptor.kind ==
                            DescriptorKind::points;
    return describe_protocol(collection(config).files(), config) +
           (has_points ? " The descriptors are of points on the shapes." : "");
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
    const std::vector<const DescribedShape*> shapes = described(config, shown);

    report::TestedShapes tested;
    tested.shapes.assign(shown.begin(), shown.end());
    tested.load = [&](Index i) {
      return store(config).get({&shown[i], 1}, run_.local())[0]->shape;
    };
    for (Index i = 0; i < std::ssize(shown); ++i) {
      if (!shown[i].label.empty()) tested.queries.push_back(i);
    }
    for (const auto& [method, path] : models) {
      if (retrieval_method(method) == RetrievalMethod::unsupervised_metric) continue;
      const BagModel model = to_bag_model(read_model(path), path);
      tested.bags[model.options.dictionary.method] =
          vectors_of(retrieval_method(method), model, shapes, config, run_);
      tested.models[model.options.dictionary.method] = model;
    }
    if (!run_.leads()) return {};
    tested.cache = files_.reading.cache;
    return report::illustrate_shapes(run_.backend, tested);
  }

 private:
  const ShapeCollection& collection(const JobConfig& config) {
    return collections_.try_emplace(data_keys(config), files_.data, config, files_.reading, run_)
        .first->second;
  }

  // Only the descriptors of the latest settings are kept, since they fill most of the memory.
  ShapeStore& store(const JobConfig& config) {
    std::string keys = settings_text(config, [](std::string_view key) {
      return key == "seed" || key.starts_with("data.") || key.starts_with("mesh.") ||
             key.starts_with("descriptor.") || key.starts_with("metric.") || key == "run.methods";
    });
    if (config.shapes.pooling == Pooling::moments) keys += "moments";
    if (!store_ || keys != store_keys_) {
      store_.emplace(collection(config).loader(config, files_.reading.cache));
      elsewhere_ = collection(config).elsewhere(config);
      store_keys_ = keys;
    }
    return *store_;
  }

  std::vector<const DescribedShape*> described(const JobConfig& config,
                                               std::span<const ShapeRef> part) {
    const ShapeCollection& all = collection(config);
    std::vector<ShapeRef> own;
    std::ranges::copy_if(part, std::back_inserter(own),
                         [&](const ShapeRef& shape) { return all.holds(shape); });
    const std::vector<const DescribedShape*> loaded = store(config).get(own, run_.local());
    std::vector<const DescribedShape*> shapes;
    for (auto next = loaded.begin(); const ShapeRef& shape : part)
      shapes.push_back(all.holds(shape) ? *next++ : &elsewhere_);
    run_.ranks.meet();
    return shapes;
  }

  ExperimentFiles files_;
  Run run_;
  std::map<std::string, ShapeCollection> collections_;  // By their keys under `data`.
  std::optional<ShapeStore> store_;
  std::string store_keys_;
  DescribedShape elsewhere_;
  std::map<Index, LearntDictionaries> learnt_;  // By the split.
};

}  // namespace

std::unique_ptr<Trials> shape_trials(const ExperimentFiles& files, const Run& run) {
  return std::make_unique<ShapeTrials>(files, run);
}

}  // namespace taskdict
