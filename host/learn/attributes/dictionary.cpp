#include "learn/attributes/dictionary.hpp"

#include <set>

#include "backend/device_matrix.hpp"
#include "backend/host_operands.hpp"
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

BlockCodes::BlockCodes(Backend& backend, const Bits& codes, Index first, Index count)
    : bits(backend, count, codes.words().cols()), values(backend, count, codes.cols()) {
  if (codes.cols() == 0) return;
  backend.upload(codes.words().row(first).data(), bits.view().data,
                 bits.view().size() * sizeof(Word));
  backend.unpack(bits.view(), values.view());
}

BlockCodes::BlockCodes(Backend& backend, DeviceMatrix<> signs)
    : bits(backend, signs.rows(), words_for(signs.cols())), values(std::move(signs)) {
  backend.pack(values.view(), bits.view());
  backend.unpack(bits.view(), values.view());
}

void BlockCodes::store(Backend& backend, Bits& codes, Index first) const {
  backend.download(bits.data(), codes.words().row(first).data(), bits.view().size() * sizeof(Word));
}

void add_to_rows(Backend& backend, float scale, const DeviceMatrix<>& row, View matrix) {
  const DeviceMatrix<> ones(backend, {matrix.rows, 1, std::vector<float>(matrix.rows, 1)});
  backend.multiply(ones.view(), row.view(), {.scale = scale, .keep = 1}, matrix);
}

ResidualProjector::ResidualProjector(Backend& backend, const BinaryDictionary& dictionary,
                                     const Matrix<float>& directions)
    : backend_(backend),
      directions_(backend, directions),
      overlaps_(backend, dictionary.atoms.rows(), directions.rows()),
      shift_(backend, product_of(dictionary.offset, directions, {.b = Transpose::yes})) {
  const auto overlap = [&](ConstView atoms) {
    backend.multiply(atoms, directions_.view(), {.b = Transpose::yes}, overlaps_.view());
  };
  // A matrix times its own transpose takes half the work.
  &directions == &dictionary.atoms ? overlap(directions_.view())
                                   : overlap(DeviceInput(backend, dictionary.atoms.view()).view());
}

void ResidualProjector::see_through(const AffineMap& map) {
  backend_.multiply(DeviceInput(backend_, map.offset.view()).view(), directions_.view(),
                    {.b = Transpose::yes, .scale = -1, .keep = 1}, shift_.view());
  DeviceMatrix<> mapped(backend_, directions_.rows(), map.linear.cols());
  backend_.multiply(directions_.view(), DeviceInput(backend_, map.linear.view()).view(), {},
                    mapped.view());
  directions_ = std::move(mapped);
}

DeviceMatrix<> ResidualProjector::project(ConstView samples) const {
  DeviceMatrix<> projections(backend_, samples.rows, directions_.rows());
  backend_.multiply(samples, directions_.view(), {.b = Transpose::yes}, projections.view());
  add_to_rows(backend_, -1, shift_, projections.view());
  return projections;
}

void ResidualProjector::subtract(const BlockCodes& codes, View projections) const {
  backend_.multiply(codes.values.view(), overlaps_.view(), {.scale = -1, .keep = 1}, projections);
}

}  // namespace taskdict
