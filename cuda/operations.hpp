// The calls of `Backend` that launch kernels. Their shapes have been checked, and their outputs are
// not empty. None waits for the GPU.
#pragma once

#include "contract/options.hpp"
#include "limits.hpp"
#include "stream.hpp"

namespace taskdict::gpu {

/// Adds the number of signals that do not converge to `*failures`, on the GPU.
void code(const Stream& stream, const Limits& limits, ConstView signals, ConstView dictionary,
          const CodingOptions& options, Start start, View codes, int* failures);

void solve_on_supports(const Stream& stream, const Limits& limits, ConstView dictionary,
                       double lambda2, ConstView codes, View slopes);

void quantise(const Stream& stream, ConstView signals, ConstView centres, float sigma, View codes);

void pool(const Stream& stream, ConstView codes, const Segments& segments, Activation activation,
          View sums);

void pool_adjoint(const Stream& stream, ConstView codes, const Segments& segments,
                  Activation activation, ConstView sum_slopes, View code_slopes);

void descend(const Stream& stream, ConstView gradient, float rate, const AdamState* adam,
             View dictionary);

void scale(const Stream& stream, float factor, View matrix);

}  // namespace taskdict::gpu
