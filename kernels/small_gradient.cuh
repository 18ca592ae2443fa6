// The whole of `back_propagate` in one pass, for a dictionary of at most 32 atoms. β never leaves
// its registers, and only the atoms of a row's support are added to.
#pragma once

#include "parts/pooling.cuh"
#include "parts/tableau.cuh"

namespace taskdict::kernels {

/// One warp's sum of β(x − Dᵀz)ᵀ − z(Dᵀβ)ᵀ. Lane l alone touches its columns l, l + 32 …
class GradientSum {
 public:
  static constexpr Index doubles(ConstView dictionary) {
    return Tableau::doubles(dictionary.rows) + dictionary.size();
  }

  __device__ GradientSum(const Hessian& hessian, ConstView dictionary, Arena arena)
      : tableau_(hessian, arena),
        dictionary_(dictionary.data),
        atoms_(hessian.atoms()),
        length_(static_cast<int>(dictionary.cols)),
        sum_(arena.take<double>(dictionary.size())) {}

  __device__ void clear() {
    tableau_.clear();
    for_own_sums([&](int entry) { sum_[entry] = 0; });
  }

  /// `code` and `slope` are the entries of z and ∂ℓ/∂z for this lane's atom. `signal_slope` gets
  /// Dᵀβ, unless it is null.
  __device__ void add(const float* signal, float code, float slope, float* signal_slope) {
    if (!__any_sync(all_lanes, code != 0 && slope != 0)) {
      for (int j = lane(); signal_slope != nullptr && j < length_; j += warp_size) {
        signal_slope[j] = 0;
      }
      return;
    }
    tableau_.assign(code != 0);
    const double beta = tableau_.solve(slope, 0);
    for (int first = 0; first < length_; first += warp_size) {
      const int j = min(first + lane(), length_ - 1);
      double residual = signal[j];
      double image = 0;
      for_support(code, beta, [&](int atom, double its_code, double its_beta) {
        const double entry = dictionary_[atom * length_ + j];
        residual -= its_code * entry;
        image += its_beta * entry;
      });
      if (signal_slope != nullptr && j == first + lane()) {
        signal_slope[j] = static_cast<float>(image);
      }
      for_support(code, beta, [&](int atom, double its_code, double its_beta) {
        if (j == first + lane()) sum_[atom * length_ + j] += its_beta * residual - its_code * image;
      });
    }
  }

  __device__ void store(double* part) const {
    for_own_sums([&](int entry) { part[entry] = sum_[entry]; });
  }

 private:
  template <class Visit>
  __device__ void for_own_sums(const Visit& visit) const {
    for (int atom = 0; atom < atoms_; ++atom) {
      for (int j = lane(); j < length_; j += warp_size) visit(atom * length_ + j);
    }
  }

  template <class Visit>
  __device__ void for_support(float code, double beta, const Visit& visit) const {
    for (int i = 0; i < tableau_.size(); ++i) {
      const int atom = tableau_.atom_at(i);
      const float its_code = __shfl_sync(all_lanes, code, atom);
      visit(atom, its_code, __shfl_sync(all_lanes, beta, atom));
    }
  }

  Tableau tableau_;
  const float* dictionary_;
  int atoms_;
  int length_;
  double* sum_;
};

/// Each row of `parts` gets the gradient of an equal share of the signals.
__global__ void __launch_bounds__(block_size, solver_blocks<Memory::shared>)
    small_gradient(Hessian hessian, Forward forward, ConstView sum_slopes, MatrixSpan<double> parts,
                   View signal_slopes) {
  const Workspace<Memory::shared> workspace{GradientSum::doubles(forward.dictionary)};
  GradientSum sum(hessian, forward.dictionary, Arena(workspace.slice()));
  const bool has_atom = lane() < hessian.atoms();
  for (Index part = warp_in_grid(); part < parts.rows; part += warps_in_grid()) {
    const auto [first, end] = share_of(0, forward.codes.rows, part, parts.rows);
    Index segment = segment_of(forward.segments, first);
    sum.clear();
    for (Index row = first; row < end; ++row) {
      const Index* offsets = forward.segments.offsets;
      while ((offsets == nullptr ? segment + 1 : offsets[segment + 1]) <= row) ++segment;
      const float code = has_atom ? forward.codes(row, lane()) : 0;
      const float sum_slope = has_atom ? sum_slopes(segment, lane()) : 0;
      sum.add(forward.signals.row(row), code, code_slope(forward, row, code, sum_slope),
              signal_slopes.rows > 0 ? signal_slopes.row(row) : nullptr);
    }
    sum.store(parts.row(part));
  }
}

}  // namespace taskdict::kernels
