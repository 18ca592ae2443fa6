// Exact codes without H, for a dictionary whose H would be too large. A round starts with one
// float32 product of all residuals and atoms. Each signal then takes its support and each lane's
// two steepest atoms as a working set, computes the block of H among them, solves exactly on that,
// and leaves its new residual. It is solved when a round finds no atom that joins.
#pragma once

#include "active_set.cuh"

namespace taskdict::kernels {

struct RoundCounts {
  int unsolved;  ///< Rows that need another round.
  int crowded;   ///< Those of them that need more room.
};

enum class Progress : int { fresh, moving, solved };

struct Round {
  ConstView dictionary;
  ElasticNet net;  ///< Its matrix is empty.
  ConstView signals;
  View codes;
  Start start = Start::cold;  ///< Of a row that is fresh.
  Progress* progress = nullptr;
  MatrixSpan<double> residuals;
  View rounded_residuals;
  ConstView slopes;  ///< `rounded_residuals` · Dᵀ. A fresh row's residual is its signal.
  int room = 0;      ///< For members, of which a round adds up to 64.
  Index steps_an_atom = 0;
  RoundCounts* counts = nullptr;
  int* failures = nullptr;
};

/// One warp's part of a round.
class WarpRound {
 public:
  static constexpr Index doubles(Index room) {
    return Support::doubles(room) + (room + 3) * room + Arena::doubles_for<float>(room) +
           WarpActiveSet::doubles(room);
  }

  __device__ WarpRound(const Round& round, double* memory)
      : round_(round),
        arena_(memory),
        members_(arena_, round.room),
        matrix_(arena_.take<double>((round.room + Index{3}) * round.room)),
        code_(arena_.take<float>(round.room)) {}

  __device__ void advance(Index row) {
    const Progress before = round_.progress[row];
    if (before == Progress::solved) return;
    const bool is_fresh = before == Progress::fresh;
    float* code = round_.codes.row(row);
    const int guessed = is_fresh && round_.start == Start::cold ? 0 : atoms();
    members_.capacity = round_.room - 2 * warp_size;
    if (!members_.gather(code, guessed, round_.net.nonnegative)) {
      if (!is_fresh) return count(round_.counts->crowded), count(round_.counts->unsolved);
      members_.size = 0;  // So large a guess would take longer to undo than it saves.
    }
    if (is_fresh) members_.scatter(code, atoms());
    const int kept = members_.size;
    // A guess is tried alone, since the slopes are not those at it.
    if (!is_fresh || kept == 0) add_violators(row, is_fresh);
    const bool has_moved = members_.size > (is_fresh ? 0 : kept) && solve(row, kept);
    const bool goes_on = has_moved || (is_fresh && kept > 0);
    __syncwarp();  // All lanes have read the progress.
    if (lane() == 0) round_.progress[row] = goes_on ? Progress::moving : Progress::solved;
    if (goes_on) count(round_.counts->unsolved);
  }

 private:
  __device__ int atoms() const { return static_cast<int>(round_.dictionary.rows); }
  __device__ Index length() const { return round_.dictionary.cols; }
  __device__ const float* entries(int member) const {
    return round_.dictionary.row(members_.atoms[member]);
  }
  __device__ static void count(int& counter) {
    if (lane() == 0) atomicAdd(&counter, 1);
  }

  // A slope that the product's rounding leaves in doubt is computed again, in float64.
  __device__ void add_violators(Index row, bool is_fresh) {
    const float* signal = round_.signals.row(row);
    const float* rounded = round_.rounded_residuals.row(row);
    const double doubt = 0x1p-24 * (length() + 2) * sqrt(warp_dot(rounded, rounded, length()));
    BestTwo best;
    for (int atom = lane(); atom < atoms(); atom += warp_size) {
      if (round_.codes(row, atom) != 0) continue;
      const double scale = round_.net.hessian.inverse_norms[atom];
      double slope = round_.slopes(row, atom);
      const double margin = fabs(round_.net.excess(slope));
      if (!(margin * scale > doubt && margin > 1e-30 && fabs(slope) < HUGE_VAL)) {
        slope = 0;
        for (Index j = 0; j < length(); ++j) {
          slope += round_.dictionary(atom, j) * (is_fresh ? signal[j] : round_.residuals(row, j));
        }
      }
      best.offer(round_.net.excess(slope) * scale, atom);
    }
    if (!__any_sync(all_lanes, best.scores[0] > 0)) return;
    for (int j = 0; j < 2; ++j) {
      const bool has_one = best.scores[j] > -HUGE_VAL;
      const unsigned holders = __ballot_sync(all_lanes, has_one);
      if (has_one) {
        members_.atoms[members_.size + count_below(holders)] = best.atoms[j];
        members_.values[members_.size + count_below(holders)] = 0;
      }
      members_.size += __popc(holders);
    }
    __syncwarp();
  }

  // True if a member after the first `kept` has joined the support.
  __device__ bool solve(Index row, int kept) {
    const int size = members_.size;
    const MatrixSpan<double> block{matrix_, size + 3, size};
    fill_block(round_.signals.row(row), block);
    const ElasticNet net{{block.slice(0, size), block.row(size), block.row(size + 1)},
                         round_.net.lambda,
                         round_.net.nonnegative};
    WarpActiveSet solver(net, arena_, round_.room);
    const auto outcome =
        solver.solve(block.row(size + 2), Start::warm, round_.steps_an_atom * size, code_);
    const bool has_failed = outcome != WarpActiveSet::Outcome::optimal;
    if (has_failed) count(*round_.failures);

    bool has_joined = false;
    for (int i = lane(); i < size; i += warp_size) {
      round_.codes(row, members_.atoms[i]) = code_[i];
      has_joined |= i >= kept && code_[i] != 0;
    }
    const Support& code = solver.code();
    for (Index j = lane(); j < length(); j += warp_size) {
      double rest = round_.signals(row, j);
      for (int i = 0; i < code.size; ++i) rest -= code.values[i] * entries(code.atoms[i])[j];
      round_.residuals(row, j) = rest;
      round_.rounded_residuals(row, j) = static_cast<float>(rest);
    }
    return __any_sync(all_lanes, has_joined) && !has_failed;
  }

  // H among the members; and below it their ridges, their inverse norms and their correlations.
  __device__ void fill_block(const float* signal, MatrixSpan<double> block) {
    const int size = members_.size;
    for (int i = 0; i < size; ++i) {
      const int atom = members_.atoms[i];
      const double ridge = round_.net.hessian.ridges[atom];
      for (int j = 0; j <= i; ++j) {
        const double product = warp_dot(entries(i), entries(j), length());
        if (lane() == 0) block(i, j) = block(j, i) = j == i ? product + ridge : product;
      }
      const double correlation = warp_dot(entries(i), signal, length());
      if (lane() != 0) continue;
      block(size, i) = ridge;
      block(size + 1, i) = round_.net.hessian.inverse_norms[atom];
      block(size + 2, i) = correlation;
      code_[i] = static_cast<float>(members_.values[i]);
    }
    __syncwarp();
  }

  const Round& round_;
  Arena arena_;  ///< What is left of it is the solver's.
  Support members_;
  double* matrix_;
  float* code_;  ///< By member.
};

__global__ void __launch_bounds__(block_size, 2)
    working_set(Workspace<Memory::global> workspace, LaunchRows rows, Round round) {
  WarpRound warp(round, workspace.slice());
  for (Index i = warp_in_grid(); i < rows.count(); i += warps_in_grid()) warp.advance(rows[i]);
}

}  // namespace taskdict::kernels
