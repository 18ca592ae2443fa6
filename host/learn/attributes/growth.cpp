#include "learn/attributes/growth.hpp"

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
double classifier_stake(const Objective& objective, const State& state, Index k) {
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

State propose_atoms(const Objective& objective, const State& state, Index count, bool keep_related,
                    Random random) {
  const Samples& samples = objective.samples();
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
State prune_atoms(const Objective& objective, State state, Index least) {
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
