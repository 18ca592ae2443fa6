#include "pipeline/attributes/warnings.hpp"

#include "core/error.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

bool looks_like_scores(const TargetSet& targets) {
  const auto is_number = [](const std::string& name) {
    return name.find_first_not_of("0123456789.-") == std::string::npos;
  };
  return 3 * targets.names.size() > targets.labels.size() &&
         std::ranges::all_of(targets.names, is_number);
}

}  // namespace

void refuse_missing_labels(const TargetSet& targets, const std::string& source) {
  for (const std::string& name : targets.names) {
    if (name != "nan" && name != "NaN" && name != "NA" && name != "<NA>" && name != "#N/A")
      continue;
    throw input_error(
        "{}: {} may be a class or a missing label. Remove those samples or rename the class; or "
        "list the "
        "classes to learn from in data.classes",
        source, name);
  }
}

void warn_of_odd_classes(const TargetSet& targets, const std::string& source, const Run& run) {
  if (targets.kind != TargetKind::classes) return;
  if (looks_like_scores(targets)) {
    return run.warn(
        "{}: its {} different numbers are taken as classes; if they are scores, name the file in "
        "data.scores",
        source, targets.names.size());
  }
  std::vector<Index> counts(targets.names.size());
  for (const int label : targets.classes()) ++counts[label];
  Words lone;
  for (std::size_t c = 0; c < counts.size(); ++c) {
    if (counts[c] == 1) lone.push_back(targets.names[c]);
  }
  if (!lone.empty())
    run.warn("{}: {} class(es) have only one sample: {}", source, lone.size(), short_list(lone));
}

void warn_of_settings(const AttributeOptions& options, const Run& run) {
  const EmbeddingOptions& embedding = options.preprocess.embedding;
  const EmbeddingOptions usual;
  const auto of_kernel = [](const EmbeddingOptions& some) {
    return std::tie(some.landmarks, some.bandwidth, some.principal, some.principal_share);
  };
  if (embedding.enabled && embedding.kind == EmbeddingKind::polynomial &&
      of_kernel(embedding) != of_kernel(usual))
    run.warn(
        "embedding.landmarks, .bandwidth, .principal and .principal_share have no effect unless "
        "embedding.kind is kernel");
  if (embedding.enabled && embedding.kind == EmbeddingKind::kernel)
    run.warn(
        "with embedding.kind = kernel, a model holds training samples, which whoever gets it can "
        "read");
  const RelatednessSource source = options.relatedness.source;
  const bool reads_file = source == RelatednessSource::hierarchy ||
                          source == RelatednessSource::matrix || source == RelatednessSource::pairs;
  if (options.objective.beta == 0 && source != RelatednessSource::labels)
    run.warn("relatedness.source has no effect while objective.beta is 0");
  if (!reads_file && !options.relatedness.file.empty()) {
    run.warn(
        "relatedness.file is not read unless relatedness.source is hierarchy, matrix or pairs");
  }
}

}  // namespace taskdict
