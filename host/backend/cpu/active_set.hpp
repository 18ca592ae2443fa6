#pragma once

#include <vector>

#include "backend/cpu/updated_system.hpp"

namespace taskdict::cpu {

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
