#pragma once

#include <vector>

#include "taskdict/matrix.hpp"

namespace taskdict::cpu {

/// A sample of a batch's signals in a k-d tree. A descriptor nearly always has the support of a
/// nearby one, or is a step away from it, so the codes of these few start all the others.
class LandmarkTree {
 public:
  /// Fewer are not worth a tree.
  static constexpr Index least_signals = 256;

  explicit LandmarkTree(ConstView signals);

  const Matrix<float>& landmarks() const { return landmarks_; }

  /// For each signal, the landmark in its cell.
  std::vector<int> find_leaves(ConstView signals) const;
  /// Whether a landmark is close enough to a signal to be a better start than zero.
  bool is_near(const float* signal, int leaf) const;

 private:
  struct Split {
    int coordinate = 0;
    float threshold = 0;
  };

  void split(ConstView signals, Index node, std::span<Index> rows);

  std::vector<Split> splits_;  // Node 1 is the root, and node i has the children 2i and 2i + 1.
  Matrix<float> landmarks_;    // Row i is the leaf `splits_.size() + i`.
};

}  // namespace taskdict::cpu
