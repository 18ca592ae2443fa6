#include "learn/attributes/growth.hpp"

#include <algorithm>

#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

constexpr int refinements = 2;

// (VVᵀ + εI)⁻¹V: a residual's projections on these are its least-squares code in V. Splitting by
// them, and not by V itself, keeps the proposals of one pass from settling on one direction.
Matrix<float> dual_directions(const Matrix<float>& atoms) {
  Matrix<double> duals = atoms.cast<double>();
  Matrix<double> gram = product_of(duals, duals, {.b = Transpose::yes});
  const double ridge = 1e-2 * squared_norm(duals.values()) / duals.rows() + 1e-30;
  for (Index k = 0; k < gram.rows(); ++k) gram(k, k) += ridge;
  solve_in_place(gram.view(), duals.view());
  return duals.cast<float>();
}

// At most how much the hinge and ‖W‖² rise without atom k: each sample that has the bit loses row k
// of W from its scores.
double classifier_stake(const Objective& objective, const BinaryFactorisation& state, Index k) {
  if (state.classifier.cols() == 0) return 0;
  const auto [least, most] = std::ranges::minmax(state.classifier.row(k));
  const double users = state.fit.usage(0, k) * static_cast<double>(state.codes.rows());
  return objective.supervision().gamma * users * (most - least) -
         squared_norm(state.classifier.row(k));
}

void subtract_multiple(double factor, std::span<const double> source, std::span<double> target) {
  for (std::size_t j = 0; j < source.size(); ++j) target[j] -= factor * source[j];
}

}  // namespace

PassSchedule pass_schedule(Index samples, Index dimensions, Index atoms,
                           const ObjectiveOptions& options) {
  // N·K·(D + K), the multiplications of one assignment. A whole pass then takes a core a second.
  constexpr Index large_problem = Index{1} << 32;
  // Each proposal holds a float for every sample.
  constexpr Index most_forced_proposals = 512;

  const Index expected = std::max(atoms, options.min_atoms);
  const bool is_forced = atoms < options.min_atoms;
  PassSchedule schedule{std::max<Index>(atoms / 4, 2)};
  if (samples * expected * (dimensions + expected) > large_problem) {
    schedule = {schedule.proposals, false, 1, 5e-3, 1};
    // These atoms are wanted whatever they pay, so nothing is gained by weighing a few at a time.
    if (is_forced) {
      schedule.proposals =
          std::max(schedule.proposals,
                   std::min(std::max(atoms, options.min_atoms / 12), most_forced_proposals));
      // A pass costs nearly as much for a few atoms as for many.
      const Index missing = options.min_atoms - atoms;
      if (4 * missing <= 5 * schedule.proposals) schedule.proposals = missing;
    }
  }
  schedule.proposals = std::min(schedule.proposals, (dimensions + 1) / 2);
  const Index bound = is_forced ? options.min_atoms : options.max_atoms;
  if (bound > 0) schedule.proposals = std::min(schedule.proposals, bound - atoms);
  return schedule;
}

void StoppingState::add_pass(const ObjectiveTerms& before, const ObjectiveTerms& after,
                             const PassSchedule& schedule) {
  history.push_back(after);
  passes_since_growth = after.atoms > most_atoms ? 0 : passes_since_growth + 1;
  most_atoms = std::max(most_atoms, after.atoms);
  const bool is_calm =
      after.atoms == before.atoms && after.total() >= (1 - schedule.least_fall) * before.total();
  calm_passes = is_calm ? calm_passes + 1 : 0;
}

BinaryFactorisation propose_atoms(const Objective& objective, const BinaryFactorisation& state,
                                  Index count, bool keep_related, Random random) {
  const DeviceSamples& samples = objective.samples();
  const RowPartition& share = samples.share();
  const Index old_count = state.terms.atoms;
  BinaryDictionary old_atoms = state.fit.dictionary;
  Matrix<float> directions = samples.draw_residuals(state.codes, old_atoms, count, random);

  for (int round = 0;; ++round) {
    Matrix<float> projections = samples.project_residuals(state.codes, old_atoms, directions);
    if (keep_related)
      projections = objective.supervision().relatedness->smooth(std::move(projections), share);
    subtract_from_rows(projections, share.pooled(column_means(projections)));
    const Bits splits = share.gather(positive_entries(projections));

    const Bits by_atom(stacked(state.by_atom.words(), splits.transposed().words()), samples.rows());
    Matrix<float> sums = stacked(state.fit.sums, samples.sums(splits));
    if (round == refinements) {
      const std::vector<Index> kept = informative_atoms(by_atom);
      const auto classifier =
          stacked(state.classifier, Matrix<float>(count, state.classifier.cols()));
      return objective.evaluate(by_atom.select_rows(kept), sums.select_rows(kept),
                                classifier.select_rows(kept));
    }
    const Matrix<float> atoms =
        fit_atoms(samples.backend(), by_atom, std::move(sums), objective.rho()).dictionary.atoms;
    old_atoms.atoms = atoms.select_rows(numbers_between(0, old_count));
    directions = dual_directions(atoms.select_rows(numbers_between(old_count, atoms.rows())));
  }
}

// Without atom k, and with the others refitted, the squared error and the ridge rise by
// ‖aₖ‖² / (M⁻¹)ₖₖ. A and M⁻¹ then each change by a step of Gaussian elimination.
BinaryFactorisation prune_atoms(const Objective& objective, BinaryFactorisation state,
                                Index least) {
  const Index count = state.terms.atoms;
  if (count <= least) return state;
  Matrix<double> atoms = state.fit.dictionary.atoms.cast<double>();
  Matrix<double> scatter = state.fit.scatter.cast<double>();
  Matrix<double> inverse(count, count);
  std::vector<double> costs(count);
  for (Index k = 0; k < count; ++k) {
    inverse(k, k) = 1;
    costs[k] =
        objective.atom_price() + state.disagreements[k] - classifier_stake(objective, state, k);
  }
  solve_in_place(scatter.view(), inverse.view());

  const auto profit = [&](Index k) {
    return squared_norm(atoms.row(k)) / inverse(k, k) - costs[k];
  };
  std::vector<Index> kept = numbers_between(0, count);
  std::vector<double> profits;
  while (std::ssize(kept) > least) {
    profits.resize(kept.size());
    std::ranges::transform(kept, profits.begin(), profit);
    const auto worst = std::ranges::min_element(profits);
    if (*worst > 0) break;
    const Index gone = kept[worst - profits.begin()];
    std::erase(kept, gone);
    for (const Index k : kept) {
      const double factor = inverse(k, gone) / inverse(gone, gone);
      subtract_multiple(factor, atoms.row(gone), atoms.row(k));
      subtract_multiple(factor, inverse.row(gone), inverse.row(k));
    }
  }
  return std::ssize(kept) == count ? std::move(state) : objective.keep_atoms(state, kept);
}

}  // namespace taskdict
