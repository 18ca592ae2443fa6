#include "pipeline/attributes/training.hpp"

#include <ranges>

#include <utility>
#include "core/stopwatch.hpp"
#include "io/array/matrix_file.hpp"
#include "io/dataset/shape_folder.hpp"
#include "io/store/fingerprint.hpp"
#include "io/text.hpp"
#include "linalg/algebra.hpp"
#include "pipeline/attributes/warnings.hpp"
#include "pipeline/model_output.hpp"

namespace taskdict {
namespace {

// `list` is a file in the folder, or names between commas.
std::vector<Index> listed_samples(const TargetSet& targets, const Path& folder,
                                  const std::string& key, const std::string& list) {
  if (std::error_code error; list.find(',') == list.npos || exists(folder / list, error)) {
    return samples_of_classes(targets, folder / list);
  }
  Words names;
  for (const auto name : std::views::split(list, ',')) {
    const std::string_view trimmed = trim({name.begin(), name.end()});
    if (!trimmed.empty()) names.emplace_back(trimmed);
  }
  if (names.empty()) throw input_error("{}: lists no classes", key);
  return samples_labelled(targets, names, key);
}

// The folder alone, as `none`, unless the features lie in its subfolders.
std::map<SplitPart, Path> part_folders(const Path& folder, const FeatureFiles& files) {
  std::map<SplitPart, Path> parts;
  if (std::error_code absent;
      is_directory(folder, absent) && !exists(MatrixSource(folder / files.features).path, absent)) {
    for (const Path& entry : visible_entries(folder)) {
      const SplitPart part = split_part(entry.filename().native());
      if (part == SplitPart::none || !is_directory(entry, absent) ||
          parts.emplace(part, entry).second)
        continue;
      throw input_error("{} and {} are both the same part of a split; keep one",
                        parts[part].string(), entry.string());
    }
  }
  if (!parts.contains(SplitPart::train)) return {{SplitPart::none, folder}};
  return parts;
}

TargetSet joined_targets(TargetSet first, const TargetSet& second) {
  first.scores.insert(first.scores.end(), second.scores.begin(), second.scores.end());
  if (first.labels.empty()) return first;
  NamedLabels samples;
  for (const TargetSet* part : {&std::as_const(first), &second}) {
    for (const std::vector<int>& own : part->labels) {
      Words& names = samples.emplace_back();
      for (const int label : own) names.push_back(part->names[label]);
    }
  }
  return number_labels(samples, first.names);
}

BinaryModel earlier_model(const JobConfig& config) {
  const std::string& file = config.feature_protocol.dictionary;
  return to_binary_model(read_model(file), file);
}

void keep_training_part(FeatureSet& set, const Run& run) {
  std::vector<Index> rows = numbers_between(0, set.samples());
  const auto held_out =
      std::erase_if(rows, [&](Index row) { return set.parts[row] != SplitPart::train; });
  run.note("The column split holds out {} samples; split.random = true learns from them too.",
           held_out);
  set.features = set.features.select_rows(places_among(set, rows, run.ranks));
  set.targets = set.targets.select(rows).without_unused_names();
  set.rows_elsewhere = std::ssize(rows) - set.features.rows();
  set.parts.clear();
}

ColumnRules column_rules(const JobConfig& config) {
  return {config.feature_protocol.files.columns.kept,
          !scales_each_sample(config.attributes.preprocess.normalisation)};
}

}  // namespace

std::vector<Index> novel_samples(const TargetSet& targets, const Path& folder,
                                 const FeatureProtocol& protocol) {
  if (protocol.novel_classes.empty()) return {};
  if (targets.kind != TargetKind::classes)
    throw input_error("data.novel_classes needs one label a sample");
  return listed_samples(targets, folder, "data.novel_classes", protocol.novel_classes);
}

std::vector<Index> known_samples(const FeatureRows& set, const Path& folder,
                                 const FeatureProtocol& protocol) {
  std::vector<Index> rows = numbers_between(0, set.samples());
  if (!protocol.classes.empty())
    rows = listed_samples(set.targets, folder, "data.classes", protocol.classes);
  std::vector<Index> novel = novel_samples(set.targets, folder, protocol);
  std::ranges::sort(novel);
  const auto is_novel = [&](Index row) { return std::ranges::binary_search(novel, row); };
  if (const auto both = std::ranges::find_if(rows, is_novel);
      both != rows.end() && !protocol.classes.empty()) {
    throw input_error("{} and {} both list {}", protocol.classes, protocol.novel_classes,
                      set.targets.names[set.targets.labels[*both].front()]);
  }
  std::erase_if(rows, is_novel);
  if (rows.empty()) {
    throw input_error("{} lists every class, and leaves none to learn from",
                      protocol.novel_classes);
  }
  return rows;
}

FeatureSchema settle_columns(OpenMatrix& matrix, const TargetSet& targets, const JobConfig& config,
                             const Run& run) {
  const std::string& earlier = config.feature_protocol.dictionary;
  if (earlier.empty()) return choose_features(matrix, targets, column_rules(config), run.monitor);
  FeatureSchema schema = earlier_model(config).schema;
  conform(matrix, schema, earlier, run.monitor);
  return schema;
}

FeatureSet load_feature_set(const Path& folder, const JobConfig& config, Parts parts,
                            const Run& run) {
  FeatureFiles files = config.feature_protocol.files;
  files.columns = column_rules(config);
  Monitor& monitor = run.leads() ? run.monitor : no_monitor();
  std::map<SplitPart, Path> folders = part_folders(folder, files);
  if (folders.size() > 1 && parts == Parts::training && !config.random_splits) {
    folders.erase(std::next(folders.begin()), folders.end());
    run.note("Learning from {} alone; split.random = true takes the other parts too.",
             folders.begin()->second.string());
  }
  const Communicator& readers = folders.size() == 1 ? run.ranks : alone();
  std::optional<FeatureSchema> given;
  if (!config.feature_protocol.dictionary.empty()) {
    given = earlier_model(config).schema;
    given->score_origin = 0;
  }
  FeatureSet set =
      read_feature_set(folders.begin()->second, files, readers, given ? &*given : nullptr, monitor);
  if (!folders.contains(SplitPart::none)) set.parts.clear();  // The folders say it.
  if (!set.parts.empty() && std::ranges::count(set.parts, SplitPart::train) == 0)
    throw input_error("{}: its column split has no sample to train on", folder.string());
  if (std::ranges::count(set.parts, SplitPart::train) == set.samples()) set.parts.clear();
  if (!set.parts.empty() && parts == Parts::training && !config.random_splits)
    keep_training_part(set, run);
  for (const auto& [part, path] : folders | std::views::drop(1)) {
    set.parts.resize(set.samples(), SplitPart::train);
    const FeatureSet more = read_feature_set(path, files, readers, &set.schema, monitor);
    set.features = stacked(set.features, more.features);
    set.targets = with_label_case(joined_targets(std::move(set.targets), more.targets),
                                  files.label_case, folder);
    set.parts.resize(set.samples(), part);
  }
  if (const Index samples = set.samples(); readers.count() < run.ranks.count()) {
    const Index own = run.ranks.own();
    set.features = set.features.select_rows(
        numbers_between(run.ranks.first_of(own, samples), run.ranks.first_of(own + 1, samples)));
    set.rows_elsewhere = samples - set.features.rows();
  }
  if (set.targets.kind == TargetKind::label_sets) {
    run.note("{}: a sample may have several of its {} labels", files.labels,
             set.targets.names.size());
  }
  return set;
}

TrainedBinaryModel fit_attributes(const FeatureRows& set, std::span<const Index> training,
                                  const Path& folder, const JobConfig& config, Random random,
                                  const Run& run) {
  const AttributeOptions& options = config.attributes;
  const std::string& labels = config.feature_protocol.files.labels;
  if (config.feature_protocol.classes.empty()) refuse_missing_labels(set.targets, labels);
  warn_of_odd_classes(set.targets, labels, run);
  if (const std::string& earlier = config.feature_protocol.dictionary; !earlier.empty()) {
    run.note(
        "Keeping the preprocessing and the dictionary of {}: of the method's keys, only "
        "classifier.* apply",
        earlier);
    return with_new_predictor(earlier_model(config),
                              select_rows(set.features, places_among(set, training, run.ranks)),
                              set.targets.select(training), options.predictor, random, run);
  }
  warn_of_settings(options, run);
  TrainedBinaryModel trained = train_attribute_model(set, training, folder, options, random, run);
  if (options.preprocess.embedding.enabled && !trained.model.options.preprocess.embedding.enabled) {
    run.warn(
        "most classes have fewer than 3 different training samples, so the embedding is left out");
  }
  return trained;
}

AttributeTraining train_attributes(const Path& folder, const JobConfig& config,
                                   const Output& output, const Run& run) {
  const std::vector<Path> further = further_files(folder, config);
  const ModelOutput file(output, run);
  file.check_apart_from(input_files(folder, config));
  const FeatureSet set = load_feature_set(folder, config, Parts::training, run);
  const std::vector<Index> rows = known_samples(set, folder, config.feature_protocol);

  Fingerprint data;
  data.add(fingerprint_of(set, run.ranks));
  for (const Path& other : further) data.add(read_bytes(other));
  AttributeTraining training;
  file.train(config, data.value(), [&](const Run& resumable) {
    const Stopwatch stopwatch;
    training = {fit_attributes(set, rows, folder, config, Random(config.seed), resumable),
                std::ssize(rows), stopwatch.seconds()};
    return to_stored(training.trained.model);
  });
  return training;
}

std::uint64_t fingerprint_of(const FeatureSet& set, Communicator& ranks) {
  Fingerprint print;
  print.add(set.features.cols())
      .add_shared(set.features.values(), ranks)
      .add<float>(set.targets.scores);
  for (const std::string& name : set.targets.names) print.add(name);
  for (const std::vector<int>& labels : set.targets.labels) print.add<int>(labels);
  if (!set.parts.empty()) print.add<SplitPart>(set.parts);
  return print.value();
}

std::vector<Path> further_files(const Path& folder, const JobConfig& config) {
  const FeatureProtocol& protocol = config.feature_protocol;
  const RelatednessOptions& relatedness = config.attributes.relatedness;
  std::vector<Path> files;
  for (const Path& source :
       {folder / protocol.classes, folder / protocol.novel_classes, folder / protocol.attributes,
        folder / protocol.attribute_classes, folder / relatedness.file, folder / relatedness.nodes,
        Path(protocol.dictionary)}) {
    const Path file = MatrixSource(source).path;
    if (std::error_code error; is_regular_file(file, error)) files.push_back(file);
  }
  return files;
}

std::vector<Path> input_files(const Path& folder, const JobConfig& config) {
  const FeatureFiles& named = config.feature_protocol.files;
  std::vector<Path> files = further_files(folder, config);
  if (const std::string& extra = config.feature_protocol.unlabelled; !extra.empty())
    files.push_back(folder / extra);
  for (const auto& [part, path] : part_folders(folder, named)) {
    for (const std::string& name : {named.features, named.labels, named.scores}) {
      if (!name.empty()) files.push_back(path / name);
    }
  }
  return files;
}

}  // namespace taskdict
