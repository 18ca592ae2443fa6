#include "pipeline/attributes/warnings.hpp"

#include "core/row_partition.hpp"
#include "io/text.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {
namespace {

bool looks_like_scores(const TargetSet& targets) {
  const auto is_number = [](const std::string& name) {
    return name.find_first_not_of("0123456789.-") == std::string::npos;
  };
  return 3 * targets.names.size() > targets.labels.size() &&
         std::ranges::all_of(targets.names, is_number);
}

// Whether a few columns hold nearly all the variance, as when they are in different units.
bool has_uneven_columns(MatrixView<float> features, Communicator& ranks) {
  const RowPartition share(features.rows, ranks);
  std::vector<double> squares =
      share.pooled(column_variances(features, share.pooled(column_means(features))));
  std::erase(squares, 0);
  std::ranges::sort(squares);
  return !squares.empty() && squares.back() > 1e4 * squares[(squares.size() - 1) / 2];
}

}  // namespace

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
    const std::string& name = targets.names[c];
    if (lower_case(name) == "nan" || name == "NA" || name == "#N/A") {
      run.warn("{}: {} is taken as a class, of {} sample(s), and not as a missing label", source,
               name, counts[c]);
    } else if (counts[c] == 1) {
      lone.push_back(name);
    }
  }
  if (!lone.empty())
    run.warn("{}: {} class(es) have only one sample: {}", source, lone.size(), short_list(lone));
}

void warn_of_settings(const AttributeOptions& options, MatrixView<float> features, const Run& run) {
  const RelatednessSource source = options.relatedness.source;
  const bool reads_file = source == RelatednessSource::hierarchy ||
                          source == RelatednessSource::matrix || source == RelatednessSource::pairs;
  if (options.objective.beta == 0 && source != RelatednessSource::labels)
    run.warn("relatedness.source has no effect while objective.beta is 0");
  if (!reads_file && !options.relatedness.file.empty()) {
    run.warn(
        "relatedness.file is not read unless relatedness.source is hierarchy, matrix or pairs");
  }
  if (options.preprocess.normalisation == Normalisation::none &&
      has_uneven_columns(features, run.ranks)) {
    run.warn(
        "some columns vary over 100 times as much as most; if their units differ, set "
        "preprocess.normalisation=standardise");
  }
}

}  // namespace taskdict
