// Greedy binary assignment. With uₖ = +1 for a bit that is clear and −1 for one that is set, and
// gₖ = (c − Hz)ₖ − ½ its relatedness cost, flipping bit k changes all but the hinge by Hₖₖ − 2uₖgₖ,
// and then g by −uₖHₖ.
//
// A warp tests 128 bits at once against a lower bound on their changes, and tries those that pass
// in order. After a flip it tests the later ones again, so it flips what a sweep bit by bit would.
#pragma once

#include "parts/batch.cuh"
#include "parts/hinge.cuh"

namespace taskdict::kernels {

/// Copies of parts of an Assignment, in which neighbouring lanes find neighbouring bits.
struct AssignmentTables {
  const float* diagonal = nullptr;  ///< Of H.
  ConstView by_class;               ///< Wᵀ, if there is a hinge.
};

/// One warp's solver. Lane l alone touches the slopes l, l + 32 …
class WarpBitFlipSolver {
 public:
  __device__ WarpBitFlipSolver(const Assignment& problem, const AssignmentTables& tables)
      : problem_(problem), diagonal_(tables.diagonal), hinge_(problem.hinge, tables.by_class) {}

  /// Returns the total change. `slopes` and `scores` are where to keep those, and may be the
  /// sample's rows of the problem's own.
  __device__ double assign(Index sample, Word* code, float* slopes, float* scores) {
    code_ = code;
    slopes_ = slopes;
    total_ = 0;
    start_slopes(sample);
    hinge_.start(sample, scores);
    bool flipped = true;
    for (int sweep = 0; flipped && sweep < Assignment::most_sweeps; ++sweep) {
      flipped = false;
      for (int next = 0; next < atoms();) flipped |= flip_first(next);
    }
    return total_;
  }

 private:
  static constexpr int window_tiles = 4;

  __device__ int atoms() const { return static_cast<int>(problem_.gram.rows); }

  __device__ float direction(int k) const {
    return (code_[k / 64] >> k % 64 & 1) != 0 ? -1.0F : 1.0F;
  }

  __device__ void start_slopes(Index sample) {
    for_own_entries(problem_.slopes.row(sample), atoms(),
                    [&](int k, float slope) { slopes_[k] = slope; });
    const RelatednessTerm& term = problem_.relatedness;
    if (term.costs.rows == 0) return;
    const int group = term.groups[sample];
    const float own = term.own[group];
    for_own_entries(term.costs.row(group), atoms(),
                    [&](int k, float cost) { slopes_[k] -= (cost - own * direction(k)) / 2; });
  }

  /// Bit i says whether this lane's bit in tile i from `first` may gain, unless it is before
  /// `next`. No load depends on a branch, so all are in flight at once.
  __device__ unsigned screen(int first, int next) const {
    unsigned candidates = 0;
    for (int i = 0; i < window_tiles; ++i) {
      const int own = first + i * warp_size + lane();
      const int k = min(own, atoms() - 1);
      const float way = direction(k);
      const float slope = own == k ? slopes_[k] : 0;
      const float bound = diagonal_[k] - 2 * way * slope + hinge_.least_change(k, way);
      if (next <= own && own == k && bound < 0) candidates |= 1U << i;
    }
    return candidates;
  }

  /// Flips the first bit from `next` on that gains enough, if the window has one, and moves `next`
  /// past that bit or the window.
  __device__ bool flip_first(int& next) {
    const int first = next / warp_size * warp_size;
    for (unsigned candidates = screen(first, next);;) {
      const int own =
          candidates == 0 ? INT_MAX : first + lowest_bit(candidates) * warp_size + lane();
      const int k = warp_min(own);
      if (k == INT_MAX) break;
      const float way = direction(k);
      const float slope = __shfl_sync(all_lanes, k == own ? slopes_[k] : 0, k % warp_size);
      const float change = diagonal_[k] - 2 * way * slope + hinge_.change(k, way);
      if (change < -Assignment::least_gain * diagonal_[k]) {
        total_ += change;
        flip(k, way);
        next = k + 1;
        return true;
      }
      if (k == own) candidates &= candidates - 1;
    }
    next = first + window_tiles * warp_size;
    return false;
  }

  __device__ void flip(int k, float way) {
    __syncwarp();  // All lanes have read the old code.
    if (lane() == 0) code_[k / 64] ^= Word{1} << k % 64;
    __syncwarp();
    for_own_entries(problem_.gram.row(k), atoms(),
                    [&](int j, float product) { slopes_[j] -= way * product; });
    hinge_.flip(k, way);
  }

  Assignment problem_;
  const float* diagonal_;
  Hinge hinge_;
  Word* code_ = nullptr;
  float* slopes_ = nullptr;  ///< g
  double total_ = 0;
};

/// The shared memory in which a warp keeps a sample's slopes and scores.
constexpr Index assign_bits_doubles(Index atoms, Index classes) {
  return Arena::doubles_for<float>(atoms + classes);
}

/// In global memory, it works on the problem's own slopes and scores. Without a hinge, those scores
/// must be an empty view.
template <Memory memory>
__global__ void __launch_bounds__(block_size, solver_blocks<Memory::shared>)
    assign_bits(Assignment problem, AssignmentTables tables, BitView bits, View changes) {
  WarpBitFlipSolver flipper(problem, tables);
  for (Index i = warp_in_grid(); i < bits.rows; i += warps_in_grid()) {
    float* slopes = problem.slopes.row(i);
    float* scores = problem.hinge.scores.row(i);
    if constexpr (memory == Memory::shared) {
      const Index atoms = problem.slopes.cols;
      const Workspace<memory> workspace{assign_bits_doubles(atoms, problem.hinge.scores.cols)};
      slopes = reinterpret_cast<float*>(workspace.slice());
      scores = slopes + atoms;
    }
    const double change = flipper.assign(i, bits.row(i), slopes, scores);
    if (lane() == 0) changes(i, 0) = static_cast<float>(change);
  }
}

}  // namespace taskdict::kernels
