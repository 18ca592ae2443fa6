#pragma once

#include "parts/elastic_net.cuh"

namespace taskdict::kernels {

/// H_ΛΛ = L P Lᵀ for a support Λ, kept by one warp while atoms come and go. L has a unit diagonal
/// and P is the diagonal of pivots. For k atoms, each operation costs O(k²).
class Factor {
 public:
  static constexpr Index doubles(Index capacity) { return capacity * (capacity + 3) / 2; }

  __device__ Factor(const Hessian& hessian, Arena& arena, int capacity)
      : matrix_(hessian.matrix),
        ridges_(hessian.ridges),
        pivots_(arena.take<double>(capacity)),
        spike_(arena.take<double>(capacity)),
        lower_(arena.take<double>(row_start(capacity))) {}

  __device__ void reset(const Support& support) {
    size_ = 0;
    while (size_ < support.size) extend(support);
  }

  /// Takes in the next atom of the support. With h its column of H_ΛΛ, the new row is P⁻¹L⁻¹h.
  __device__ void extend(const Support& support) {
    const int atom = support.atoms[size_];
    double* row = lower_ + row_start(size_);
    for_own_places(size_, [&](int i) { row[i] = matrix_(atom, support.atoms[i]); });
    substitute_forwards(row);
    double explained = 0;
    for_own_places(size_, [&](int i) {
      const double entry = row[i] / pivots_[i];
      explained += entry * row[i];
      row[i] = entry;
    });
    // Only rounding can take a pivot below its atom's λ₂, since DDᵀ is semidefinite.
    const double pivot = fmax(matrix_(atom, atom) - warp_sum(explained), ridges_[atom]);
    if (lane() == 0) pivots_[size_] = pivot;
    ++size_;
    __syncwarp();
  }

  /// Drops one atom. With w the column of L below it and p its pivot, the block of the later atoms
  /// gains p·wwᵀ, which Givens rotations without square roots fold in, a column at a time.
  __device__ void erase(int place) {
    double weight = pivots_[place];
    for (int i = place + 1 + lane(); i < size_; i += warp_size) spike_[i] = lower(i, place);
    for_own_places(place, [&](int j) {
      for (int i = place + 1; i < size_; ++i) lower(i - 1, j) = lower(i, j);
    });
    __syncwarp();
    for (int j = place + 1; j < size_; ++j) {
      const double lead = spike_[j];
      const double pivot = pivots_[j] + weight * lead * lead;
      const double keep = pivots_[j] / pivot;
      const double gain = weight * lead / pivot;
      weight *= keep;
      if (lane() == 0) pivots_[j - 1] = pivot;
      for (int i = j + 1 + lane(); i < size_; i += warp_size) {
        const double entry = lower(i, j);
        lower(i - 1, j - 1) = keep * entry + gain * spike_[i];
        spike_[i] -= lead * entry;
      }
      __syncwarp();
    }
    --size_;
  }

  /// x ← H_ΛΛ⁻¹x. Lane l has written the entries l, l + 32 …; afterwards it may read all.
  __device__ void solve(double* x) const {
    substitute_forwards(x);
    for_own_places(size_, [&](int i) { x[i] /= pivots_[i]; });
    substitute_backwards(x);
  }

  /// x ← H_ΛΛ⁻¹(0 … 0, last), which takes no substitution forwards.
  __device__ void solve_for_last(double last, double* x) const {
    for_own_places(size_, [&](int i) { x[i] = i == size_ - 1 ? last / pivots_[i] : 0; });
    substitute_backwards(x);
  }

 private:
  /// The rows of L lie end to end, without the diagonal. 2¹⁶ of them would take 16 GB.
  static constexpr unsigned row_start(unsigned i) { return i * (i - 1) / 2; }
  __device__ double& lower(int i, int j) const { return lower_[row_start(i) + j]; }

  /// x ← L⁻¹x, in tiles of 32 unknowns that stay in registers until they are final.
  __device__ void substitute_forwards(double* x) const {
    for (int first = 0; first < size_; first += warp_size) {
      const int end = min(first + warp_size, size_);
      const int i = first + lane();
      const double* row = lower_ + row_start(min(i, end - 1));
      const int reach = i < end ? i : 0;
      double own = 0;
      if (i < end) {
        own = x[i];
        for (int j = 0; j < first; ++j) own -= row[j] * x[j];
      }
      for (int j = first; j < end - 1; ++j) {
        const double known = __shfl_sync(all_lanes, own, j - first);
        own -= (j < reach ? row[j] : 0) * known;
      }
      if (i < end) x[i] = own;
      __syncwarp();
    }
  }

  /// x ← L⁻ᵀx, likewise.
  __device__ void substitute_backwards(double* x) const {
    for (int end = size_; end > 0;) {
      const int first = (end - 1) / warp_size * warp_size;
      const int i = first + lane();
      double own = 0;
      if (i < end) {
        own = x[i];
        for (int j = end; j < size_; ++j) own -= lower(j, i) * x[j];
      }
      const double* row = lower_ + row_start(end - 1);
      for (int j = end - 1; j > first; row -= --j) {
        const double known = __shfl_sync(all_lanes, own, j - first);
        own -= (i < j ? row[i] : 0) * known;
      }
      if (i < end) x[i] = own;
      __syncwarp();
      end = first;
    }
  }

  MatrixView<double> matrix_;
  const double* ridges_;
  double* pivots_;
  double* spike_;  ///< w in `erase`.
  double* lower_;
  int size_ = 0;
};

}  // namespace taskdict::kernels
