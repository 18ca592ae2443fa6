// Exact codes by a primal active-set method. On a support Λ with signs s, the objective is least at
// H_ΛΛ⁻¹(c_Λ − λs). The code moves towards that target, and an atom whose entry reaches 0 on the
// way leaves. At the target, the atom whose slope passes λ by the most for its norm joins; when
// there is none, the optimality conditions hold.
//
// A step looks only at a working set, of two atoms for each lane. When none of those wants to join,
// the slopes of all atoms are computed, and each lane keeps its two steepest as the next set.
#pragma once

#include "contract/options.hpp"
#include "parts/factor.cuh"

namespace taskdict::kernels {

/// One warp's solver. An entry of 0 keeps its atom's sign in its sign bit.
class WarpActiveSet {
 public:
  enum class Outcome { optimal, out_of_room, out_of_steps };

  static constexpr Index doubles(Index capacity) {
    return Support::doubles(capacity) + Factor::doubles(capacity) + capacity;
  }

  __device__ WarpActiveSet(const ElasticNet& net, Arena arena, int capacity)
      : net_(net),
        code_(arena, capacity),
        factor_(net.hessian, arena, capacity),
        target_(arena.take<double>(capacity)) {}

  /// Leaves in `code` the best point that it reached.
  __device__ Outcome solve(const double* correlations, Start start, Index steps, float* code) {
    correlations_ = correlations;
    const int guessed = start == Start::warm ? net_.atoms() : 0;
    if (!code_.gather(code, guessed, net_.nonnegative)) return Outcome::out_of_room;
    factor_.reset(code_);
    has_members_ = net_.atoms() <= 2 * warp_size;
    for (int j = 0; j < 2; ++j) members_[j] = min(lane() + j * warp_size, net_.atoms() - 1);
    const Outcome outcome = iterate(steps);
    code_.scatter(code, net_.atoms());
    return outcome;
  }

  /// That point, before it was rounded.
  __device__ const Support& code() const { return code_; }

 private:
  /// A slope must pass λ by this share of its largest terms: some thousand times their rounding.
  static constexpr double tolerance = 4e-13;

  struct Newcomer {
    int atom = -1;
    double pull = 0;  ///< The slope's excess over λ, with its sign.
  };

  __device__ Outcome iterate(Index steps) {
    Newcomer newcomer;
    for (Index step = 0; step < steps; ++step) {
      if (newcomer.atom < 0) {
        aim();
      } else {
        aim_past_the_minimum(newcomer.pull);
      }
      const Least blocker = first_to_vanish();
      if (blocker.found()) {
        // A newcomer that is blocked at once had a slope that was only rounding.
        if (newcomer.atom >= 0 && blocker.index == code_.size - 1) {
          --code_.size;
          return Outcome::optimal;
        }
        newcomer = {};
        advance(blocker.value);
        factor_.erase(blocker.index);
        code_.erase(blocker.index);
        continue;
      }
      for_own_places(code_.size, [&](int i) { code_.values[i] = target_[i]; });
      __syncwarp();
      newcomer = worst_violator();
      if (newcomer.atom < 0) return Outcome::optimal;
      if (code_.size == code_.capacity) return Outcome::out_of_room;
      code_.push(newcomer.atom, copysign(0.0, newcomer.pull));
      factor_.extend(code_);
    }
    return Outcome::out_of_steps;
  }

  __device__ void aim() {
    for_own_places(code_.size, [&](int i) {
      target_[i] = correlations_[code_.atoms[i]] - copysign(net_.lambda, code_.values[i]);
    });
    factor_.solve(target_);
  }

  /// The same, when the code is the minimum for all its atoms but the last.
  __device__ void aim_past_the_minimum(double pull) {
    factor_.solve_for_last(pull, target_);
    for_own_places(code_.size, [&](int i) { target_[i] += code_.values[i]; });
  }

  __device__ bool changes_sign(int i) const {
    return net_.changes_sign(code_.values[i], target_[i]);
  }

  /// The share of the way to the target at which an entry first reaches 0, and that entry's place.
  __device__ Least first_to_vanish() const {
    Least first;
    for_own_places(code_.size, [&](int i) {
      const double value = code_.values[i];
      if (changes_sign(i)) first.offer(value == 0 ? 0 : value / (value - target_[i]), i);
    });
    return first.across_warp();
  }

