#include "learn/dictionary/sparse_coding.hpp"

#include <cfloat>
#include <cmath>
#include <numeric>

#include "backend/cpu/simd.hpp"
#include "core/parallel.hpp"
#include "learn/dictionary/online.hpp"
#include "learn/dictionary/unsupervised.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

// With rows and columns of zeros, up to whole vectors.
Matrix<double> padded_doubles(ConstView matrix) {
  Matrix<double> wide(cpu::padded(matrix.rows), cpu::padded(matrix.cols));
  for (Index i = 0; i < matrix.rows; ++i) std::copy_n(matrix.row(i), matrix.cols, &wide(i, 0));
  return wide;
}

}  // namespace

Matrix<float> HostCoder::dense_codes(ConstView signals) {
  if (!shares_host_memory(backend_)) return expanded(sparse_codes(signals));
  Matrix<float> codes(signals.rows, atoms_.view().rows);
  coder_->code(signals, Start::cold, codes.view());
  return codes;
}

void expand_rows(const CsrMatrix& sparse, Index first, View dense) {
  parallel_blocks(dense.rows, block_count(1 << 16, dense.cols), [&](Index row, Index count) {
    sparse.expand(dense.slice(row, count), first + row);
  });
}

Matrix<float> expanded(const CsrMatrix& sparse) {
  Matrix<float> dense(sparse.rows(), sparse.cols);
  expand_rows(sparse, 0, dense.view());
  return dense;
}

OptimalityCheck::OptimalityCheck(ConstView dictionary, const CodingOptions& options)
    : dictionary_(padded_doubles(dictionary)), options_(options) {}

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
  const cpu::Simd& simd = cpu::simd();
  Matrix<double> errors = padded_doubles(signals);
  const std::vector<double> weights(codes.values.begin() + starts[0],
                                    codes.values.begin() + starts[signals.rows]);
  const double least = options_.nonnegative ? 0 : -FLT_MAX;
  if (!std::ranges::all_of(weights,
                           [&](double weight) { return weight >= least && weight <= FLT_MAX; }))
    return HUGE_VAL;
  for (Index i = 0; i < signals.rows; ++i) {
    simd.subtract(&errors(i, 0), {dictionary_.data(), errors.cols(), errors.cols()},
                  {codes.columns.data() + starts[i], codes.columns.data() + starts[i + 1]},
                  weights.data() + (starts[i] - starts[0]), &errors(i, 0));
  }
  constexpr Index atoms_at_once = 1024;
  double largest = 0;
  for (Index atom = 0; atom < dictionary_.rows(); atom += atoms_at_once) {
    const Index count = std::min(atoms_at_once, dictionary_.rows() - atom);
    // Keeping the zeros of a new matrix saves BLAS from writing them again.
    Matrix<double> slopes =
        product_of(errors, dictionary_.view().slice(atom, count), {.b = Transpose::yes, .keep = 1});
    for (Index i = 0; i < signals.rows; ++i) {
      for (Index at = starts[i]; at < starts[i + 1]; ++at) {
        const Index column = codes.columns[at] - atom;
        if (column < 0 || column >= count) continue;
        const double weight = codes.values[at];
        const double slope = std::exchange(slopes(i, column), 0) - options_.lambda2 * weight;
        largest = std::max(largest, std::abs(slope - std::copysign(options_.lambda, weight)));
      }
    }
    const int steepest =
        simd.largest_above(slopes.data(), slopes.size(), !options_.nonnegative, options_.lambda);
    if (steepest >= 0)
      largest = std::max(largest, std::abs(slopes.data()[steepest]) - options_.lambda);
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
