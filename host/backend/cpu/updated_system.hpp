#pragma once

#include <span>
#include <vector>

#include "backend/cpu/gram.hpp"

namespace taskdict::cpu {

/// The linear system of a support Λ of k atoms, kept as a square root W of its inverse:
/// WᵀW = (G_ΛΛ)⁻¹. Adding an atom, dropping one and solving each take O(k²), as products with W
/// that vectorise better than the substitutions of a Cholesky factor.
class UpdatedSystem {
 public:
  explicit UpdatedSystem(const Gram& gram);

  std::span<const int> support() const { return support_; }

  void assign(std::span<const int> support);
  void add(int atom);
  void drop(Index position);

  /// solution = (G_ΛΛ)⁻¹ right. Both are in the support's order, with room for padding.
  void solve(const double* right, double* solution);

 private:
  Index size() const { return std::ssize(support_); }
  Rows root() const { return {root_.data(), stride_, padded(size())}; }
  double* row(Index i) { return &root_[i * stride_]; }
  void grow();

  const Simd& simd_ = simd();
  const Gram& gram_;
  std::vector<int> support_;
  Index stride_ = 0;
  AlignedDoubles root_;  // W; the padding of its k rows is zero.
  AlignedDoubles column_;
  AlignedDoubles image_;
};

}  // namespace taskdict::cpu
