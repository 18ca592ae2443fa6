// There may be as many groups as samples, so a group's counts are made when they are needed.
#include "core/parallel.hpp"
#include "learn/attributes/relatedness/forms.hpp"
#include "learn/attributes/relatedness/groups.hpp"

namespace taskdict {
namespace {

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

  RelatednessCosts pulls(const Bits& codes, Index first, Index count,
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

}  // namespace

std::unique_ptr<Relatedness> relate_by_equality(const TargetSet& targets) {
  return std::make_unique<ByEquality>(targets);
}

}  // namespace taskdict
