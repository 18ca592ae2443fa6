// Proximal gradient descent, z ← shrink(y + η(c − Hy), ηλ). Plain ISTA takes y = z. FISTA carries y
// on along the last move, and starts its momentum again whenever that move went uphill.
#pragma once

#include "contract/options.hpp"
#include "parts/elastic_net.cuh"

namespace taskdict::kernels {

struct IstaPass {
  Start start = Start::cold;
  bool accelerated = true;
  Index iterations = 0;
  double tolerance = 0;
  const double* step = nullptr;  ///< η
};

/// One warp's solver. Lane l looks after the atoms l, l + 32 …
class Ista {
 public:
  static constexpr Index doubles(Index atoms) { return Support::doubles(atoms) + 2 * atoms; }

  __device__ Ista(const ElasticNet& net, const IstaPass& pass, Arena arena)
      : net_(net),
        pass_(pass),
        sparse_point_(arena, net.atoms()),
        code_(arena.take<double>(net.atoms())),
        point_(arena.take<double>(net.atoms())) {}

  __device__ void solve(const double* correlations, float* code) {
    correlations_ = correlations;
    start_from(code);
    iterate();
    for (int j = lane(); j < net_.atoms(); j += warp_size) code[j] = static_cast<float>(code_[j]);
  }

 private:
  /// A guess that is worse than 0 is dropped, since the steps needed grow with its distance.
  __device__ void start_from(const float* guess) {
    sparse_point_.gather(guess, pass_.start == Start::warm ? net_.atoms() : 0, net_.nonnegative);
    double objective = 0;
    for (int i = lane(); i < sparse_point_.size; i += warp_size) {
      const int atom = sparse_point_.atoms[i];
      const double value = sparse_point_.values[i];
      const double slope = net_.slope(atom, correlations_, sparse_point_);
      objective += net_.lambda * fabs(value) - value * (correlations_[atom] + slope) / 2;
    }
    if (!(warp_sum(objective) < 0)) sparse_point_.size = 0;
    sparse_point_.scatter(code_, net_.atoms());
    for (int j = lane(); j < net_.atoms(); j += warp_size) point_[j] = code_[j];
  }

  __device__ void iterate() {
    const double step = *pass_.step;
    double age = 1;  // Nesterov's t.
    for (Index iteration = 0; iteration < pass_.iterations; ++iteration) {
      sparse_point_.gather(point_, net_.atoms());
      double uphill = 0;
      bool moved = false;
      for (int j = lane(); j < net_.atoms(); j += warp_size) {
        const double slope = net_.slope(j, correlations_, sparse_point_);
        const double next = shrink(point_[j] + step * slope, step * net_.lambda);
        const double move = next - code_[j];
        uphill += (point_[j] - next) * move;
        moved |= fabs(move) > pass_.tolerance * step;
        code_[j] = next;
        point_[j] = move;  // Until the momentum is known.
      }
      if (!__any_sync(all_lanes, moved)) return;
      if (!pass_.accelerated || warp_sum(uphill) > 0) age = 1;
      const double next_age = (1 + sqrt(1 + 4 * age * age)) / 2;
      const double momentum = (age - 1) / next_age;
      age = next_age;
      for (int j = lane(); j < net_.atoms(); j += warp_size) {
        point_[j] = code_[j] + momentum * point_[j];
      }
    }
  }

  __device__ double shrink(double value, double threshold) const {
    if (value > threshold) return value - threshold;
    return value < -threshold && !net_.nonnegative ? value + threshold : 0;
  }

  ElasticNet net_;
  IstaPass pass_;
  Support sparse_point_;  ///< y without its zeros, which so cost nothing in Hy.
  const double* correlations_ = nullptr;
  double* code_;   ///< z
  double* point_;  ///< y
};

template <Memory memory>
__global__ void __launch_bounds__(block_size, solver_blocks<memory>)
    ista(Workspace<memory> workspace, LaunchRows rows, ElasticNet net, IstaPass pass,
         MatrixView<double> correlations, View codes) {
  Ista solver(net, pass, Arena(workspace.slice()));
  for (Index i = warp_in_grid(); i < rows.count(); i += warps_in_grid()) {
    solver.solve(correlations.row(rows[i]), codes.row(rows[i]));
  }
}

}  // namespace taskdict::kernels