  __device__ void advance(double share) {
    for_own_places(code_.size, [&](int i) {
      const double value = code_.values[i];
      code_.values[i] = copysign(value + share * (target_[i] - value), value);
    });
  }

  /// Slopes are compared at unit norm, or a long atom's rounding would hide a short atom's slope.
  __device__ double score(int atom, double slope) const {
    return net_.excess(slope) * net_.hessian.inverse_norms[atom];
  }

  __device__ Newcomer worst_violator() {
    for (bool is_fresh = net_.atoms() <= 2 * warp_size;; has_members_ = false) {
      if (!has_members_) {
        choose_members();
        is_fresh = has_members_ = true;
      }
      const Newcomer found = steepest_member();
      if (found.atom >= 0 || is_fresh) return found;
    }
  }

  __device__ void choose_members() {
    constexpr int at_once = 4;
    BestTwo best;
    for (int first = lane(); first < net_.atoms(); first += at_once * warp_size) {
      int atoms[at_once];
      double slopes[at_once];
      for (int j = 0; j < at_once; ++j) atoms[j] = min(first + j * warp_size, net_.atoms() - 1);
      net_.slopes(atoms, correlations_, code_, slopes);
      for (int j = 0; j < at_once; ++j) {
        if (first + j * warp_size < net_.atoms()) best.offer(score(atoms[j], slopes[j]), atoms[j]);
      }
    }
    for (int j = 0; j < 2; ++j) members_[j] = best.atoms[j];
  }

  __device__ Newcomer steepest_member() const {
    double slopes[2];
    net_.slopes(members_, correlations_, code_, slopes);
    const double first = score(members_[0], slopes[0]);
    const double second = score(members_[1], slopes[1]);
    const double best = fmax(first, second);
    if (!__any_sync(all_lanes, best > 0)) return {};
    const int winner = lane_of_least(best > 0, -rough_rank(best));
    const int atom = __shfl_sync(all_lanes, first < second ? members_[1] : members_[0], winner);
    const double slope = __shfl_sync(all_lanes, first < second ? slopes[1] : slopes[0], winner);

    // The support's own slopes are ±λ, and pass it only by rounding. If one leads, so do all
    // others.
    bool is_rounding = false;
    double magnitude = fabs(correlations_[atom]);
    for_own_places(code_.size, [&](int i) {
      is_rounding |= code_.atoms[i] == atom;
      magnitude += fabs(net_.hessian.matrix(code_.atoms[i], atom) * code_.values[i]);
    });
    const double excess = net_.excess(slope);
    if (__any_sync(all_lanes, is_rounding || excess <= tolerance * magnitude)) return {};
    return {atom, copysign(excess, slope)};
  }

  ElasticNet net_;
  Support code_;
  Factor factor_;
  double* target_;
  const double* correlations_ = nullptr;
  bool has_members_ = false;
  int members_[2] = {0, 0};  ///< This lane's atoms of the working set.
};

struct ActiveSetPass {
  Start start = Start::cold;
  int capacity = 0;         ///< Atoms in a support.
  Index steps = 0;          ///< For one signal.
  RowList deferred;         ///< Receives the rows that need more than `capacity`.
  int* failures = nullptr;  ///< Counts the rows that need more than `steps`.
};

template <Memory memory>
__global__ void __launch_bounds__(block_size, solver_blocks<memory>)
    active_set(Workspace<memory> workspace, LaunchRows rows, ElasticNet net, ActiveSetPass pass,
               MatrixView<double> correlations, View codes) {
  WarpActiveSet solver(net, Arena(workspace.slice()), pass.capacity);
  for (Index i = warp_in_grid(); i < rows.count(); i += warps_in_grid()) {
    const Index row = rows[i];
    const auto outcome =
        solver.solve(correlations.row(row), pass.start, pass.steps, codes.row(row));
    if (outcome == WarpActiveSet::Outcome::out_of_room) pass.deferred.add(row);
    if (outcome == WarpActiveSet::Outcome::out_of_steps && lane() == 0) atomicAdd(pass.failures, 1);
  }
}

}  // namespace taskdict::kernels
