#include "learn/attributes/dictionary.hpp"

#include <set>

#include "backend/device_matrix.hpp"
#include "core/parallel.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {

AtomFit fit_atoms(Backend& backend, const Bits& by_atom, Matrix<float> sums, double rho) {
  const Index atoms = by_atom.rows();
  const auto samples = static_cast<double>(by_atom.cols());
  Matrix<int> shared(atoms, atoms);
  parallel_for(atoms, [&](Index k) {
    count_shared(by_atom.words().row(k), by_atom.words().view().slice(0, k + 1), &shared(k, 0));
  });

  AtomFit fit{{}, Matrix<float>(1, atoms), Matrix<float>(atoms, atoms), std::move(sums)};
  for (Index k = 0; k < atoms; ++k) {
    const double usage = shared(k, k) / samples;
    fit.usage(0, k) = static_cast<float>(usage);
    for (Index l = 0; l <= k; ++l) {
      fit.scatter(k, l) = fit.scatter(l, k) =
          static_cast<float>(shared(k, l) - usage * shared(l, l) + (k == l ? rho : 0));
    }
  }

  DeviceMatrix<> scatter(backend, fit.scatter);
  DeviceMatrix<> solution(backend, fit.sums);
  if (atoms > 0) backend.solve_positive_definite(scatter.view(), solution.view());
  fit.dictionary.atoms = solution.download();
  fit.dictionary.offset = product_of(fit.usage, fit.dictionary.atoms, {.scale = -1});
  return fit;
}

std::vector<Index> informative_atoms(const Bits& by_atom) {
  // Each row is compared as the samples that differ from the first sample.
  const Word last_mask = ~Word{0} >> (64 * by_atom.words().cols() - by_atom.cols());
  std::set<std::vector<Word>> seen = {std::vector<Word>(by_atom.words().cols())};
  std::vector<Index> informative;
  for (Index k = 0; k < by_atom.rows(); ++k) {
    std::vector<Word> split(by_atom.words().row(k).begin(), by_atom.words().row(k).end());
    if (by_atom(k, 0)) {
      for (Word& word : split) word = ~word;
      split.back() &= last_mask;
    }
    if (seen.insert(std::move(split)).second) informative.push_back(k);
  }
  return informative;
}

}  // namespace taskdict
