// `AttributeTrials` as the runner asks for them: by the names of methods, with curves and files.
#include "core/classes.hpp"
#include "report/atom_examples.hpp"
#include "runner/attribute_trials.hpp"
#include "runner/trials.hpp"

namespace taskdict {
namespace {

FeatureMethod feature_method(const std::string& name) {
  return std::ranges::find(feature_method_names(), name, &Names<FeatureMethod>::value_type::first)
      ->second;
}

std::vector<Trial::Curve> pass_curves(std::span<const ObjectiveTerms> history) {
  Trial::Curve objective{"Objective", "Pass", "Objective", {}, {}};
  Trial::Curve size{"Size of the dictionary", "Pass", "Atoms", {}, {}};
  for (const ObjectiveTerms& terms : history) {
    objective.x.push_back(static_cast<double>(objective.x.size() + 1));
    objective.y.push_back(terms.total());
    size.y.push_back(static_cast<double>(terms.atoms));
  }
  size.x = objective.x;
  return {objective, size};
}

std::string passes_table(std::span<const ObjectiveTerms> history) {
  std::string table = "pass,atoms,objective";
  for (const auto& [name, term] : objective_terms) table += fmt::format(",{}", name);
  for (Index pass = 0; pass < std::ssize(history); ++pass) {
    table += fmt::format("\n{},{},{:.9g}", pass + 1, history[pass].atoms, history[pass].total());
    for (const auto& [name, term] : objective_terms)
      table += fmt::format(",{:.9g}", history[pass].*term);
  }
  return table + "\n";
}

class AttributeExperiment final : public Trials {
 public:
  AttributeExperiment(const Path& folder, const Run& run) : trials_(folder, run), folder_(folder) {}

  Json plan(const JobConfig& config) override {
    Json listed = Json::array();
    for (const auto& [known, novel] : trials_.plan(config)) {
      Json split = {{"train", known.train}, {"validation", known.validation}, {"test", known.test}};
      if (!novel.test.empty()) {
        split.update({{"novel_train", novel.train},
                      {"novel_validation", novel.validation},
                      {"novel_test", novel.test}});
      }
      listed.push_back(split);
    }
    samples_ = trials_.data(config).features.rows();
    copies_ = count_copies(trials_.data(config).first_copies);
    return listed;
  }

  std::uint64_t fingerprint() const override { return trials_.fingerprint(); }

  Words methods(const JobConfig& config) const override {
    Words names;
    for (const FeatureMethod method : config.feature_protocol.methods) {
      names.push_back(name_of(method, feature_method_names()));
    }
    return names;
  }

  bool uses(const std::string& method, const std::string& key) const override {
    return trials_.uses(feature_method(method), key);
  }

  Trial run(const JobConfig& config, const std::string& method, Index split,
            Checkpoint& checkpoint) override {
    const FeatureOutcome outcome = trials_.run(config, feature_method(method), split, checkpoint);
    Trial trial;
    trial.seconds = {{"train", outcome.train_seconds}, {"score", outcome.score_seconds}};
    trial.scores = outcome.scores;
    if (const auto& [scores, queries, by_recall, by_depth] = outcome.retrieval; queries > 0) {
      trial.curves = {
          {"Precision and recall", "Recall", "Precision", by_recall.at, by_recall.precision},
          {"Precision at N", "N", "Precision", by_depth.at, by_depth.precision}};
    }

    const auto& trained = outcome.trained;
    if (!trained) return trial;
    trial.files.push_back({"models", "model", [trained](const Path& path) {
                             write_model(path, to_stored(trained->model));
                           }});
    if (trained->history.empty()) return trial;
    trial.files.push_back({"losses", "csv", [trained](const Path& path) {
                             write_bytes(path, passes_table(trained->history));
                           }});
    std::ranges::move(pass_curves(trained->history), std::back_inserter(trial.curves));
    return trial;
  }

  std::string summary(const JobConfig& config) override {
    return split_summary(trials_.data(config), folder_, config);
  }

  Json details() const override { return {{"samples", samples_}, {"copies", copies_}}; }

  std::vector<report::Section> illustrate(const JobConfig& config,
                                          const std::map<std::string, Path>& models) override {
    const auto file = models.find(name_of(FeatureMethod::attributes, feature_method_names()));
    if (file == models.end()) return {};
    const BinaryModel model = to_binary_model(read_model(file->second), file->second);
    const FeatureSet& set = trials_.data(config);
    const std::vector<Index> rows = plan_feature_split(set, folder_, config, 0).known.test;
    return {{"Atoms", {nearest_samples(model, set, rows)}}};
  }

 private:
  AttributeTrials trials_;
  Path folder_;
  Index samples_ = 0;
  Index copies_ = 0;
};

}  // namespace

std::unique_ptr<Trials> attribute_trials(const ExperimentFiles& files, const Run& run) {
  return std::make_unique<AttributeExperiment>(files.data, run);
}

}  // namespace taskdict
