#pragma once

#include <vector>

#include "core/matrix.hpp"

namespace taskdict::cpu {

/// A sample of a batch's signals in a k-d tree. A descriptor nearly always has the support of a
/// nearby one, or is a step away from it, so the codes of these few start all the others.
class LandmarkTree {
 public:
  explicit LandmarkTree(ConstView signals);

  const Matrix<float>& landmarks() const { return landmarks_; }

  /// For each signal, the landmark in its cell, or −1 if that is too far away to be of use.
  std::vector<int> find_near(ConstView signals) const;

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
