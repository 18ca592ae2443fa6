#include "learn/predict/pending_changes.hpp"

namespace taskdict {

void PendingChanges::add(Index j, std::span<const ClassAmount> changes) {
  // One scattered addition takes as long as this many in a row.
  constexpr Index scattering = 8;
  const bool is_full = scattering * std::ssize(changes) > changes_.cols();
  if (is_full) full_rows_.push_back(j);
  for (const ClassAmount change : changes) {
    changes_(j, change.label) = change.amount;
    if (!is_full) few_.push_back({static_cast<int>(j), change});
  }
}

void PendingChanges::correct(std::span<const float> overlaps, std::span<float> scores) const {
  for (const auto& [j, change] : few_) scores[change.label] += overlaps[j] * change.amount;
  for (const Index j : full_rows_) {
    const float overlap = overlaps[j];
    const std::span<const float> row = changes_.row(j);
    for (Index c = 0; c < changes_.cols(); ++c) scores[c] += overlap * row[c];
  }
}

}  // namespace taskdict
