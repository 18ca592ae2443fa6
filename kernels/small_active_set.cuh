// The steps of active_set.cuh for a dictionary of at most 32 atoms, with the code, its target and
// the slopes in registers. A tableau is less stable than a factor, so each answer is checked
// against H itself, and a signal that fails is left to that solver.
#pragma once

#include "contract/options.hpp"
#include "parts/tableau.cuh"

namespace taskdict::kernels {

/// One warp's solver. Every number is the entry for this lane's atom.
class SmallActiveSet {
 public:
  __device__ SmallActiveSet(const ElasticNet& net, Arena arena)
      : net_(net), tableau_(net.hessian, arena) {}

  __device__ double value() const { return value_; }

  /// False if it does not reach the optimum.
  __device__ bool solve(double correlation, float guess, int steps) {
    value_ = net_.nonnegative && guess < 0 ? 0 : guess;
    tableau_.clear();
    tableau_.assign(value_ != 0);
    correlation_ = correlation;
    least_excess_ = lane() < net_.atoms() ? tolerance * fabs(correlation) : HUGE_VAL;
    target_ = tableau_.solve(correlation_, pull());
    for (int step = 0; step < steps; ++step) {
      if (drop_first_to_vanish()) continue;
      value_ = tableau_.holds() ? target_ : 0;
      if (!add_worst_violator()) return is_optimal();
    }
    return false;
  }

 private:
  /// The share of its terms by which a slope may miss its condition.
  static constexpr double tolerance = 1e-13;

  /// An entry of 0 keeps its atom's sign in its sign bit.
  __device__ double pull() const { return copysign(net_.lambda, value_); }

  __device__ bool drop_first_to_vanish() {
    const bool vanishes = tableau_.holds() & net_.changes_sign(value_, target_);
    if (!__any_sync(all_lanes, vanishes)) return false;
    const double own_share = vanishes && value_ != 0 ? value_ / (value_ - target_) : 0;
    const int leaver = lane_of_least(vanishes, rough_rank(own_share));
    const double share = __shfl_sync(all_lanes, own_share, leaver);
    tableau_.assign(tableau_.holds() && lane() != leaver);
    value_ = copysign(value_ + share * (target_ - value_), value_);
    target_ = tableau_.solve(correlation_, pull());
    return true;
  }

  __device__ bool add_worst_violator() {
    const bool violates = (net_.excess(target_) > least_excess_) & !tableau_.holds();
    if (!__any_sync(all_lanes, violates)) return false;
    const int newcomer = lane_of_least(violates, -rough_rank(net_.excess(target_) * inverse_norm_));
    if (lane() == newcomer) value_ = copysign(0.0, target_);
    tableau_.join(newcomer);
    target_ = tableau_.solve_further(target_, pull(), tableau_.size() - 1, newcomer);
    return true;
  }

  __device__ bool is_optimal() const {
    double slope = correlation_;
    double magnitude = fabs(correlation_);
    for (int i = 0; i < tableau_.size(); ++i) {
      const int atom = tableau_.atom_at(i);
      const double term = tableau_.product(atom) * __shfl_sync(all_lanes, value_, atom);
      slope -= term;
      magnitude += fabs(term);
    }
    const double miss = tableau_.holds() ? fabs(slope - pull()) : net_.excess(slope);
    return !__any_sync(all_lanes, lane() < net_.atoms() && !(miss <= tolerance * magnitude));
  }

  ElasticNet net_;
  Tableau tableau_;
  double inverse_norm_ = net_.hessian.inverse_norms[tableau_.own_atom()];
  double correlation_ = 0;
  double least_excess_ = 0;  ///< Of a slope that lets this lane's atom join.
  double value_ = 0;
  double target_ = 0;  ///< Off the support, the slope at the target.
};

/// Rows that need more than `steps` are left as they are, and go to `deferred`.
__global__ void __launch_bounds__(block_size, tableau_blocks)
    small_active_set(ElasticNet net, Start start, int steps, RowList deferred,
                     MatrixView<double> correlations, View codes) {
  const Workspace<Memory::shared> workspace{Tableau::doubles(net.atoms())};
  SmallActiveSet solver(net, Arena(workspace.slice()));
  const bool has_atom = lane() < net.atoms();
  for (Index row = warp_in_grid(); row < codes.rows; row += warps_in_grid()) {
    const float guess = start == Start::warm && has_atom ? codes(row, lane()) : 0;
    if (!solver.solve(has_atom ? correlations(row, lane()) : 0, guess, steps)) {
      deferred.add(row);
    } else if (has_atom) {
      codes(row, lane()) = static_cast<float>(solver.value());
    }
  }
}

}  // namespace taskdict::kernels
