// Greedy binary assignment. With uₖ = +1 for a bit that is clear and −1 for one that is set, and
// gₖ = (c − Hz)ₖ − ½ its relatedness cost, flipping bit k changes all but the hinge by Hₖₖ − 2uₖgₖ,
// and then g by −uₖHₖ.
//
// A warp tests 32 bits at once against a lower bound on their changes, and tries those that pass in
// order. After a flip it tests the later ones again, so it flips what a sweep bit by bit would.
#pragma once

#include "parts/batch.cuh"
#include "parts/hinge.cuh"

namespace taskdict::kernels {

/// Copies of parts of an Assignment, in which neighbouring lanes find neighbouring bits.
struct AssignmentTables {
  const float* diagonal = nullptr;  ///< Of H.
  ConstView by_class;               ///< Wᵀ, if there is a hinge.
};

/// One warp's solver. Lane l alone touches the slopes l, l + 32 …, and lane 0 the code, so it needs
/// no barrier.
class Flipper {
 public:
  __device__ Flipper(const Assignment& problem, const AssignmentTables& tables)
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
      for (int first = 0; first < atoms(); first += warp_size) flipped |= sweep_tile(first);
    }
    return total_;
  }

 private:
  __device__ int atoms() const { return static_cast<int>(problem_.gram.rows); }

  /// The 32 bits from `first` on.
  __device__ unsigned tile(int first) const {
    const Word word = lane() == 0 ? code_[first / 64] : 0;
    return __shfl_sync(all_lanes, static_cast<unsigned>(word >> first % 64), 0);
  }

  __device__ static float direction(unsigned bits, int place) {
    return (bits >> place & 1) != 0 ? -1.0F : 1.0F;
  }

  __device__ void start_slopes(Index sample) {
    const RelatednessTerm& term = problem_.relatedness;
    for (int first = 0; first < atoms(); first += warp_size) {
      const float way = direction(tile(first), lane());
      const int k = first + lane();
      if (k >= atoms()) continue;
      float cost = 0;
      if (term.costs.rows > 0) {
        const int group = term.groups[sample];
        cost = term.costs(group, k) - term.own[group] * way;
      }
      slopes_[k] = problem_.slopes(sample, k) - cost / 2;
    }
  }

  /// Whether any bit flipped.
  __device__ bool sweep_tile(int first) {
    const unsigned bits = tile(first);
    const int own = first + lane();
    const float way = direction(bits, lane());
    bool flipped = false;
    for (int next = first; next < first + warp_size;) {
      const bool is_open = next <= own && own < atoms();
      const float plain = is_open ? diagonal_[own] - 2 * way * slopes_[own] : 0;
      const bool may_gain = is_open && plain + hinge_.least_change(own, way) < 0;
      const int k = flip_first(first, bits, __ballot_sync(all_lanes, may_gain), plain);
      if (k < 0) break;
      flipped = true;
      next = k + 1;
    }
    return flipped;
  }

  /// Flips the first of a tile's `candidates` that gains enough, and returns its k, or else −1.
  /// `plain` is the change for this lane's bit, without the hinge.
  __device__ int flip_first(int first, unsigned bits, unsigned candidates, float plain) {
    for (; candidates != 0; candidates &= candidates - 1) {
      const int place = __ffs(static_cast<int>(candidates)) - 1;
      const int k = first + place;
      const float way = direction(bits, place);
      const float change = __shfl_sync(all_lanes, plain, place) + hinge_.change(k, way);
      if (change < -Assignment::least_gain * diagonal_[k]) {
        total_ += change;
        flip(k, way);
        return k;
      }
    }
    return -1;
  }

  __device__ void flip(int k, float way) {
    if (lane() == 0) code_[k / 64] ^= Word{1} << k % 64;
    const float* products = problem_.gram.row(k);
    for (int j = lane(); j < atoms(); j += warp_size) slopes_[j] -= way * products[j];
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
  Flipper flipper(problem, tables);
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
