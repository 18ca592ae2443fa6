// The CPU's answer to each call of Backend, one a file. Shapes have been checked.
#pragma once

#include "contract/backend.hpp"

namespace taskdict::cpu {

void code_exactly(ConstView signals, ConstView dictionary, const CodingOptions& options,
                  Start start, View codes);

void code_by_shrinkage(ConstView signals, ConstView dictionary, const CodingOptions& options,
                       Start start, View codes);

void quantise(ConstView signals, ConstView centres, float sigma, View codes);

void solve_on_supports(ConstView dictionary, double lambda2, ConstView codes, View slopes);

void pool(ConstView codes, const Segments& segments, Activation activation, View sums);

void pool_adjoint(ConstView codes, const Segments& segments, Activation activation,
                  ConstView sum_slopes, View code_slopes);

void back_propagate(const Forward& forward, ConstView sum_slopes, View gradient);

void descend(ConstView gradient, float rate, const AdamState* adam, View dictionary);

void pack(ConstView values, BitView bits);

void unpack(ConstBitView bits, View values);

void assign_bits(const Assignment& problem, BitView bits, View changes);

void draw_rows(ConstView rows, const float* points, View drawn);

}  // namespace taskdict::cpu
