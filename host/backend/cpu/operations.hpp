// The CPU's answer to each call of Backend, one a file. Shapes have been checked. A table of
// regions is only scratch memory here.
#pragma once

#include "backend/cpu/regions.hpp"
#include "contract/backend.hpp"

namespace taskdict::cpu {

void code_exactly(ConstView signals, ConstView dictionary, const CodingOptions& options,
                  Start start, RegionTable& table, View codes);

void code_by_shrinkage(ConstView signals, ConstView dictionary, const CodingOptions& options,
                       Start start, View codes);

void quantise(ConstView signals, ConstView centres, float sigma, View codes);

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

}  // namespace taskdict::cpu
