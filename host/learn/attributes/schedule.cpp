#include "learn/attributes/schedule.hpp"

#include <algorithm>

namespace taskdict {

PassSchedule pace_for(Index samples, Index dimensions, Index atoms,
                      const ObjectiveOptions& options) {
  // N·K·(D + K), the multiplications of one assignment. A whole pass then takes a core a second.
  constexpr Index large_problem = Index{1} << 32;
  // Each proposal holds a float for every sample.
  constexpr Index most_forced_proposals = 512;

  const Index expected = std::max(atoms, options.min_atoms);
  const bool is_forced = atoms < options.min_atoms;
  PassSchedule pace{std::max<Index>(atoms / 4, 2)};
  if (samples * expected * (dimensions + expected) > large_problem) {
    pace = {pace.proposals, false, 1, 5e-3, 1};
    // These atoms are wanted whatever they pay, so nothing is gained by weighing a few at a time.
    if (is_forced) {
      pace.proposals = std::max(
          pace.proposals, std::min(std::max(atoms, options.min_atoms / 12), most_forced_proposals));
      // A pass costs nearly as much for a few atoms as for many.
      const Index missing = options.min_atoms - atoms;
      if (4 * missing <= 5 * pace.proposals) pace.proposals = missing;
    }
  }
  pace.proposals = std::min(pace.proposals, (dimensions + 1) / 2);
  const Index bound = is_forced ? options.min_atoms : options.max_atoms;
  if (bound > 0) pace.proposals = std::min(pace.proposals, bound - atoms);
  return pace;
}

}  // namespace taskdict
