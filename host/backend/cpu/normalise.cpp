#include "backend/cpu/operations.hpp"
#include "backend/cpu/simd.hpp"
#include "core/parallel.hpp"

namespace taskdict::cpu {

constexpr Index rows_normalised_at_once = 2048;

void normalise(View rows, View norms) {
  parallel_blocks(rows.rows, rows_normalised_at_once, [&](Index first, Index count) {
    simd().normalise(rows.slice(first, count), norms.row(first));
  });
}

void normalise_adjoint(ConstView rows, ConstView norms, View slopes) {
  parallel_blocks(rows.rows, rows_normalised_at_once, [&](Index first, Index count) {
    simd().normalise_adjoint(rows.slice(first, count), norms.row(first), slopes.row(first));
  });
}

}  // namespace taskdict::cpu
