#include "learn/dictionary/sparse_coding.hpp"

#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "learn/dictionary/unsupervised.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

constexpr Index signals_per_task = 256;

double residual_of(const float* signal, ConstView dictionary, const CodingOptions& options,
                   const float* code) {
  std::vector<double> error(signal, signal + dictionary.cols);
  for (Index k = 0; k < dictionary.rows; ++k) {
    const double weight = code[k];
    if (!std::isfinite(weight) || (options.nonnegative && weight < 0)) return HUGE_VAL;
    if (weight == 0) continue;
    for (Index j = 0; j < dictionary.cols; ++j) error[j] -= weight * dictionary(k, j);
  }
  double largest = 0;
  for (Index k = 0; k < dictionary.rows; ++k) {
    const double slope = std::inner_product(error.begin(), error.end(), dictionary.row(k),
                                            -options.lambda2 * code[k]);
    const double miss = code[k] != 0
                            ? std::abs(slope - options.lambda * sign(code[k]))
                            : (options.nonnegative ? slope : std::abs(slope)) - options.lambda;
    largest = std::max(largest, miss);
  }
  return largest;
}

// Unlike descriptors, signals differ in norm, and two that lie far apart may be the same atom.
Matrix<float> spread_directions(ConstView signals, Index count, Random random,
                                Communicator& ranks) {
  Matrix<float> directions(signals);
  for (Index i = 0; i < directions.rows(); ++i) scale_to_unit_norm(directions.row(i));
  return spread_seeds(directions, count, random, ranks);
}

}  // namespace

CodedSignals code_signals(Backend& backend, ConstView signals, ConstView dictionary,
                          const CodingOptions& options, Index block_entries) {
  const DeviceInput atoms(backend, dictionary);
  const Index block = std::max<Index>(1, block_entries / (dictionary.rows + signals.cols));
  CodedSignals result{{signals.rows, dictionary.rows}};
  for (Index first = 0; first < signals.rows; first += block) {
    const Index count = std::min(block, signals.rows - first);
    const DeviceInput some(backend, signals.slice(first, count));
    fill_from_device(backend, result.codes.view().slice(first, count), [&](View codes) {
      backend.synchronise();
      const Stopwatch stopwatch;
      backend.code(some.view(), atoms.view(), options, Start::cold, codes);
      backend.synchronise();
      result.solve_seconds += stopwatch.seconds();
    });
  }
  return result;
}

double optimality_residual(ConstView signals, ConstView dictionary, const CodingOptions& options,
                           ConstView codes) {
  std::vector<double> largest(block_count(signals.rows, signals_per_task) + 1);
  parallel_blocks(signals.rows, signals_per_task, [&](Index first, Index count) {
    double& own = largest[first / signals_per_task];
    for (Index i = first; i < first + count; ++i) {
      own = std::max(own, residual_of(signals.row(i), dictionary, options, codes.row(i)));
    }
  });
  return std::ranges::max(largest);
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
  Matrix<float> dictionary = learn_unsupervised(
      signals, spread_directions(signals, atoms, random.fork("seeds"), run.ranks), options,
      iterations, random.fork("unsupervised"), run);
  stop_if_diverged(dictionary);
  return dictionary;
}

}  // namespace taskdict
