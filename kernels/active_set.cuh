// Exact codes by a primal active-set method. On a support Λ with signs s, the objective is least at
// H_ΛΛ⁻¹(c_Λ − λs). The code moves towards that target, and an atom whose entry reaches 0 on the
// way leaves. At the target, the atom whose slope passes λ by the most for its norm joins; when
// there is none, the optimality conditions hold.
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

  __device__ WarpActiveSet(const ElasticNet& net, Arena arena, int capacity, double* correlations)
      : net_(net),
        code_(arena, capacity),
        factor_(net.hessian, arena, capacity),
        target_(arena.take<double>(capacity)),
        correlations_(correlations) {}

  /// Leaves in `code` the best point that it reached.
  __device__ Outcome solve(const float* signal, Start start, Index steps, float* code) {
    net_.correlate(signal, correlations_);
    const int guessed = start == Start::warm ? net_.atoms() : 0;
    if (!code_.gather(code, guessed, net_.nonnegative)) return Outcome::out_of_room;
    factor_.reset(code_);
    const Outcome outcome = iterate(steps);
    code_.scatter(code, net_.atoms());
    return outcome;
  }

 private:
  /// A slope must pass λ by this share of its terms: some hundred times their rounding error.
  static constexpr double tolerance = 1e-13;

  __device__ Outcome iterate(Index steps) {
    bool has_newcomer = false;
    for (Index step = 0; step < steps; ++step) {
      aim();
      // A newcomer moves with its slope, unless even the steepest slope was only rounding.
      if (has_newcomer && changes_sign(code_.size - 1)) {
        --code_.size;
        return Outcome::optimal;
      }
      const Least blocker = first_to_vanish();
      has_newcomer = !blocker.found();
      __syncwarp();  // All lanes have read the newcomer's entries.
      if (blocker.found()) {
        advance(blocker.value);
        factor_.erase(blocker.index);
        code_.erase(blocker.index);
        continue;
      }
      for (int i = lane(); i < code_.size; i += warp_size) code_.values[i] = target_[i];
      __syncwarp();
      const Least violator = worst_violator();
      if (!violator.found()) return Outcome::optimal;
      if (code_.size == code_.capacity) return Outcome::out_of_room;
      code_.push(violator.index / 2, violator.index % 2 == 0 ? 0.0 : -0.0);
      factor_.extend(code_);
    }
    return Outcome::out_of_steps;
  }

  __device__ void aim() {
    for (int i = lane(); i < code_.size; i += warp_size) {
      target_[i] = correlations_[code_.atoms[i]] - copysign(net_.lambda, code_.values[i]);
    }
    factor_.solve(target_);
  }

  __device__ bool changes_sign(int i) const {
    return net_.changes_sign(code_.values[i], target_[i]);
  }

  /// The share of the way to the target at which an entry first reaches 0, and that entry's place.
  __device__ Least first_to_vanish() const {
    Least first;
    for (int i = lane(); i < code_.size; i += warp_size) {
      const double value = code_.values[i];
      if (changes_sign(i)) first.offer(value == 0 ? 0 : value / (value - target_[i]), i);
    }
    return first.across_warp();
  }

  __device__ void advance(double share) {
    for (int i = lane(); i < code_.size; i += warp_size) {
      const double value = code_.values[i];
      code_.values[i] = copysign(value + share * (target_[i] - value), value);
    }
  }

  /// Slopes are compared at unit norm, or a long atom's rounding would hide a short atom's slope.
  /// The index is twice the atom's, plus 1 if the slope is negative.
  __device__ Least worst_violator() const {
    Least worst;
    for (int atom = lane(); atom < net_.atoms(); atom += warp_size) {
      const Slope slope = net_.slope(atom, correlations_, code_);
      const double slack = net_.lambda - (net_.nonnegative ? slope.value : fabs(slope.value));
      if (!slope.on_support && slack < -tolerance * slope.magnitude) {
        worst.offer(-slack * slack / net_.hessian.matrix(atom, atom),
                    2 * atom + (slope.value < 0 ? 1 : 0));
      }
    }
    return worst.across_warp();
  }

  ElasticNet net_;
  Support code_;
  Factor factor_;
  double* target_;
  double* correlations_;
};

struct ActiveSetPass {
  Start start = Start::cold;
  int capacity = 0;  ///< Atoms in a support.
  Index steps = 0;   ///< For one signal.
  Workspace<Memory::global> correlations;
  RowList deferred;         ///< Receives the rows that need more than `capacity`.
  int* failures = nullptr;  ///< Counts the rows that need more than `steps`.
};

template <Memory memory>
__global__ void __launch_bounds__(block_size, solver_blocks<memory>)
    active_set(Workspace<memory> workspace, LaunchRows rows, ElasticNet net, ActiveSetPass pass,
               ConstView signals, View codes) {
  WarpActiveSet solver(net, Arena(workspace.slice()), pass.capacity, pass.correlations.slice());
  for (Index i = warp_in_grid(); i < rows.count(); i += warps_in_grid()) {
    const Index row = rows[i];
    const auto outcome = solver.solve(signals.row(row), pass.start, pass.steps, codes.row(row));
    if (outcome == WarpActiveSet::Outcome::out_of_room) pass.deferred.add(row);
    if (outcome == WarpActiveSet::Outcome::out_of_steps && lane() == 0) atomicAdd(pass.failures, 1);
  }
}

}  // namespace taskdict::kernels
