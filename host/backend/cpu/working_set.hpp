// Exact codes in dictionaries of any size. A signal goes through rounds:
//
// 1. Screening estimates the slopes of all atoms, with a bound on the error. They come from the
//    support's rows of G in float32, or without G from a 16-bit product of many residuals at once.
// 2. The support and the atoms nearest to joining it form the working set, on which active-set
//    steps find the optimum in float32.
// 3. Once no atom outside the set can have passed its threshold, the slopes that matter are
// computed
//    from the residual in float64, and Newton steps refine the code until they no longer move it.
//
// A signal whose support is too ill-conditioned for that goes to `Float64Solver`.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "backend/cpu/active_set.hpp"
#include "backend/cpu/scaled_dictionary.hpp"
#include "contract/csr_matrix.hpp"

namespace taskdict::cpu {

struct CodeEntry {
  int atom;
  float value;
};

/// What one signal adds to the gradient in one atom of its support: β(x − Dᵀz) − z(Dᵀβ).
struct GradientTerm {
  int atom;
  float beta;
  float code;
  const float* residual;  ///< x − Dᵀz
  const float* image;     ///< Dᵀβ
};

/// A dense code to start a row from, or null.
using GuessOfRow = std::function<const float*(Index row)>;

/// One thread's solver. A code depends on its signal and its guess alone.
class WorkingSetSolver {
 public:
  /// The arguments must outlive the solver.
  static std::unique_ptr<WorkingSetSolver> make(ConstView dictionary,
                                                const ScaledDictionary& scaled,
                                                const CodingOptions& options);
  virtual ~WorkingSetSolver() = default;

  /// `guess` may be empty.
  virtual CsrMatrix solve(ConstView signals, const GuessOfRow& guess) = 0;
  /// Appends the terms of a signal with this dense code and these slopes in it. `residual` and
  /// `image` are aligned rows of `ScaledDictionary::stride` entries, padded with zeros.
  virtual void find_terms(const float* signal, const float* code, const float* slopes,
                          float* residual, float* image, std::vector<GradientTerm>& terms) = 0;
  /// Adds terms of one atom to its row of the gradient, in their order.
  virtual void add_terms(std::span<const GradientTerm> terms, float* gradient) = 0;
  /// The signals so far that were left to `Float64Solver`.
  virtual Index fallbacks() const = 0;
};

/// (D_Λ D_Λᵀ + λ₂I)⁻¹ slopes_Λ, in float64.
std::vector<double> solve_on_support(ConstView dictionary, double lambda2,
                                     std::span<const int> support, const float* slopes);

/// `ActiveSet` on a part of the dictionary, which grows until no other atom wants to join.
class Float64Solver {
 public:
  Float64Solver(ConstView dictionary, const CodingOptions& options)
      : dictionary_(dictionary), options_(options) {}

  /// Replaces a guess by the code.
  void solve(const float* signal, std::vector<CodeEntry>& code);

 private:
  void use(std::vector<int> members);
  std::vector<int> violators(std::span<const double> signal, std::span<const double> code) const;

  ConstView dictionary_;
  const CodingOptions& options_;
  std::vector<int> members_;  // Ascending.
  std::optional<Gram> gram_;
  std::optional<ActiveSet> solver_;
};

}  // namespace taskdict::cpu
