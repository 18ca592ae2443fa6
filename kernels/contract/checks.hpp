// The rules on shapes that every back end enforces before it touches memory.
#pragma once

#include <stdexcept>
#include <string>

#include "contract/assignment.hpp"
#include "contract/code_search.hpp"
#include "contract/matrix_view.hpp"
#include "contract/network.hpp"
#include "contract/options.hpp"

namespace taskdict {

inline void check_shape(const char* operation, const char* name, ConstView matrix, Index rows,
                        Index cols) {
  if (matrix.rows == rows && matrix.cols == cols) return;
  const auto shape = [](Index r, Index c) { return std::to_string(r) + " x " + std::to_string(c); };
  throw std::invalid_argument(std::string(operation) + ": expected " + name + " of " +
                              shape(rows, cols) + ", received " + shape(matrix.rows, matrix.cols));
}

/// Returns the length of the sums in the product.
inline Index check_multiply(ConstView a, ConstView b, const Product& product, ConstView c) {
  const bool flip_a = product.a == Transpose::yes;
  const bool flip_b = product.b == Transpose::yes;
  const Index depth = flip_a ? a.rows : a.cols;
  check_shape("multiply", "B", b, flip_b ? b.rows : depth, flip_b ? depth : b.cols);
  check_shape("multiply", "C", c, flip_a ? a.cols : a.rows, flip_b ? b.rows : b.cols);
  return depth;
}

inline void check_dictionary(const char* operation, ConstView dictionary) {
  if (dictionary.size() > 0) return;
  throw std::invalid_argument(std::string(operation) + ": the dictionary is empty");
}

inline void check_signals(const char* operation, ConstView signals, ConstView dictionary) {
  check_dictionary(operation, dictionary);
  check_shape(operation, "signals", signals, signals.rows, dictionary.cols);
}

/// For `code`, `quantise` and `back_propagate`.
inline void check_coding(const char* operation, ConstView signals, ConstView dictionary,
                         ConstView codes) {
  check_signals(operation, signals, dictionary);
  check_shape(operation, "codes", codes, signals.rows, dictionary.rows);
}

inline void check_count_pairs(ConstView points, ConstView statistics) {
  check_shape("count_pairs", "points", points,
              points.rows < PointPairs::most_points ? points.rows : PointPairs::most_points, 6);
  check_shape("count_pairs", "statistics", statistics,
              statistics.rows < points.rows ? statistics.rows : points.rows, PointPairs::columns);
}

inline void check_pool(ConstView codes, const Segments& segments, ConstView sums) {
  check_shape("pool", "sums", sums, segments.count, codes.cols);
}

inline void check_back_propagate(const Forward& forward, ConstView sum_slopes, ConstView gradient,
                                 ConstView signal_slopes) {
  const char* operation = "back_propagate";
  const ConstView dictionary = forward.dictionary;
  check_coding(operation, forward.signals, dictionary, forward.codes);
  check_shape(operation, "sum slopes", sum_slopes, forward.segments.count, dictionary.rows);
  check_shape(operation, "a gradient", gradient, dictionary.rows, dictionary.cols);
  if (signal_slopes.rows == 0) return;
  check_shape(operation, "signal slopes", signal_slopes, forward.signals.rows, dictionary.cols);
}

inline void check_normalise(ConstView rows, ConstView norms) {
  check_shape("normalise", "norms", norms, rows.rows, 1);
}

inline void check_normalise_adjoint(ConstView rows, ConstView norms, ConstView slopes) {
  check_shape("normalise_adjoint", "norms", norms, rows.rows, 1);
  check_shape("normalise_adjoint", "slopes", slopes, rows.rows, rows.cols);
}

inline void check_network(const char* operation, ConstView signals, const Network& network) {
  if (network.layers < 1 || network.atoms() < 1 || signals.cols < 1) {
    throw std::invalid_argument(std::string(operation) + ": the network is empty");
  }
  check_shape(operation, "weights", network.weights,
              Network::rows_for(signals.cols, network.atoms(), network.layers), network.atoms());
}

inline void check_unroll(ConstView signals, const Network& network, ConstView codes) {
  check_network("unroll", signals, network);
  check_shape("unroll", "codes", codes, signals.rows, network.atoms());
}

inline void check_unroll_adjoint(const UnrolledForward& forward, ConstView sum_slopes,
                                 ConstView gradient) {
  const char* operation = "unroll_adjoint";
  const ConstView weights = forward.network.weights;
  check_network(operation, forward.signals, forward.network);
  check_shape(operation, "sum slopes", sum_slopes, forward.segments.count, weights.cols);
  check_shape(operation, "a gradient", gradient, weights.rows, weights.cols);
}

inline void check_descend(ConstView gradient, const AdamState* adam, ConstView dictionary) {
  check_shape("descend", "a gradient", gradient, dictionary.rows, dictionary.cols);
  if (adam == nullptr) return;
  check_shape("descend", "first moments", adam->mean, dictionary.rows, dictionary.cols);
  check_shape("descend", "second moments", adam->square, dictionary.rows, dictionary.cols);
}

inline void check_solve_positive_definite(ConstView matrix, ConstView right) {
  check_shape("solve_positive_definite", "a matrix", matrix, right.rows, right.rows);
}

/// For `pack`, `unpack` and `assign_bits`.
inline void check_bits(const char* operation, ConstBitView bits, ConstView values) {
  check_shape(operation, "words", {nullptr, bits.rows, bits.cols}, values.rows,
              words_for(values.cols));
}

inline void check_assign_bits(const Assignment& problem, ConstBitView bits, ConstView changes) {
  const char* operation = "assign_bits";
  const Index atoms = problem.slopes.cols;
  check_bits(operation, bits, problem.slopes);
  check_shape(operation, "a Gram matrix", problem.gram, atoms, atoms);
  check_shape(operation, "changes", changes, bits.rows, 1);
  if (const HingeTerm& hinge = problem.hinge; hinge.weight != 0) {
    const Index classes = hinge.classifier.cols < 2 ? 2 : hinge.classifier.cols;
    check_shape(operation, "a classifier", hinge.classifier, atoms, classes);
    check_shape(operation, "scores", hinge.scores, bits.rows, classes);
  }
  if (const ConstView costs = problem.relatedness.costs; costs.rows > 0) {
    check_shape(operation, "costs", costs, costs.rows, atoms);
  }
}

/// For `rank_by_hamming` and `rank_by_weights`, whose queries have `width` columns.
template <class T>
void check_ranking(const char* operation, MatrixView<T> queries, Index width, ByteView codes,
                   const RankedCodes& nearest) {
  const Index count = nearest.rows.cols < codes.rows ? nearest.rows.cols : codes.rows;
  check_shape(operation, "queries", {nullptr, queries.rows, queries.cols}, nearest.rows.rows,
              width);
  check_shape(operation, "rows", {nullptr, nearest.rows.rows, nearest.rows.cols}, queries.rows,
              count);
  check_shape(operation, "distances", nearest.distances, queries.rows, count);
}

inline void check_draw_rows(ConstView rows, ConstView drawn) {
  if (rows.rows == 0) throw std::invalid_argument("draw_rows: there are no rows");
  check_shape("draw_rows", "drawn rows", drawn, drawn.rows, rows.cols);
}

}  // namespace taskdict
