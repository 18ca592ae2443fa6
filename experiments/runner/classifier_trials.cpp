// The task-driven classifier, beside a linear model and a dictionary that has seen no labels.
#include "core/stopwatch.hpp"
#include "io/store/fingerprint.hpp"
#include "pipeline/classifier.hpp"
#include "protocols/attribute_scores.hpp"
#include "report/classifier_examples.hpp"
#include "runner/attribute_trials.hpp"
#include "runner/trials.hpp"

namespace taskdict {
namespace {

class ClassifierTrials final : public Trials {
 public:
  ClassifierTrials(const Path& folder, const Run& run)
      : features_(folder, run), folder_(folder), run_(run) {}

  Json plan(const JobConfig& config) override {
    const FeatureSet& set = features_.data(config);
    check_targets(set.targets, config, run_);
    check_image(config.classifier, set.features.cols());
    samples_ = set.features.rows();
    const std::string& name = config.feature_protocol.unlabelled;
    unlabelled_[name] = Fingerprint().add<float>(unlabelled(config).values()).value();
    Json listed = Json::array();
    for (const auto& [rows, novel] : features_.plan(config))
      listed.push_back(
          {{"train", rows.train}, {"validation", rows.validation}, {"test", rows.test}});
    return listed;
  }

  std::uint64_t fingerprint() const override {
    Fingerprint print;
    print.add(features_.fingerprint());
    for (const auto& [name, contents] : unlabelled_) print.add(contents);
    return print.value();
  }

  Words methods(const JobConfig& config) const override {
    Words names;
    for (const ClassifierMethod method : config.classifier_methods)
      names.push_back(name_of(method, classifier_method_names()));
    return names;
  }

  bool uses(const std::string& method, const std::string& key) const override {
    if (key == "run.methods") return false;
    if (method == "unsupervised") return key != "training.rate" && key != "head.linear";
    return method == "classifier" || key == "seed" || key.starts_with("split.") ||
           key.starts_with("preprocess.") || (key.starts_with("data.") && key != "data.unlabelled");
  }

  Trial run(const JobConfig& config, const std::string& method, Index split,
            Checkpoint& checkpoint) override {
    const FeatureSet& set = features_.data(config);
    const Split rows = plan_feature_split(set, folder_, config, split).known;
    const Random random = Random(config.seed).fork("training", split);
    JobConfig own = config;
    if (method == "unsupervised") {
      own.classifier.rate = 0;
      own.classifier.linear = false;
    }
    Stopwatch stopwatch;
    const auto trained = std::make_shared<const TrainedClassifier>(with_error_context(folder_, [&] {
      return method == "logistic"
                 ? train_linear_model(set, rows.train, own.classifier, random, run_.local())
                 : fit_classifier(set, rows.train, unlabelled(own), own, random,
                                  run_.local().with(checkpoint));
    }));

    Trial trial;
    trial.seconds["train"] = stopwatch.lap();
    for (const auto& [part, held] : {std::pair("", &rows.test), {"validation", &rows.validation}}) {
      if (held->empty()) continue;
      for (const auto& [metric, value] : score_predictions(
               predict(trained->model, set, *held).answers(), set.targets.select(*held), false))
        trial.scores.push_back({part, metric, value});
    }
    trial.seconds["score"] = stopwatch.lap();

    // A linear model has no epochs, and is drawn as a level line.
    Trial::Curve& curve = trial.curves.emplace_back(
        Trial::Curve{"Training loss", "Epoch", "Mean loss", {}, trained->losses});
    curve.y.resize(config.classifier.epochs, curve.y.back());
    std::string table = "epoch,loss\n";
    for (const double loss : curve.y) {
      curve.x.push_back(static_cast<double>(curve.x.size() + 1));
      table += fmt::format("{},{:.9g}\n", curve.x.size(), loss);
    }
    if (method == "logistic") return trial;
    trial.files = {{"models", "model",
                    [trained](const Path& path) { write_model(path, to_stored(trained->model)); }},
                   {"losses", "csv", [table](const Path& path) { write_bytes(path, table); }}};
    return trial;
  }

  std::string summary(const JobConfig& config) override {
    return split_summary(features_.data(config), folder_, config);
  }

  Json details() const override { return {{"samples", samples_}}; }

  std::vector<report::Section> illustrate(const JobConfig& config,
                                          const std::map<std::string, Path>& models) override {
    const FeatureSet& set = features_.data(config);
    const std::vector<Index> rows = plan_feature_split(set, folder_, config, 0).known.test;
    std::vector<report::Section> sections = {{"Errors", {}}, {"Atoms", {}}};
    for (const auto& [method, file] : models) {
      const ClassifierModel model = to_classifier_model(read_model(file), file);
      const Predictions predictions = predict(model, set, rows);
      if (model.kind == TargetKind::classes) {
        sections[0].blocks.emplace_back(
            confusion_matrix(predictions.answers(), set.targets.select(rows), method));
      }
      if (model.options.image.empty()) {
        sections[1].blocks.emplace_back(atom_table(model, predictions.codes(), method));
      } else {
        sections[1].blocks.emplace_back(atom_pictures(model, predictions.codes(), method));
      }
    }
    std::erase_if(sections, [](const report::Section& section) { return section.blocks.empty(); });
    return sections;
  }

 private:
  Matrix<float> unlabelled(const JobConfig& config) {
    return read_unlabelled(folder_, config, features_.data(config).schema, run_.local());
  }

  Predictions predict(const ClassifierModel& model, const FeatureSet& set,
                      std::span<const Index> rows) const {
    std::optional<HostCoder> coder = coder_of(model, run_.backend);
    return {model, coder, set.features.select_rows(rows)};
  }

  AttributeTrials features_;  // Reads the folder, and plans its splits.
  Path folder_;
  Run run_;
  Index samples_ = 0;
  std::map<std::string, std::uint64_t> unlabelled_;  // The fingerprint of each file.
};

}  // namespace

std::unique_ptr<Trials> classifier_trials(const ExperimentFiles& files, const Run& run) {
  return std::make_unique<ClassifierTrials>(files.data, run);
}

}  // namespace taskdict
