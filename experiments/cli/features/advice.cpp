#include "cli/features/advice.hpp"

#include "attributes/advice.hpp"

namespace taskdict {
namespace {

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
  if (set.targets.kind == TargetKind::label_sets) {
    console.say(fmt::format("{}: a sample may have several of its {} labels",
                            config.feature_protocol.files.labels, set.targets.names.size()));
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
  for (const std::string& warning : warnings_before(config.attributes, set.features, ranks))
    console.warn(warning);
}

void advise_after(const Config& config, const AttributeModel& model, Console& console) {
  if (!config.feature_protocol.dictionary.empty()) return;
  for (const std::string& warning : warnings_after(config.attributes, model)) console.warn(warning);
}

}  // namespace taskdict
