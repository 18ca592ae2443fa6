#include "learn/attributes/advice.hpp"

#include "core/row_partition.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {
namespace {

// Whether a few columns hold nearly all the variance, as when they are in different units.
bool has_uneven_columns(const Matrix<float>& features, Communicator& ranks) {
  const RowPartition share(features.rows(), ranks);
  std::vector<double> squares =
      share.pooled(column_variances(features, share.pooled(column_means(features))));
  std::erase(squares, 0);
  std::ranges::sort(squares);
  return !squares.empty() && squares.back() > 1e4 * squares[(squares.size() - 1) / 2];
}

}  // namespace

Words warnings_before(const AttributeOptions& options, const Matrix<float>& features,
                      Communicator& ranks) {
  Words warnings;
  const RelatednessSource source = options.relatedness.source;
  const bool reads_file = source == RelatednessSource::hierarchy ||
                          source == RelatednessSource::matrix || source == RelatednessSource::pairs;
  if (options.objective.beta == 0 && source != RelatednessSource::labels) {
    warnings.emplace_back("relatedness.source has no effect while objective.beta is 0");
  }
  if (!reads_file && !options.relatedness.file.empty()) {
    warnings.emplace_back(
        "relatedness.file is not read unless relatedness.source is hierarchy, matrix or pairs");
  }
  if (options.preprocess.normalisation == Normalisation::none &&
      has_uneven_columns(features, ranks)) {
    warnings.emplace_back(
        "some columns vary over 100 times as much as most; if their units differ, set "
        "preprocess.normalisation=standardise");
  }
  return warnings;
}

Words warnings_after(const AttributeOptions& options, const BinaryModel& model) {
  if (!options.preprocess.embedding.enabled || model.options.preprocess.embedding.enabled)
    return {};
  return {"most classes have fewer than 3 training samples, so the kernel embedding is left out"};
}

}  // namespace taskdict
