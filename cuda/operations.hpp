// The calls of `Backend` that launch kernels. Their shapes have been checked, and their outputs are
// not empty. Only `back_propagate` may wait for the GPU, in a large dictionary.
#pragma once

#include "blas.hpp"
#include "contract/assignment.hpp"
#include "contract/code_search.hpp"
#include "contract/network.hpp"
#include "contract/options.hpp"
#include "limits.hpp"
#include "stream.hpp"

namespace taskdict::gpu {

void quantise(const Stream& stream, ConstView signals, ConstView centres, float sigma, View codes);

void count_pairs(const Stream& stream, ConstView points, View statistics);
void pool(const Stream& stream, ConstView codes, const Segments& segments, Activation activation,
          View sums);

/// There must be a signal.
void back_propagate(const Stream& stream, const Blas& blas, const Limits& limits,
                    const Forward& forward, ConstView sum_slopes, View gradient,
                    View signal_slopes);

void normalise(const Stream& stream, View rows, View norms);

void normalise_adjoint(const Stream& stream, ConstView rows, ConstView norms, View slopes);

void unroll(const Stream& stream, const Blas& blas, const Limits& limits, ConstView signals,
            const Network& network, View codes);

/// There must be a signal.
void unroll_adjoint(const Stream& stream, const Blas& blas, const Limits& limits,
                    const UnrolledForward& forward, ConstView sum_slopes, View gradient);

void descend(const Stream& stream, ConstView gradient, float rate, const AdamState* adam,
             View dictionary);

void pack(const Stream& stream, ConstView values, BitView bits);

void unpack(const Stream& stream, ConstBitView bits, View values);

void assign_bits(const Stream& stream, Assignment problem, BitView bits, View changes);

void rank_by_hamming(const Stream& stream, ByteView queries, ByteView codes,
                     const RankedCodes& nearest);

void rank_by_weights(const Stream& stream, const WeightedQueries& queries, ByteView codes,
                     const RankedCodes& nearest);

void draw_rows(const Stream& stream, ConstView rows, const float* points, View drawn);

// Steps of other calls.

void scale(const Stream& stream, float factor, View matrix);

void sum_parts(const Stream& stream, MatrixView<double> parts, View sums);

void transpose(const Stream& stream, ConstView matrix, View transposed);

void check_factor(const Stream& stream, ConstView factor, const int* info, int* failed_row);

}  // namespace taskdict::gpu
