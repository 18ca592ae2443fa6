// An Assignment in host memory, with its objective in float64 and from first principles.
#pragma once

#include "backend/device_matrix.hpp"
#include "core/bits.hpp"
#include "core/random.hpp"

namespace taskdict {

struct AssignmentShape {
  Index samples = 0;
  Index atoms = 0;
  Index classes = 0;  ///< 0 for no hinge.
  Index groups = 0;   ///< 0 for no relatedness.
};

struct Assigned {
  Bits codes;
  Matrix<float> changes;

  bool operator==(const Assigned&) const = default;
};

/// ‖x − Aᵀz‖² + hinge + relatedness, so that H = AAᵀ and c = Ax.
struct AssignmentProblem {
  Matrix<float> atoms;    ///< A
  Matrix<float> samples;  ///< X
  Bits start;
  float weight = 0;
  Matrix<float> classifier{};
  Matrix<int> labels{};
  Matrix<float> costs{};
  Matrix<float> own{};
  Matrix<int> groups{};

  Assigned solve(Backend& backend) const;

  /// For sample i, with its row of `codes`.
  double objective(Index i, const Bits& codes) const;
  /// The objective after flipping each bit alone.
  std::vector<double> neighbours(Index i, const Bits& codes) const;
  /// By how much a flip of bit k must lower the objective.
  double least_gain(Index k) const;
};

enum class Entries {
  real,
  /// Small multiples of ½. Float32 is then exact in any order, and ties are common.
  halves,
};

AssignmentProblem random_assignment(const AssignmentShape& shape, Entries entries, Random& random);

}  // namespace taskdict
