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
  PaddedRows root() const { return {root_.data(), stride_, padded(size())}; }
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

/// The exact elastic-net solver, for one signal at a time.
///
/// On a support Λ with signs s, the objective is a quadratic with its minimum at
/// G_ΛΛ z_Λ = c_Λ − λs. The solver walks towards that minimum and drops the first atom whose sign
/// would change on the way. Once there, it adds the atom whose slope c − Gz is furthest beyond λ;
/// when there is none, z meets the optimality conditions. Every step lowers the objective.
class ActiveSet {
 public:
  ActiveSet(const Gram& gram, const CodingOptions& options);

  /// `guess` is any code, `code` itself, or null to start from zero. T is float or double.
  template <class T>
  void solve(const T* signal, const float* guess, T* code);

 private:
  void start_from(const float* guess);
  bool is_worse_than_zero(std::span<const int> support);
  Index walk_towards_minimum();
  int steepest_atom(double threshold);

  const Simd& simd_ = simd();
  const Gram& gram_;
  double lambda_;
  bool nonnegative_;
  UpdatedSystem system_;
  Correlation correlation_;
  std::vector<int> guessed_;
  // By atom:
  AlignedDoubles code_;
  AlignedDoubles signs_;
  AlignedDoubles slopes_;
  // By position in the support:
  AlignedDoubles right_;
  AlignedDoubles minimum_;
};

}  // namespace taskdict::cpu
