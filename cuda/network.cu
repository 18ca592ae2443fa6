// A network and its adjoint, as cuBLAS' products with small kernels between them. With aₗ the input
// of layer l's shrinkage, and δₗ the slope in it:
//
//   ∂W = xᵀ Σₗ δₗ,   ∂Sₗ = zₗ₋₁ᵀ δₗ,   and the slope in zₗ₋₁ is δₗ Sₗᵀ.
#include "launch.cuh"
#include "operations.hpp"
#include "pool_adjoint.cuh"
#include "shrink.cuh"
#include "shrink_adjoint.cuh"

namespace taskdict::gpu {
namespace {

/// Room for some matrices of the codes' width, each for a chunk of the rows.
class ChunkMatrices {
 public:
  ChunkMatrices(const Stream& stream, const Limits& limits, Index count, Index rows, Index atoms)
      : rows_(std::clamp<Index>(limits.chunk_entries / (count * atoms), 1, rows)),
        atoms_(atoms),
        values_(stream, count * rows_ * atoms) {}

  Index rows() const { return rows_; }
  View matrix(Index index, Index rows) const {
    return {values_.data() + index * rows_ * atoms_, rows, atoms_};
  }

 private:
  Index rows_;
  Index atoms_;
  DeviceBuffer<float> values_;
};

struct Layers {
  const Stream& stream;
  const Blas& blas;
  const Network& network;

  ConstView lateral(Index l) const {
    return network.weights.slice(network.lateral_row(l), network.atoms());
  }

  kernels::Layer layer(Index l, View inputs) const {
    return {network.weights.row(network.threshold_row(l)), network.nonnegative, inputs};
  }

  /// Layer l + 1. The first reads signals, and its `inputs` are the `drive`, xW. The others read
  /// that and the codes of the layer `before`.
  void run(Index l, ConstView before, ConstView drive, View inputs, View codes) const {
    const ConstView weights = l == 0 ? network.weights.slice(0, before.cols) : lateral(l);
    blas.multiply(before, weights, {}, before.cols, inputs);
    const Launch launch(stream, "shrink", kernels::shrink, blocks_for_entries(codes.size()));
    launch(layer(l, inputs), l == 0 ? nullptr : drive.data, codes);
  }
};

class NetworkGradient {
 public:
  NetworkGradient(const Layers& layers, const Limits& limits, const UnrolledForward& forward)
      : layers_(layers),
        forward_(forward),
        depth_(forward.network.layers),
        atoms_(forward.network.atoms()),
        scratch_(layers.stream, limits, 2 * depth_ + 2, forward.signals.rows, atoms_),
        cuts_(count_parts(scratch_.rows(), depth_ * atoms_)),
        values_(layers.stream, depth_ * cuts_ * atoms_),
        parts_{values_.data(), depth_ * cuts_, atoms_} {}

  void compute(ConstView sum_slopes, View gradient) {
    layers_.stream.clear(parts_.data, parts_.size() * sizeof(double));
    for (Index first = 0; first < forward_.signals.rows; first += rows_) {
      rows_ = std::min(scratch_.rows(), forward_.signals.rows - first);
      add_chunk(first, sum_slopes, gradient);
    }
    sum_parts(layers_.stream, parts_, gradient.slice(forward_.network.threshold_row(0), depth_));
  }

 private:
  View inputs(Index l) const { return scratch_.matrix(l, rows_); }  ///< a, and then δ
  View codes(Index l) const { return scratch_.matrix(depth_ + l, rows_); }
  View slopes() const { return scratch_.matrix(2 * depth_, rows_); }  ///< In one layer's z
  View drive_slopes() const { return scratch_.matrix(2 * depth_ + 1, rows_); }  ///< Σ δ

  void add_chunk(Index first, ConstView sum_slopes, View gradient) const {
    const auto& [stream, blas, network] = layers_;
    const ConstView signals = forward_.signals.slice(first, rows_);
    for (Index l = 0; l < depth_; ++l) {
      layers_.run(l, l == 0 ? signals : codes(l - 1), inputs(0), inputs(l), codes(l));
    }
    const Launch undo_pooling(stream, "pool_adjoint", kernels::pool_adjoint,
                              blocks_for_rows(rows_));
    undo_pooling(forward_, sum_slopes, first, codes(depth_ - 1), slopes());

    const Launch undo_shrinkage(stream, "shrink_adjoint", kernels::shrink_adjoint,
                                blocks_for_rows(cuts_ * kernels::tiles_for(atoms_)));
    const Product sum{.a = Transpose::yes, .keep = first == 0 ? 0.0F : 1.0F};
    stream.clear(drive_slopes().data, drive_slopes().size() * sizeof(float));
    for (Index l = depth_ - 1; l >= 0; --l) {
      undo_shrinkage(layers_.layer(l, inputs(l)), slopes(), drive_slopes(),
                     parts_.slice(l * cuts_, cuts_));
      if (l == 0) break;
      blas.multiply(codes(l - 1), inputs(l), sum, rows_,
                    gradient.slice(network.lateral_row(l), atoms_));
      blas.multiply(inputs(l), layers_.lateral(l), {.b = Transpose::yes}, atoms_, slopes());
    }
    blas.multiply(signals, drive_slopes(), sum, rows_, gradient.slice(0, signals.cols));
  }

  Layers layers_;
  const UnrolledForward& forward_;
  Index depth_;
  Index atoms_;
  ChunkMatrices scratch_;
  Index rows_ = 0;  ///< Of the present chunk.
  Index cuts_;
  DeviceBuffer<double> values_;
  MatrixSpan<double> parts_;  ///< Of the gradient in θ: `cuts_` rows for each layer.
};

}  // namespace

void unroll(const Stream& stream, const Blas& blas, const Limits& limits, ConstView signals,
            const Network& network, View codes) {
  const Layers layers{stream, blas, network};
  const ChunkMatrices scratch(stream, limits, 2, codes.rows, codes.cols);
  for (Index first = 0; first < codes.rows; first += scratch.rows()) {
    const View chunk = codes.slice(first, std::min(scratch.rows(), codes.rows - first));
    const View drive = scratch.matrix(0, chunk.rows);
    layers.run(0, signals.slice(first, chunk.rows), drive, drive, chunk);
    for (Index l = 1; l < network.layers; ++l) {
      layers.run(l, chunk, drive, scratch.matrix(1, chunk.rows), chunk);
    }
  }
}

void unroll_adjoint(const Stream& stream, const Blas& blas, const Limits& limits,
                    const UnrolledForward& forward, ConstView sum_slopes, View gradient) {
  NetworkGradient({stream, blas, forward.network}, limits, forward).compute(sum_slopes, gradient);
}

}  // namespace taskdict::gpu
