#include "cli/features/advice.hpp"

#include "io/text.hpp"
#include "learn/attributes/advice.hpp"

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

// Classes that are likely to be slips in the label file.
void warn_of_odd_classes(const TargetSet& targets, const std::string& file, Console& console) {
  std::vector<Index> counts(targets.names.size());
  for (const int label : targets.classes()) ++counts[label];
  Words lone;
  for (std::size_t c = 0; c < counts.size(); ++c) {
    const std::string& name = targets.names[c];
    if (lower_case(name) == "nan" || name == "NA" || name == "#N/A") {
      console.warn(
          fmt::format("{}: {} is taken as a class, of {} sample(s), and not as a missing label",
                      file, name, counts[c]));
    } else if (counts[c] == 1) {
      lone.push_back(name);
    }
  }
  if (lone.empty()) return;
  console.warn(fmt::format("{}: {} class(es) have only one sample: {}", file, lone.size(),
                           short_list(lone)));
}

}  // namespace

void advise_before(const JobConfig& config, const FeatureSet& set, Console& console,
                   Communicator& ranks) {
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
  } else if (set.targets.kind == TargetKind::classes) {
    warn_of_odd_classes(set.targets, config.feature_protocol.files.labels, console);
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

void advise_after(const JobConfig& config, const BinaryModel& model, Console& console) {
  if (!config.feature_protocol.dictionary.empty()) return;
  for (const std::string& warning : warnings_after(config.attributes, model)) console.warn(warning);
}

}  // namespace taskdict
