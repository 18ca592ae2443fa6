#include "api/arguments.hpp"

#include "core/installation.hpp"
#include "io/dataset/labels.hpp"

namespace taskdict::v1 {
namespace {

bool starts_with_any(const std::string& key, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts,
                             [&](std::string_view start) { return key.starts_with(start); });
}

Path usual_config(Task task) {
  const Path folder = installed_configs();
  if (folder.empty())
    throw input_error("the installed configs are missing from share/taskdict/configs");
  return folder / (name_of(task, task_names()) + ".toml");
}

JobConfig loaded(const Path& base, const Settings& settings, Task task) {
  const JobConfig config = load_config(base, {});
  if (config.task != task) {
    throw input_error("{}: is a config for {}, not for {}", base.string(),
                      name_of(config.task, task_names()), name_of(task, task_names()));
  }
  if (settings.contains("task"))
    throw input_error("task cannot be set: the model's class decides it");
  return with_changes(config, {settings.begin(), settings.end()});
}

}  // namespace

JobConfig resolved(const Config& config, Task task) {
  for (const auto& [key, value] : config.settings) {
    if (key == "data.label_case" || key == "data.keep_columns") continue;
    if (starts_with_any(key, {"data.", "split.", "run.", "retrieval.", "robustness.", "shapedna."}))
      throw input_error("{} has no effect here: only the program reads it", key);
  }
  return loaded(config.base.empty() ? usual_config(task) : config.base, config.settings, task);
}

JobConfig resolved_for_coder(const Config& config) {
  if (load_config(config.base, {}).task == Task::dictionary)
    return resolved(config, Task::dictionary);
  JobConfig all = loaded(config.base, config.settings, Task::shapes);
  for (const auto& [key, value] : config.settings) {
    if (!starts_with_any(key, {"coding.", "dictionary.atoms", "dictionary.samples",
                               "dictionary.iterations", "seed"})) {
      throw input_error("{} has no effect on a sparse coder", key);
    }
  }
  ShapeOptions own;
  own.coding = all.shapes.coding;
  own.dictionary = all.shapes.dictionary;
  own.dictionary.method = ShapeMethod::unsupervised;
  own.normalise_files = false;
  all.shapes = own;
  return all;
}

TargetSet numbered(const Targets& targets, Index samples, const std::string& name) {
  const auto require_all = [&](const auto& entries) {
    if (std::ssize(entries) != samples)
      throw input_error("{} has {} entries, but there are {} samples", name, entries.size(),
                        samples);
  };
  if (const auto* labels = std::get_if<Labels>(&targets)) {
    require_all(*labels);
    return number_labels(*labels);
  }
  if (const auto* sets = std::get_if<LabelSets>(&targets)) {
    require_all(*sets);
    TargetSet found = number_labels(*sets);
    if (found.names.empty()) throw input_error("{}: no sample has a label", name);
    return found;
  }
  if (const auto* scores = std::get_if<Scores>(&targets)) {
    require_all(*scores);
    checked(MatrixView<float>{scores->data(), samples, 1}, name);
    return {TargetKind::scores, {}, {}, *scores};
  }
  if (const auto* scores = std::get_if<PreciseScores>(&targets)) {
    require_all(*scores);
    require_finite_entries<float>(MatrixView<double>{scores->data(), samples, 1}, name);
    return narrowed_scores(*scores);
  }
  return {};
}

LabelSets named(const TargetSet& targets) {
  LabelSets sets;
  for (const std::vector<int>& own : targets.labels) {
    Labels& names = sets.emplace_back();
    for (const int label : own) names.push_back(targets.names[label]);
  }
  return sets;
}

OpenMatrix opened(const Features& features, const std::string& name) {
  return std::visit([&](auto rows) { return OpenMatrix(name, rows, features.columns); },
                    features.values);
}

OpenMatrix conformed(const Features& features, const std::string& name, const FeatureSchema& schema,
                     const Run& run) {
  OpenMatrix matrix = opened(features, name);
  if (features.columns.empty() && matrix.cols() != schema.dimension) {
    throw input_error("{} is {} x {}, but must have {} column(s)", name, matrix.rows(),
                      matrix.cols(), schema.dimension);
  }
  conform(matrix, schema, the_model, run.monitor);
  return matrix;
}

TargetSet known_targets(const Targets& targets, const OpenMatrix& matrix, FeatureFiles& files) {
  files.labels = "targets";
  if (matrix.rows() == 0) throw input_error("{} has no rows", matrix.source());
  return with_label_case(numbered(targets, matrix.rows(), files.labels), files.label_case,
                         files.labels);
}

Targets public_answers(const TargetSet& answers, double score_origin) {
  if (answers.kind == TargetKind::scores) {
    if (score_origin == 0) return answers.scores;
    PreciseScores scores;
    for (const float score : answers.scores) scores.push_back(score_origin + score);
    return scores;
  }
  if (answers.kind == TargetKind::label_sets) return named(answers);
  Labels labels;
  for (const int label : answers.classes()) labels.push_back(answers.names[label]);
  return labels;
}

Targets public_outcomes(TargetKind kind, const Words& names) {
  if (kind == TargetKind::classes) return names;
  if (kind == TargetKind::label_sets) return LabelSets{names};
  if (kind == TargetKind::scores) return Scores();
  return {};
}

}  // namespace taskdict::v1
