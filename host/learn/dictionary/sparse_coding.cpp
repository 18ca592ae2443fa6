#include "learn/dictionary/sparse_coding.hpp"

#include <Eigen/Core>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "learn/dictionary/online.hpp"
#include "learn/dictionary/unsupervised.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {

Matrix<float> HostCoder::dense_codes(ConstView signals) {
  if (!shares_host_memory(backend_)) return expanded(sparse_codes(signals));
  Matrix<float> codes(signals.rows, atoms_.view().rows);
  coder_->code(signals, Start::cold, codes.view());
  return codes;
}

Matrix<float> expanded(const CsrMatrix& sparse) {
  Matrix<float> dense(sparse.rows(), sparse.cols);
  parallel_blocks(dense.rows(), 1024, [&](Index first, Index count) {
    sparse.expand(dense.view().slice(first, count), first);
  });
  return dense;
}

OptimalityCheck::OptimalityCheck(ConstView dictionary, const CodingOptions& options)
    : dictionary_(dictionary.rows, dictionary.cols,
                  {dictionary.data, dictionary.data + dictionary.size()}),
      options_(options) {}

double OptimalityCheck::residual(ConstView signals, const CsrMatrix& codes) const {
  constexpr Index block = 256;
  std::vector<double> largest(block_count(signals.rows, block) + 1);
  parallel_blocks(signals.rows, block, [&](Index first, Index count) {
    largest[first / block] = residual_of_block(signals.slice(first, count), codes, first);
  });
  return std::ranges::max(largest);
}

double OptimalityCheck::residual_of_block(ConstView signals, const CsrMatrix& codes,
                                          Index first) const {
  const Index* starts = &codes.starts[first];
  Matrix<double> errors(signals.rows, signals.cols, {signals.data, signals.data + signals.size()});
  for (Index i = 0; i < signals.rows; ++i) {
    double* __restrict error = errors.row(i).data();
    for (Index at = starts[i]; at < starts[i + 1]; ++at) {
      const double weight = codes.values[at];
      if (!std::isfinite(weight) || (options_.nonnegative && weight < 0)) return HUGE_VAL;
      const double* __restrict atom = dictionary_.row(codes.columns[at]).data();
      for (Index j = 0; j < signals.cols; ++j) error[j] -= weight * atom[j];
    }
  }
  constexpr Index atoms_at_once = 1024;
  double largest = 0;
  for (Index atom = 0; atom < dictionary_.rows(); atom += atoms_at_once) {
    const Index count = std::min(atoms_at_once, dictionary_.rows() - atom);
    Matrix<double> slopes =
        product_of(errors, dictionary_.view().slice(atom, count), {.b = Transpose::yes});
    for (Index i = 0; i < signals.rows; ++i) {
      for (Index at = starts[i]; at < starts[i + 1]; ++at) {
        const Index column = codes.columns[at] - atom;
        if (column < 0 || column >= count) continue;
        const double weight = codes.values[at];
        const double slope = std::exchange(slopes(i, column), 0) - options_.lambda2 * weight;
        largest = std::max(largest, std::abs(slope - std::copysign(options_.lambda, weight)));
      }
    }
    const Eigen::Map<const Eigen::ArrayXd> others(slopes.data(), slopes.size());
    const double steepest = options_.nonnegative ? others.maxCoeff() : others.abs().maxCoeff();
    largest = std::max(largest, steepest - options_.lambda);
  }
  return largest;
}

double optimality_residual(ConstView signals, ConstView dictionary, const CodingOptions& options,
                           ConstView codes) {
  CsrMatrix sparse{codes.cols};
  for (Index i = 0; i < codes.rows; ++i) {
    for (int k = 0; k < codes.cols; ++k) {
      if (codes(i, k) == 0) continue;
      sparse.columns.push_back(k);
      sparse.values.push_back(codes(i, k));
    }
    sparse.end_row();
  }
  return OptimalityCheck(dictionary, options).residual(signals, sparse);
}

Matrix<float> learn_sparse_dictionary(ConstView signals, const CodingOptions& options, Index atoms,
                                      Index samples, Index iterations, Random random,
                                      const Run& run) {
  Matrix<float> drawn;
  if (signals.rows > samples) {
    std::vector<Index> rows = numbers_between(0, signals.rows);
    random.fork("samples").shuffle(rows);
    drawn = select_rows(signals, std::span(rows).first(samples));
    signals = drawn;
  }
  // Passes over all samples at once keep v entries for each, and update the atoms in O(v²q).
  constexpr Index most_atoms_in_whole_passes = 256;
  if (atoms > most_atoms_in_whole_passes) {
    const OnlineOptions online = {.atoms = atoms, .epochs = iterations, .coding = options};
    return learn_online(rows_of(signals), online, random, run).dictionary;
  }
  Matrix<float> dictionary = learn_unsupervised(
      signals, spread_directions(signals, atoms, random.fork("seeds"), run.ranks), options,
      iterations, random.fork("unsupervised"), run);
  stop_if_diverged(dictionary);
  return dictionary;
}

}  // namespace taskdict
