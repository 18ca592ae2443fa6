#include "io/dataset/feature_schema.hpp"
#include <cmath>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include "core/error.hpp"
#include "io/array/headings.hpp"
#include "io/dataset/labels.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

/// With fewer samples, a feature may look like an id or a label by chance.
constexpr Index fewest_samples_to_judge = 20;

/// Whether the headings tell the columns apart, by more than pandas' 0, 1, 2.
bool are_column_names(const Words& headings) {
  const std::set<std::string_view> distinct(headings.begin(), headings.end());
  return distinct.size() == headings.size() && !distinct.contains("") && !counts_from(0, headings);
}

/// Whole numbers that only rise or only fall, or that are all those of a range in any order.
bool numbers_the_rows(const OpenMatrix& matrix, Index j) {
  std::unordered_set<double> seen;
  Index rises = 0;
  for (Index i = 0; i < matrix.rows(); ++i) {
    const double value = matrix(i, j);
    if (value != std::trunc(value) || !seen.insert(value).second) return false;
    rises += i > 0 && value > matrix(i - 1, j) ? 1 : 0;
  }
  const auto [least, most] = std::ranges::minmax(seen);
  return rises == 0 || rises == matrix.rows() - 1 ||
         most - least + 1 == static_cast<double>(matrix.rows());
}

enum class TargetLikeness { varies_within_classes, follows_classes, is_the_target };

TargetLikeness likeness_to_targets(const OpenMatrix& matrix, Index j, const TargetSet& targets) {
  // Made-up scores are often a column of an array; a table's heading tells a real one.
  if (targets.kind == TargetKind::scores && !matrix.notes().headings.empty()) {
    for (Index i = 0; i < matrix.rows(); ++i) {
      if (static_cast<float>(matrix(i, j) - targets.score_origin) != targets.scores[i])
        return TargetLikeness::varies_within_classes;
    }
    return TargetLikeness::is_the_target;
  }
  if (targets.kind != TargetKind::classes) return TargetLikeness::varies_within_classes;
  std::unordered_map<int, double> values;
  for (Index i = 0; i < matrix.rows(); ++i) {
    if (values.try_emplace(targets.labels[i][0], matrix(i, j)).first->second != matrix(i, j))
      return TargetLikeness::varies_within_classes;
  }
  std::set<double> distinct;
  for (const auto& [label, value] : values) distinct.insert(value);
  return values.size() > 1 && distinct.size() == values.size() ? TargetLikeness::is_the_target
                                                               : TargetLikeness::follows_classes;
}

std::string column_name(const OpenMatrix& matrix, Index j) {
  const Words& headings = matrix.notes().headings;
  return headings.empty() || headings[j].empty() ? std::to_string(j + 1) : headings[j];
}

[[noreturn]] void refuse_column(const OpenMatrix& matrix, Index j, std::string_view cause) {
  throw input_error(
      "{0}: column {1} {2}. Remove it; or, if it is a feature, set data.keep_columns={1}",
      matrix.source(), column_name(matrix, j), cause);
}

/// Where every column is of such a kind, the matrix was made so, and none was added by mistake.
void refuse_ids_and_targets(const OpenMatrix& matrix, std::span<const Index> columns,
                            const TargetSet& targets) {
  if (matrix.rows() < fewest_samples_to_judge || targets.kind == TargetKind::none) return;
  std::optional<Index> id;
  std::optional<Index> target;
  bool has_plain_column = false;
  for (const Index j : columns) {
    if (!matrix.is_numeric(j)) continue;
    const TargetLikeness likeness = likeness_to_targets(matrix, j, targets);
    if (likeness == TargetLikeness::is_the_target) {
      target = j;
    } else if (numbers_the_rows(matrix, j)) {
      id = j;
    } else {
      has_plain_column |= likeness == TargetLikeness::varies_within_classes;
    }
  }
  if (has_plain_column && target) refuse_column(matrix, *target, "repeats what is to be predicted");
  if (has_plain_column && id) refuse_column(matrix, *id, "numbers the rows, as an id does");
}

