#pragma once

#include "core/row_partition.hpp"
#include "core/targets.hpp"

namespace taskdict {

/// The samples, grouped by equal labels or scores. Those of one group have the same flip costs.
class SampleGroups {
 public:
  explicit SampleGroups(const TargetSet& targets);

  Index samples() const { return std::ssize(group_of_); }
  Index size() const { return std::ssize(members_); }
  std::span<const Index> members(Index group) const { return members_[group]; }

  struct Range {
    std::vector<int> groups;     ///< Those that the range meets.
    std::vector<int> positions;  ///< For each of its samples, where `groups` has its group.
  };
  Range range(Index first, Index count) const;

  /// Each row of a rank's share replaced by the mean over its group.
  Matrix<float> means(Matrix<float> values, const RowPartition& share) const;

 private:
  std::vector<int> group_of_;
  std::vector<std::vector<Index>> members_;
};

/// For each bit, how many of these `samples` have it set.
std::vector<int> count_ones(const Bits& codes, std::span<const Index> samples);

}  // namespace taskdict
