#include "io/dataset/name_matching.hpp"
#include <map>
#include <unordered_map>
#include "core/error.hpp"
#include "core/key_table.hpp"
#include "io/array/headings.hpp"
#include "io/dataset/labels.hpp"
#include "io/dataset/shape_folder.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

constexpr Index no_match = -1;
constexpr Index several_matches = -2;

bool is_row_count(const Words& names) {
  return counts_from(0, names) || counts_from(1, names);
}

bool is_shuffled_row_count(Words names) {
  if (is_row_count(names)) return false;
  std::ranges::sort(names, {}, [](const std::string& name) { return parse_integer<Index>(name); });
  return is_row_count(names);
}

/// A path's stem, and then its folders from the nearest on, all in one letter case.
Words path_parts(std::string name) {
  std::ranges::replace(name, '\\', '/');
  Path path = Path(case_folded(name)).lexically_normal();
  if (!parse_real(path.extension().native())) path.replace_extension();
  Words parts(path.begin(), path.end());
  std::ranges::reverse(parts);
  parts.resize(std::max<std::size_t>(parts.size(), 1));
  return parts;
}

class SampleFinder {
 public:
  SampleFinder(const TargetSet& targets, const std::string& source) : targets_(targets) {
    for (Index i = 0; i < std::ssize(targets.samples); ++i) {
      const auto [entry, is_new] = by_name_.try_emplace(plain_name(targets.samples[i]), i);
      const Index first = entry->second;
      const bool agrees = targets.kind == TargetKind::scores
                              ? targets.scores[i] == targets.scores[first]
                              : targets.labels[i] == targets.labels[first];
      if (!agrees)
        throw input_error("{}: lists {} twice, and differently", source, excerpt(entry->first));
    }
  }

  /// For each name its sample, `no_match` or `several_matches`.
  std::vector<Index> find(const Words& names) {
    std::vector<Index> samples;
    std::vector<Index> fits;
    std::unordered_map<Index, Index> best_fits;
    for (const std::string& name : names) {
      const auto equal = by_name_.find(plain_name(name));
      const auto [sample, fit] =
          equal != by_name_.end() ? Likeness{equal->second, exact} : by_path(name);
      samples.push_back(sample);
      fits.push_back(fit);
      best_fits[sample] = std::max(best_fits[sample], fit);
    }
    // cat/1.off may be labelled and dog/1.off not.
    std::unordered_map<Index, std::size_t> takers;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (samples[i] < 0 || fits[i] == exact) continue;
      if (fits[i] < best_fits[samples[i]]) {
        samples[i] = no_match;
      } else if (names[takers.try_emplace(samples[i], i).first->second] != names[i]) {
        samples[i] = several_matches;
      }
    }
    return samples;
  }

 private:
  static constexpr Index exact = std::numeric_limits<Index>::max();
  struct Likeness {
    Index sample = no_match;
    Index fit = 0;
  };

  Likeness by_path(const std::string& name) {
    if (by_ending_.empty()) {
      for (const auto& [known, i] : by_name_) {
        std::string ending;
        for (const std::string& part : path_parts(known))
          by_ending_[ending += part + '/'].push_back(i);
      }
    }
    Likeness best;
    std::string ending;
    const Words parts = path_parts(name);
    for (const std::string& part : parts) {
      const auto found = by_ending_.find(ending += part + '/');
      if (found == by_ending_.end()) break;
      best = {choose(found->second, name, best.fit + 1), best.fit + 1};
    }
    const std::optional<int> number = number_in_stem(parts.front());
    if (best.fit > 0 || !number || !is_shape_file(name)) return best;
    const auto found = by_name_.find(std::to_string(*number));
    return found == by_name_.end() ? best : Likeness{found->second, 1};
  }

  /// Of several that share so many parts, the one that has no more, and ends in the same letters.
  Index choose(const std::vector<Index>& samples, const std::string& name, Index parts) const {
    if (samples.size() == 1) return samples.front();
    if (samples.size() > most_alike) return several_matches;
    std::vector<Index> whole;
    for (const Index i : samples) {
      const std::string& known = targets_.samples[i];
      if (std::ssize(path_parts(known)) == parts && composed(name).ends_with(composed(known)))
        whole.push_back(i);
    }
    return whole.size() == 1 ? whole.front() : several_matches;
  }

  static constexpr std::size_t most_alike = 16;
  const TargetSet& targets_;
  std::unordered_map<std::string, Index> by_name_;
  std::unordered_map<std::string, std::vector<Index>> by_ending_;
};

}  // namespace

TargetSet matched_to_rows(TargetSet targets, std::span<const Words> row_names,
                          const std::string& source, const std::string& matrix) {
  const Words& listed = targets.samples;
  if (listed.empty()) return targets;
  // A count of the rows has a say only where nothing else names them.
  const bool has_names = !std::ranges::all_of(row_names, is_row_count);
  std::string fault;
  for (const Words& names : row_names) {
    if (is_row_count(names) && (has_names || names.size() != listed.size())) continue;
    if (names == listed) return targets.select(numbers_between(0, targets.size()));
    const std::vector<Index> samples = SampleFinder(targets, source).find(names);
    if (std::ranges::min(samples) >= 0) {
      const TargetSet matched = targets.select(samples);
      return matched.size() < targets.size() ? matched.without_unused_names() : matched;
    }
    const auto numbered = [&](Index sample) { return std::ranges::count(samples, sample); };
    // A table that only counts its lines follows the rows.
    if (is_row_count(names) || (is_row_count(listed) && numbered(no_match) == std::ssize(names)))
      continue;
    const Index kind = numbered(several_matches) > 0 ? several_matches : no_match;
    Words unmatched;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (samples[i] == kind) unmatched.push_back(names[i]);
    }
    fault = fmt::format(
        "{}: {} {} of the rows of {}: {}. Name them alike; or, if its lines are in the order of "
        "the rows, remove its column of names",
        source, kind == no_match ? "has no entry for" : "has no single entry for", unmatched.size(),
        matrix, short_list(unmatched));
  }
  if (!fault.empty()) throw InputError(fault);
  if (is_shuffled_row_count(listed)) {
    throw input_error(
        "{}: its ids may be the numbers of the rows of {}, which has none, but they are in another "
        "order. "
        "Sort it by them; or, if its lines are in the order of the rows, remove that column",
        source, matrix);
  }
  targets.samples.clear();
  return targets;
}

}  // namespace taskdict