/// A value near those that `at` gives, if they lie so far from 0 that float32 would lose a part of
/// their differences; and otherwise 0. It is the sum of two floats, as a model stores it.
template <class At>
double far_origin(Index count, const At& at) {
  constexpr Index samples = 1024;
  constexpr double far = 1024;
  double spread = 0;
  bool is_rounded = false;
  const double first = count > 0 ? at(0) : 0;
  for (Index i = 0; i < count && spread * far <= std::abs(first); i += 1 + count / samples) {
    spread = std::max(spread, std::abs(at(i) - first));
    is_rounded |= static_cast<float>(at(i)) != at(i);
  }
  if (!is_rounded || spread == 0 || !(spread * far < std::abs(first)) || std::abs(first) > 1e38)
    return 0;
  const double high = static_cast<float>(first);
  return high + static_cast<float>(first - high);
}

/// The index that the file gives to the model's first column.
Index first_index_in(const OpenMatrix& matrix, const FeatureSchema& schema,
                     const std::string& model) {
  const TableNotes& notes = matrix.notes();
  if (notes.stated_first_index) return *notes.stated_first_index;
  const bool has_zero = notes.first_index == 0;
  const bool reaches_end = *notes.first_index + matrix.cols() > schema.dimension;
  if (schema.first_index && (schema.first_index == 0 || !has_zero || reaches_end))
    return *schema.first_index;
  if (!schema.first_index && (has_zero || reaches_end)) return *notes.first_index;
  throw input_error(
      "{}: its indices may count from 0 or from 1, and {} does not settle which. Start it with the "
      "line "
      "'# Column indices are zero-based', or 'one-based'",
      matrix.source(), model);
}

void conform_libsvm(OpenMatrix& matrix, const FeatureSchema& schema, const std::string& model,
                    Monitor& monitor) {
  const Index shift = first_index_in(matrix, schema, model) - *matrix.notes().first_index;
  if (const Index unseen =
          std::max<Index>(shift, 0) + std::max<Index>(matrix.cols() - shift - schema.dimension, 0);
      unseen > 0) {
    if (!schema.first_index) return;  // Its other columns were not left out for being zeros.
    monitor.note(fmt::format("{}: passing over {} index(es) that {} was not trained on",
                             matrix.source(), unseen, model));
  }
  std::vector<Index> columns = numbers_between(shift, shift + schema.dimension);
  std::ranges::replace_if(columns, [&](Index j) { return j < 0 || j >= matrix.cols(); }, -1);
  matrix.choose(columns);
}

void conform_by_headings(OpenMatrix& matrix, const Words& wanted, const std::string& model) {
  std::unordered_multimap<std::string, Index> exact;
  std::unordered_multimap<std::string, Index> folded;
  for (Index j = 0; const std::string& heading : matrix.notes().headings) {
    exact.emplace(heading, j);
    folded.emplace(case_folded(heading), j++);
  }
  std::vector<Index> columns;
  Words missing;
  const std::set<std::string_view> others(wanted.begin(), wanted.end());
  for (const std::string& name : wanted) {
    const auto [first, end] =
        exact.contains(name) ? exact.equal_range(name) : folded.equal_range(case_folded(name));
    if (first == end ||
        (!exact.contains(name) && others.contains(matrix.notes().headings[first->second]))) {
      missing.push_back(excerpt(name));
    } else if (std::next(first) != end) {
      throw input_error("{}: two columns are headed {}", matrix.source(), excerpt(name));
    } else {
      columns.push_back(first->second);
    }
  }
  if (!missing.empty()) {
    throw input_error(
        "{}: lacks {} of the columns that {} was trained on: {}. Without a header, the columns are "
        "taken in order",
        matrix.source(), missing.size(), model, short_list(missing));
  }
  matrix.choose(columns);
}

}  // namespace

