#include "learn/preprocess/validation.hpp"

#include <cmath>
#include <set>

#include "core/error.hpp"
#include "learn/preprocess/arrays.hpp"
#include "learn/preprocess/normalisation.hpp"

namespace taskdict {
namespace {

void check_range(std::string_view key, double value, double least, double most = 1e12) {
  if (value >= least && value <= most) return;
  throw input_error("{}: {} is outside {:g} to {:g}", key, value, least, most);
}

// Checks a Preprocessor's arrays one by one, and then that it holds no others.
class ArrayCheck {
 public:
  static constexpr Index any = -1;

  explicit ArrayCheck(const Preprocessor& preprocessor) : arrays_(preprocessor.arrays) {}

  const Matrix<float>& expect(const std::string& name, Index rows, Index cols) {
    if (!arrays_.contains(name)) throw input_error("the preprocessor has no array '{}'", name);
    const Matrix<float>& array = arrays_.at(name);
    if (array.size() == 0 || (rows != any && array.rows() != rows) ||
        (cols != any && array.cols() != cols)) {
      throw input_error("the preprocessor's array '{}' is {} × {}, which does not fit the others",
                        name, array.rows(), array.cols());
    }
    if (!std::ranges::all_of(array.values(), [](float entry) { return std::isfinite(entry); })) {
      throw input_error("the preprocessor's array '{}' has an entry that is not finite", name);
    }
    seen_.insert(name);
    return array;
  }

  void expect_no_more() const {
    for (const auto& [name, array] : arrays_) {
      if (seen_.contains(name)) continue;
      throw input_error("the preprocessor has an array '{}' that its settings do not use", name);
    }
  }

 private:
  const std::map<std::string, Matrix<float>>& arrays_;
  std::set<std::string> seen_;
};

// The number of columns that come out, when `columns` go in.
Index check_embedding(ArrayCheck& check, const EmbeddingOptions& options, Index columns) {
  constexpr Index any = ArrayCheck::any;
  if (check.expect(array_name::smoothing, 1, 2)(0, 0) <= 0) {
    throw input_error("the preprocessor's array 'smoothing' has a bandwidth that is not positive");
  }
  if (options.damping > 0) check.expect(array_name::damping, any, columns);
  const Index landmarks = check.expect(array_name::landmarks, any, columns).rows();
  const Index targets = check.expect(array_name::weights, landmarks, any).cols();
  if (!has_principal(options)) return targets;
  return targets + check.expect(array_name::principal, any, columns).rows();
}

}  // namespace

void check_preprocessing(Index samples, Index columns, const TargetSet& targets,
                         const PreprocessOptions& options) {
  if (samples < 2 || columns < 1) {
    throw input_error(
        "the features are {} × {}, but training needs at least 2 samples and 1 column", samples,
        columns);
  }
  const Index known =
      targets.kind == TargetKind::scores ? std::ssize(targets.scores) : std::ssize(targets.labels);
  if (targets.kind != TargetKind::none && known != samples) {
    throw input_error("there are {} samples, but targets for {}", samples, known);
  }
  check_range("preprocess.components", static_cast<double>(options.components), 0);
  check_range("preprocess.whitening_ridge", options.whitening_ridge, 0);
  const EmbeddingOptions& embedding = options.embedding;
  check_range("embedding.landmarks", static_cast<double>(embedding.landmarks), 1);
  if (embedding.bandwidth != 0) check_range("embedding.bandwidth", embedding.bandwidth, 1e-6, 1e6);
  if (embedding.damping != 0) check_range("embedding.damping", embedding.damping, 1e-3);
  check_range("embedding.ridge", embedding.ridge, 0);
  check_range("embedding.principal", static_cast<double>(embedding.principal), 0);
  if (!(embedding.principal_share >= 0 && embedding.principal_share < 1)) {
    throw input_error("embedding.principal_share: {} is not at least 0 and less than 1",
                      embedding.principal_share);
  }
}

Dimensions dimensions_of(const Preprocessor& preprocessor, const PreprocessOptions& options) {
  ArrayCheck check(preprocessor);
  const Index input = check.expect(array_name::mean, 1, ArrayCheck::any).cols();
  check.expect(array_name::spread, 1, input);
  block_widths(options, input);
  Index columns = input;
  if (needs_projection(options, input)) {
    columns = check.expect(array_name::projection, ArrayCheck::any, input).rows();
  }
  if (options.embedding.enabled && preprocessor.arrays.contains(array_name::landmarks)) {
    columns = check_embedding(check, options.embedding, columns);
  }
  check.expect(array_name::output_mean, 1, columns);
  check.expect(array_name::output_spread, 1, columns);
  check.expect_no_more();
  return {input, columns};
}

}  // namespace taskdict
