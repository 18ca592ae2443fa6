#include "cli/features/advice.hpp"

#include "core/algebra.hpp"

namespace taskdict {
namespace {

// Whether a few columns hold nearly all the variance, as when they are in different units.
bool has_uneven_columns(const Matrix<float>& features, Ranks& ranks) {
  const Share share(features.rows(), ranks);
  std::vector<double> squares =
      share.pooled(column_variances(features, share.pooled(column_means(features))));
  std::erase(squares, 0);
  std::ranges::sort(squares);
  return !squares.empty() && squares.back() > 1e4 * squares[(squares.size() - 1) / 2];
}

bool looks_like_scores(const FeatureSet& set) {
  const auto is_number = [](const std::string& name) {
    return name.find_first_not_of("0123456789.-") == std::string::npos;
  };
  const Words& names = set.targets.names;
  return set.targets.kind == TargetKind::classes && 3 * std::ssize(names) > set.samples() &&
         std::ranges::all_of(names, is_number);
}

}  // namespace

void advise_before(const Config& config, const FeatureSet& set, Console& console, Ranks& ranks) {
  if (set.may_be_turned) {
    console.warn(
        fmt::format("{}: the matrix is square, so the labels cannot show its orientation; its rows "
                    "are taken as the samples",
                    config.feature_protocol.files.features));
  }
  if (looks_like_scores(set)) {
    console.warn(
        fmt::format("{}: its {} different numbers are taken as classes; if they are scores, name "
                    "the file in data.scores",
                    config.feature_protocol.files.labels, set.targets.names.size()));
  }
  if (!config.feature_protocol.dictionary.empty()) {
    console.say(
        fmt::format("Keeping the preprocessing and the dictionary of {}: of the method's keys, "
                    "only classifier.* apply",
                    config.feature_protocol.dictionary));
    return;
  }

  const AttributeOptions& options = config.attributes;
  const RelatednessSource source = options.relatedness.source;
  const bool reads_file = source == RelatednessSource::hierarchy ||
                          source == RelatednessSource::matrix || source == RelatednessSource::pairs;
  if (options.objective.beta == 0 && source != RelatednessSource::labels) {
    console.warn("relatedness.source has no effect while objective.beta is 0");
  }
  if (!reads_file && !options.relatedness.file.empty()) {
    console.warn(
        "relatedness.file is not read unless relatedness.source is hierarchy, matrix or pairs");
  }
  if (options.preprocess.normalisation == Normalisation::none &&
      has_uneven_columns(set.features, ranks)) {
    console.warn(
        "some columns vary over 100 times as much as most; if their units differ, set "
        "preprocess.normalisation=standardise");
  }
}

void advise_after(const Config& config, const AttributeModel& model, Console& console) {
  if (config.feature_protocol.dictionary.empty() &&
      config.attributes.preprocess.embedding.enabled &&
      !model.options.preprocess.embedding.enabled) {
    console.warn(
        "most classes have fewer than 3 training samples, so the kernel embedding is left out");
  }
}

}  // namespace taskdict