FeatureSchema choose_features(OpenMatrix& matrix, const TargetSet& targets,
                              const ColumnRules& rules, Monitor& monitor) {
  const Words headings = matrix.notes().headings;
  Words kept = parts_of({&rules.kept, 1}, ",");
  const std::vector<Index> by_heading = feature_columns(headings, matrix.cols());
  std::vector<Index> columns;
  std::vector<Index> unconfirmed;
  Words left_out;
  for (Index j = 0; j < matrix.cols(); ++j) {
    const bool is_split = !matrix.is_numeric(j) && heading_key(column_name(matrix, j)) == "split";
    if (std::erase(kept, column_name(matrix, j)) > 0) {
      columns.push_back(j);
    } else if (!is_split && std::ranges::binary_search(by_heading, j)) {
      columns.push_back(j);
      unconfirmed.push_back(j);
    } else if (role_of(headings[j]) == ColumnRole::label && matrix.is_numeric(j) &&
               targets.kind != TargetKind::none &&
               likeness_to_targets(matrix, j, targets) != TargetLikeness::is_the_target) {
      refuse_column(matrix, j, "is headed as labels are, but differs from those that were read");
    } else {
      left_out.push_back(excerpt(headings[j]));
    }
  }
  if (!kept.empty())
    throw input_error("data.keep_columns: {} has no column {}", matrix.source(),
                      excerpt(kept.front()));
  refuse_ids_and_targets(matrix, unconfirmed, targets);
  if (!left_out.empty())
    monitor.note(fmt::format("{}: not taken as features, unless data.keep_columns lists them: {}",
                             matrix.source(), short_list(left_out)));
  matrix.choose(columns);

  FeatureSchema schema = {matrix.cols(), {}, {}, matrix.notes().first_index, targets.score_origin};
  if (are_column_names(matrix.notes().headings)) schema.headings = matrix.notes().headings;
  for (Index j = 0; j < matrix.cols() && rules.may_shift; ++j)
    schema.origin.push_back(far_origin(matrix.rows(), [&](Index i) { return matrix(i, j); }));
  if (std::ranges::count(schema.origin, 0.0) == std::ssize(schema.origin)) schema.origin.clear();
  return schema;
}

void conform(OpenMatrix& matrix, const FeatureSchema& schema, const std::string& model,
             Monitor& monitor) {
  const Words headings = matrix.notes().headings;
  const std::vector<Index> features = feature_columns(headings, matrix.cols());
  Words names;
  for (std::size_t k = 0; k < features.size() && !headings.empty(); ++k)
    names.push_back(headings[features[k]]);
  const bool is_libsvm = matrix.notes().first_index.has_value();
  const auto names_the_rows = [&](const Words& rows) {
    return !schema.headings.empty() && std::ranges::is_permutation(rows, schema.headings);
  };
  if (is_libsvm) {
    conform_libsvm(matrix, schema, model, monitor);
  } else if (!schema.headings.empty() && !counts_from(0, names) &&
             std::ranges::none_of(matrix.notes().row_names, names_the_rows)) {
    conform_by_headings(matrix, schema.headings, model);
  } else if (matrix.cols() != schema.dimension || schema.knows_headings) {
    matrix.choose(features);
  }
  if (matrix.cols() == schema.dimension) return;
  if (is_libsvm || matrix.rows() != schema.dimension) {
    throw input_error("{} is {} x {}, but {} takes rows of {} features", matrix.source(),
                      matrix.rows(), matrix.cols(), model, schema.dimension);
  }
  monitor.note(fmt::format("{}: taking its {} column(s) as the samples, since {} takes {} features",
                           matrix.source(), matrix.cols(), model, schema.dimension));
  matrix.turn();
  conform(matrix, schema, model, monitor);
}

TargetSet narrowed_scores(std::span<const double> scores, std::optional<double> origin) {
  TargetSet targets{TargetKind::scores, {}, {}, {}};
  targets.score_origin =
      origin ? *origin : far_origin(std::ssize(scores), [&](Index i) { return scores[i]; });
  for (const double score : scores)
    targets.scores.push_back(static_cast<float>(score - targets.score_origin));
  return targets;
}

}  // namespace taskdict
