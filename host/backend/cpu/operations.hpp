// The CPU's answer to each call of Backend. Shapes have been checked. A table of regions is only
// scratch memory here.
#pragma once

#include <algorithm>
#include <vector>

#include "backend/cpu/regions.hpp"
#include "contract/backend.hpp"
#include "contract/options.hpp"

namespace taskdict::cpu {

std::unique_ptr<Coder> prepare(ConstView dictionary, const CodingOptions& options,
                               RegionTable& table);

/// ISTA or FISTA, with this step size.
void code_by_shrinkage(ConstView signals, const Gram& gram, const CodingOptions& options,
                       double step, Start start, View codes);

void quantise(ConstView signals, ConstView centres, float sigma, View codes);

void count_pairs(ConstView points, View statistics);
void pool(ConstView codes, const Segments& segments, Activation activation, View sums);

void back_propagate(const Forward& forward, ConstView sum_slopes, RegionTable& table, View gradient,
                    View signal_slopes);

void normalise(View rows, View norms);

void normalise_adjoint(ConstView rows, ConstView norms, View slopes);

void unroll(ConstView signals, const Network& network, View codes);

void unroll_adjoint(const UnrolledForward& forward, ConstView sum_slopes, View gradient);

void descend(ConstView gradient, float rate, const AdamState* adam, View dictionary);

void pack(ConstView values, BitView bits);

void unpack(ConstBitView bits, View values);

void assign_bits(const Assignment& problem, BitView bits, View changes);

void draw_rows(ConstView rows, const float* points, View drawn);

/// Consecutive rows of one segment: enough for a task, and few enough for a float32 sum.
struct Piece {
  Index segment;
  Index first;
  Index count;
};

inline std::vector<Piece> cut_into_pieces(const Segments& segments, Index most_rows) {
  std::vector<Piece> pieces;
  for (Index s = 0; s < segments.count; ++s) {
    const Index end = segments.offsets[s + 1];
    for (Index first = segments.offsets[s]; first < end; first += most_rows) {
      pieces.push_back({s, first, std::min(most_rows, end - first)});
    }
  }
  return pieces;
}

/// Sets `gradient` to the sum of `Backend::back_propagate` over the rows of a piece, with each
/// G_ΛΛ⁻¹ from the table, and writes their signal slopes if those have rows. Returns the rows that
/// it left out, because they have no usable region.
std::vector<Index> gradient_by_regions(const Forward& forward, const Piece& piece,
                                       const float* sum_slope, const Gram& gram, RegionTable& table,
                                       View gradient, View signal_slopes);

}  // namespace taskdict::cpu
