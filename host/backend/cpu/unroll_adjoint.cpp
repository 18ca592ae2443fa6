// The gradient of the pooled sums in a network's weights. With aₗ the input of layer l's shrinkage,
// and δₗ the slope in it:
//
//   ∂W = xᵀ Σₗ δₗ,   ∂Sₗ = zₗ₋₁ᵀ δₗ,   and the slope in zₗ₋₁ is δₗ Sₗᵀ.
#include "backend/cpu/memory.hpp"
#include "backend/cpu/operations.hpp"
#include "backend/cpu/padded_network.hpp"
#include "core/instruction_sets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backend/cpu/unroll_adjoint.cpp"
#include <hwy/foreach_target.h>

#include "backend/cpu/layers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace taskdict::cpu::HWY_NAMESPACE {

constexpr int gradient_tile_height = 4;

/// S₂ᵀ … S_Lᵀ, one below the other.
Panel transposed_laterals(const Network& network) {
  const Index v = network.atoms();
  Panel transposes((network.layers - 1) * v, v);
  for (Index l = 1; l < network.layers; ++l) {
    const ConstView lateral = network.weights.slice(network.lateral_row(l), v);
    const View transpose = transposes.view().slice((l - 1) * v, v);
    for (Index i = 0; i < v; ++i) {
      for (Index j = 0; j < v; ++j) transpose(j, i) = lateral(i, j);
    }
  }
  return transposes;
}

class BlockGradient {
 public:
  BlockGradient(const UnrolledForward& forward, ConstView sum_slopes, const Network& padded,
                const Panel& transposes)
      : forward_(forward),
        sum_slopes_(sum_slopes),
        network_(padded),
        transposes_(transposes.view()),
        signals_(block_rows, padded.dimension()),
        inputs_(padded.layers * block_rows, padded.atoms()),
        codes_(padded.layers * block_rows, padded.atoms()),
        slopes_(block_rows, padded.atoms()),
        deltas_(block_rows, padded.atoms()),
        drive_slopes_(block_rows, padded.atoms()) {}

  /// Adds the terms of at most `block_rows` rows to a padded gradient.
  void add(Index first, Index count, View gradient) {
    copy_rows(forward_.signals.slice(first, count), signals_.view());
    for (Index l = 0; l < network_.layers; ++l) {
      run_layer(network_, l, l == 0 ? signals_.view() : layer(codes_, l - 1), inputs_.view().data,
                {layer(inputs_, l).data, layer(codes_, l).data});
    }
    undo_pooling(first, count);
    const Index v = network_.atoms();
    for (Index l = network_.layers - 1; l > 0; --l) {
      undo_shrinkage(l, count, gradient);
      add_product(layer(codes_, l - 1), deltas_.view().slice(0, count),
                  gradient.row(network_.lateral_row(l)));
      multiply_tiles<tile_height>(
          as_it_is(deltas_.view()), transposes_.slice((l - 1) * v, v), Nothing(),
          [slopes = slopes_.view().data](Index at, Index /*column*/, Floats slope)
              HWY_ATTR { hn::Store(slope, floats, slopes + at); });
    }
    undo_shrinkage(0, count, gradient);
    add_product(signals_.view(), drive_slopes_.view().slice(0, count), gradient.data);
  }

 private:
  static View layer(Panel& panel, Index l) {
    return panel.view().slice(l * block_rows, block_rows);
  }

  // total += AᵀB, over the rows of B.
  static void add_product(ConstView a, ConstView b, float* total) {
    multiply_tiles<gradient_tile_height>(
        transposed(a), b, Nothing(), [total](Index at, Index /*column*/, Floats sum) HWY_ATTR {
          hn::Store(hn::Add(hn::Load(floats, total + at), sum), floats, total + at);
        });
  }

  // The slope in z_L is weight · activation′(z) ⊙ sum_slopes[segment].
  void undo_pooling(Index first, Index count) {
    const auto [offsets, weights, segments] = forward_.segments;
    const bool squashes = forward_.activation == Activation::atan;
    const ConstView codes = layer(codes_, network_.layers - 1);
    const View slopes = slopes_.view();
    Index segment = std::upper_bound(offsets, offsets + segments, first) - offsets - 1;
    for (Index i = 0; i < count; ++i) {
      while (offsets[segment + 1] <= first + i) ++segment;
      const float weight = weights[first + i] * (squashes ? two_over_pi : 1);
      const float* sum_slope = sum_slopes_.row(segment);
      cover(floats, sum_slopes_.cols, [&](auto tag, Index at) HWY_ATTR {
        const auto code = hn::LoadU(tag, codes.row(i) + at);
        auto slope = hn::Mul(hn::Set(tag, weight), hn::LoadU(tag, sum_slope + at));
        if (squashes) slope = hn::Div(slope, hn::MulAdd(code, code, hn::Set(tag, 1)));
        hn::StoreU(slope, tag, slopes.row(i) + at);
      });
    }
  }

