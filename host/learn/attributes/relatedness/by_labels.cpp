#include "core/parallel.hpp"
#include "learn/attributes/relatedness/forms.hpp"
#include "learn/attributes/relatedness/groups.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {
namespace {

// There may be as many groups as samples, so a group's counts are made when they are needed.

class ByEquality final : public Relatedness {
 public:
  explicit ByEquality(const TargetSet& targets) : groups_(targets) {}

  double mean_row_sum() const override {
    double pairs = 0;
    for (Index group = 0; group < groups_.size(); ++group) pairs += size(group) * (size(group) - 1);
    return pairs == 0 ? 0 : pairs / static_cast<double>(groups_.samples());
  }

  // A group with a ones and b zeros has 2ab ordered pairs that differ.
  std::vector<double> disagreement(const Bits& codes) const override {
    constexpr Index block = 64;
    Matrix<double> parts(block_count(groups_.size(), block), codes.cols());
    parallel_blocks(groups_.size(), block, [&](Index first, Index count) {
      for (Index group = first; group < first + count; ++group) {
        if (size(group) == 1) continue;
        const std::vector<int> ones = count_ones(codes, groups_.members(group));
        for (Index k = 0; k < codes.cols(); ++k) {
          parts(first / block, k) += 2 * ones[k] * (size(group) - ones[k]);
        }
      }
    });
    return column_sums(parts);
  }

  RelatednessCosts flip_costs(const Bits& codes, Index first, Index count,
                              double weight) const override {
    SampleGroups::Range range = groups_.range(first, count);
    const Index rows = std::ssize(range.groups);
    RelatednessCosts result{Matrix<float>(rows, codes.cols()),
                            std::vector<float>(rows, static_cast<float>(2 * weight)),
                            std::move(range.positions)};
    parallel_for(rows, [&](Index row) {
      const std::vector<int> ones = count_ones(codes, groups_.members(range.groups[row]));
      const double members = size(range.groups[row]);
      for (Index k = 0; k < codes.cols(); ++k) {
        result.costs(row, k) = static_cast<float>(2 * weight * (members - 2 * ones[k]));
      }
    });
    return result;
  }

  Matrix<float> smooth(Matrix<float> values, const RowPartition& share) const override {
    return groups_.means(std::move(values), share);
  }

 private:
  double size(Index group) const { return static_cast<double>(groups_.members(group).size()); }

  SampleGroups groups_;
};

// With s = YSYᵀ, any sum Σⱼ sᵢⱼvⱼ is Yᵢ S (Yᵀv): only the classes' totals of v are needed.

class ByClasses final : public Relatedness {
 public:
  ByClasses(const TargetSet& targets, Matrix<double> similarity)
      : groups_(targets), members_(targets.names.size()), similarity_(std::move(similarity)) {
    for (Index i = 0; i < groups_.samples(); ++i) {
      for (const int label : targets.labels[i]) members_[label].push_back(i);
    }
    for (Index group = 0; group < groups_.size(); ++group) {
      labels_.push_back(targets.labels[groups_.members(group)[0]]);
    }
  }

  // Classes c and d make n_c n_d ordered pairs, less those of a sample that is in both with itself.
  // Counting them as integers keeps a sum of nothing at exactly 0.
  double mean_row_sum() const override {
    double sum = 0;
    if (similarity_.size() == 0) {
      for (Index c = 0; c < classes(); ++c) sum += size(c) * (size(c) - 1);
    } else {
      const Matrix<double> both = samples_in_both();
      for (Index c = 0; c < classes(); ++c) {
        for (Index d = 0; d < classes(); ++d) {
          sum += similarity_(c, d) * (size(c) * size(d) - both(c, d));
        }
      }
    }
    return sum == 0 ? 0 : sum / static_cast<double>(groups_.samples());
  }

  // 2 Σ_cd zeros_c S_cd ones_d.
  std::vector<double> disagreement(const Bits& codes) const override {
    const Matrix<double> ones = class_ones(codes);
    Matrix<double> parts = spread(ones);
    for (Index c = 0; c < classes(); ++c) {
      for (Index k = 0; k < codes.cols(); ++k) parts(c, k) *= 2 * (size(c) - ones(c, k));
    }
    return column_sums(parts);
  }

  RelatednessCosts flip_costs(const Bits& codes, Index first, Index count,
                              double weight) const override {
    Matrix<double> balances = class_ones(codes);
    for (Index c = 0; c < classes(); ++c) {
      for (double& entry : balances.row(c)) entry = size(c) - 2 * entry;
    }
    balances = spread(balances);

    SampleGroups::Range range = groups_.range(first, count);
    const Index rows = std::ssize(range.groups);
    RelatednessCosts result{Matrix<float>(rows, codes.cols()), std::vector<float>(rows),
                            std::move(range.positions)};
    parallel_for(rows, [&](Index row) {
      const std::vector<int>& labels = labels_[range.groups[row]];
      std::vector<double> sums(codes.cols());
      for (const int c : labels) {
        for (Index k = 0; k < codes.cols(); ++k) sums[k] += 2 * weight * balances(c, k);
      }
      std::ranges::copy(sums, result.costs.row(row).begin());
      result.own[row] = static_cast<float>(2 * weight * with_itself(labels));
    });
    return result;
  }

  Matrix<float> smooth(Matrix<float> values, const RowPartition& share) const override {
    return groups_.means(std::move(values), share);
  }

 private:
  Index classes() const { return std::ssize(members_); }
  double size(Index c) const { return static_cast<double>(members_[c].size()); }

  /// YᵀZ.
  Matrix<double> class_ones(const Bits& codes) const {
    Matrix<double> ones(classes(), codes.cols());
    parallel_for(classes(), [&](Index c) {
      std::ranges::copy(count_ones(codes, members_[c]), ones.row(c).begin());
    });
    return ones;
  }

  /// YᵀY.
  Matrix<double> samples_in_both() const {
    Matrix<double> both(classes(), classes());
    for (Index group = 0; group < groups_.size(); ++group) {
      for (const int c : labels_[group]) {
        for (const int d : labels_[group]) {
          both(c, d) += static_cast<double>(groups_.members(group).size());
        }
      }
    }
    return both;
  }

  /// S · totals.
  Matrix<double> spread(const Matrix<double>& totals) const {
    return similarity_.size() == 0 ? totals : product_of(similarity_, totals);
  }

  /// sᵢᵢ.
  double with_itself(const std::vector<int>& labels) const {
    if (similarity_.size() == 0) return static_cast<double>(labels.size());
    double sum = 0;
    for (const int c : labels) {
      for (const int d : labels) sum += similarity_(c, d);
    }
    return sum;
  }

  SampleGroups groups_;
  std::vector<std::vector<int>> labels_;     ///< Of each group.
  std::vector<std::vector<Index>> members_;  ///< Of each class.
  Matrix<double> similarity_;
};

}  // namespace

std::unique_ptr<Relatedness> relate_by_equality(const TargetSet& targets) {
  return std::make_unique<ByEquality>(targets);
}

std::unique_ptr<Relatedness> relate_by_classes(const TargetSet& targets,
                                               Matrix<double> similarity) {
  return std::make_unique<ByClasses>(targets, std::move(similarity));
}

}  // namespace taskdict
