// Judges the solvers by the equations that define their answers, so that no second solver is
// needed.
#pragma once

#include "contract/fixture.hpp"

namespace taskdict {

class SolverTest : public BackendTest {
 protected:
  /// Codes the signals, expects the optimality conditions to hold, and returns the codes.
  Matrix<float> expect_optimal(const Matrix<float>& signals, const Matrix<float>& dictionary,
                               const CodingOptions& options, const Matrix<float>* guess = nullptr);

  /// Expects the β of `back_propagate` to satisfy its equations for random slopes.
  void expect_solved_on_supports(const Matrix<float>& dictionary, const Matrix<float>& codes);

  /// Random codes whose rows have these numbers of non-zero entries.
  Matrix<float> codes_with_supports(Index atoms, const std::vector<Index>& sizes);
};

Index support_size(const Matrix<float>& codes, Index row);

}  // namespace taskdict