  // A slope passes through each of shrink's two terms that is not zero, to a and to θ.
  void undo_shrinkage(Index l, Index count, View gradient) {
    const Index v = network_.atoms();
    const Index row = network_.threshold_row(l);
    const bool is_last = l + 1 == network_.layers;
    const float* inputs = layer(inputs_, l).data;
    const float* slopes = slopes_.view().data;
    float* deltas = deltas_.view().data;
    float* drive_slopes = drive_slopes_.view().data;
    for (Index column = 0; column < v; column += float_lanes) {
      const Floats upper = hn::Load(floats, &network_.weights(row, column));
      const Floats lower = network_.nonnegative ? hn::Set(floats, -HUGE_VALF) : hn::Neg(upper);
      Floats sum = hn::Zero(floats);
      for (Index at = column; at < count * v; at += v) {
        const Floats input = hn::Load(floats, inputs + at);
        const Floats slope = hn::Load(floats, slopes + at);
        const Floats above = hn::IfThenElseZero(hn::Gt(input, upper), slope);
        const Floats below = hn::IfThenElseZero(hn::Lt(input, lower), slope);
        const Floats delta = hn::Add(above, below);
        sum = hn::Add(sum, hn::Sub(below, above));
        hn::Store(delta, floats, deltas + at);
        hn::Store(is_last ? delta : hn::Add(delta, hn::Load(floats, drive_slopes + at)), floats,
                  drive_slopes + at);
      }
      float* total = &gradient(row, column);
      hn::Store(hn::Add(hn::Load(floats, total), sum), floats, total);
    }
  }

  const UnrolledForward& forward_;
  ConstView sum_slopes_;
  Network network_;
  ConstView transposes_;
  // Past a block's last row these hold earlier rows, which no sum reads.
  Panel signals_;
  Panel inputs_;  // Each layer's a
  Panel codes_;   // Each layer's z
  Panel slopes_;  // In one layer's z
  Panel deltas_;
  Panel drive_slopes_;  // Σ δ
};

void sum_block_gradients(const UnrolledForward& forward, ConstView sum_slopes, View gradient) {
  const PaddedNetwork padded(forward.network, gradient_tile_height, tile_width);
  const Network wide = padded.network();
  const Panel transposes = transposed_laterals(wide);
  Workspaces<BlockGradient> workspaces(forward, sum_slopes, wide, transposes);

  // Each task has a gradient of its own, so a large network gets fewer tasks.
  const Index rows = forward.signals.rows;
  const Index height = wide.weights.rows;
  const Index most_tasks = std::max<Index>(16, (Index{1} << 20) / wide.weights.size());
  const Index task_rows = block_rows * std::max<Index>(48, rows / (most_tasks * block_rows));
  Panel parts(block_count(rows, task_rows) * height, wide.atoms());
  parallel_blocks(rows, task_rows, [&](Index first, Index count) HWY_ATTR {
    const View part = parts.view().slice(first / task_rows * height, height);
    BlockGradient& workspace = workspaces.own();
    for (Index done = 0; done < count; done += block_rows) {
      workspace.add(first + done, std::min(block_rows, count - done), part);
    }
  });

  for (Index row = 0; row < gradient.rows; ++row) {
    std::vector<double> total(gradient.cols);
    for (Index at = padded.place_of(row); at < parts.view().rows; at += height) {
      for (Index j = 0; j < gradient.cols; ++j) total[j] += parts.view()(at, j);
    }
    for (Index j = 0; j < gradient.cols; ++j) gradient(row, j) = static_cast<float>(total[j]);
  }
}

}  // namespace taskdict::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace taskdict::cpu {

HWY_EXPORT(sum_block_gradients);

void unroll_adjoint(const UnrolledForward& forward, ConstView sum_slopes, View gradient) {
  HWY_DYNAMIC_DISPATCH(sum_block_gradients)(forward, sum_slopes, gradient);
}

}  // namespace taskdict::cpu
#endif
