#include "learn/attributes/relatedness/groups.hpp"

#include <map>

#include "core/parallel.hpp"

namespace taskdict {
namespace {

template <class Key>
std::vector<int> number_by_appearance(const std::vector<Key>& keys) {
  std::map<Key, int> numbers;
  std::vector<int> groups;
  groups.reserve(keys.size());
  for (const Key& key : keys)
    groups.push_back(numbers.try_emplace(key, numbers.size()).first->second);
  return groups;
}

}  // namespace

SampleGroups::SampleGroups(const TargetSet& targets)
    : group_of_(targets.kind == TargetKind::scores ? number_by_appearance(targets.scores)
                                                   : number_by_appearance(targets.labels)) {
  for (Index i = 0; i < samples(); ++i) {
    if (group_of_[i] == size()) members_.emplace_back();
    members_[group_of_[i]].push_back(i);
  }
}

SampleGroups::Range SampleGroups::range(Index first, Index count) const {
  const std::vector<int> own(group_of_.begin() + first, group_of_.begin() + first + count);
  Range met{{}, number_by_appearance(own)};
  for (Index i = 0; i < count; ++i) {
    if (met.positions[i] == std::ssize(met.groups)) met.groups.push_back(own[i]);
  }
  return met;
}

// Only the sums of the groups that lie on several ranks are exchanged.
Matrix<float> SampleGroups::means(Matrix<float> values, const RowPartition& share) const {
  const auto add_own = [&](Index group, std::span<double> sums) {
    for (const Index i : share.places_of(members(group))) {
      for (Index j = 0; j < values.cols(); ++j) sums[j] += values(i, j);
    }
  };
  std::vector<Index> parted;
  for (Index group = 0; group < size(); ++group) {
    if (!share.are_together(members(group).front(), members(group).back())) parted.push_back(group);
  }
  Matrix<double> totals(std::ssize(parted), values.cols());
  parallel_for(totals.rows(), [&](Index row) { add_own(parted[row], totals.row(row)); });
  share.ranks().sum(totals.values());

  parallel_for(size(), [&](Index group) {
    std::vector<double> mean(values.cols());
    if (const auto found = std::ranges::equal_range(parted, group); found.empty()) {
      add_own(group, mean);
    } else {
      std::ranges::copy(totals.row(found.begin() - parted.begin()), mean.begin());
    }
    for (double& entry : mean) entry /= static_cast<double>(members(group).size());
    for (const Index i : share.places_of(members(group)))
      std::ranges::copy(mean, values.row(i).begin());
  });
  return values;
}

// One addition counts eight bits of a word, each in a byte of its own: byte b of tallies(s, w)
// counts bit 8b + s of word w. The bytes are emptied before they can overflow.
std::vector<int> count_ones(const Bits& codes, std::span<const Index> samples) {
  constexpr Word low_bits = 0x0101010101010101U;
  constexpr Index batch = 255;
  const Index words = codes.words().cols();
  std::vector<int> counts(codes.cols());
  for (Index first = 0; first < std::ssize(samples); first += batch) {
    Matrix<Word> tallies(8, words);
    for (Index i = first; i < std::min(first + batch, std::ssize(samples)); ++i) {
      // A class's samples lie scattered, where the processor cannot foresee them.
      const Index later = samples[std::min(i + 4, std::ssize(samples) - 1)];
      for (Index w = 0; w < words; w += 8) __builtin_prefetch(&codes.words()(later, w));
      const Word* code = codes.words().row(samples[i]).data();
      for (int shift = 0; shift < 8; ++shift) {
        Word* tally = tallies.row(shift).data();
        for (Index w = 0; w < words; ++w) tally[w] += code[w] >> shift & low_bits;
      }
    }
    for (Index k = 0; k < codes.cols(); ++k) {
      counts[k] += static_cast<int>(tallies(k % 8, k / 64) >> (k % 64 / 8 * 8) & 0xFF);
    }
  }
  return counts;
}

}  // namespace taskdict
