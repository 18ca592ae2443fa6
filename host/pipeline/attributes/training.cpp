#include "pipeline/attributes/training.hpp"

#include <ranges>

#include "core/stopwatch.hpp"
#include "io/array/matrix_file.hpp"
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

FeatureSet load_feature_set(const Path& folder, const FeatureFiles& files, const Run& run) {
  FeatureSet set = read_feature_set(folder, files, run.ranks);
  if (set.may_be_turned) {
    run.warn(
        "{}: the matrix is square, so the labels cannot show its orientation; its rows are taken "
        "as "
        "the samples",
        files.features);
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
  warn_of_odd_classes(set.targets, config.feature_protocol.files.labels, run);
  if (const std::string& earlier = config.feature_protocol.dictionary; !earlier.empty()) {
    run.note(
        "Keeping the preprocessing and the dictionary of {}: of the method's keys, only "
        "classifier.* apply",
        earlier);
    return reuse_model_file(earlier,
                            select_rows(set.features, places_among(set, training, run.ranks)),
                            set.targets.select(training), options.predictor, random, run);
  }
  warn_of_settings(options, set.features, run);
  TrainedBinaryModel trained = train_attribute_model(set, training, folder, options, random, run);
  if (options.preprocess.embedding.enabled && !trained.model.options.preprocess.embedding.enabled) {
    run.warn(
        "most classes have fewer than 3 training samples, so the kernel embedding is left out");
  }
  return trained;
}

AttributeTraining train_attributes(const Path& folder, const JobConfig& config,
                                   const Output& output, const Run& run) {
  const FeatureFiles& files = config.feature_protocol.files;
  const std::vector<Path> further = further_files(folder, config);
  for (const std::string& name : {files.features, files.labels, files.scores})
    check_apart(output.path, folder / name);
  for (const Path& file : further) check_apart(output.path, file);
  const ModelOutput file(output, run);
  const FeatureSet set = load_feature_set(folder, files, run);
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

}  // namespace taskdict
