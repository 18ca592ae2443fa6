// A network's codes: each block of rows passes through all the layers before the next is read.
#include "backend/cpu/memory.hpp"
#include "backend/cpu/operations.hpp"
#include "backend/cpu/padded_network.hpp"
#include "core/instruction_sets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backend/cpu/unroll.cpp"
#include <hwy/foreach_target.h>

#include "backend/cpu/layers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace taskdict::cpu::HWY_NAMESPACE {

class BlockCoder {
 public:
  explicit BlockCoder(const Network& padded)
      : network_(padded),
        signals_(block_rows, padded.dimension()),
        drive_(block_rows, padded.atoms()),
        codes_(2 * block_rows, padded.atoms()) {}

  void code(ConstView signals, View codes) {
    for (Index first = 0; first < signals.rows; first += block_rows) {
      const Index count = std::min(block_rows, signals.rows - first);
      code_block(signals.slice(first, count), codes.slice(first, count));
    }
  }

 private:
  // Rows that fill whole tiles are read and written where they lie.
  void code_block(ConstView signals, View codes) {
    const bool is_full = signals.rows == block_rows;
    const bool is_direct = is_full && codes.cols == network_.atoms();
    if (!is_full) copy_rows(signals, signals_.view());
    ConstView before = is_full ? signals : signals_.view();
    float* drive = drive_.view().data;
    for (Index l = 0; l < network_.layers; ++l) {
      const bool is_last = l + 1 == network_.layers;
      const View after =
          is_last && is_direct ? codes : codes_.view().slice(l % 2 * block_rows, block_rows);
      run_layer(network_, l, before, drive, {l == 0 ? drive : nullptr, after.data});
      before = after;
    }
    if (!is_direct) copy_rows(before.slice(0, codes.rows), codes);
  }

  Network network_;
  Panel signals_;
  Panel drive_;
  Panel codes_;  // Two blocks, which the layers write in turn.
};

void unroll_blocks(ConstView signals, const Network& network, View codes) {
  const PaddedNetwork padded(network, 1, tile_width);
  const Network wide = padded.network();
  Workspaces<BlockCoder> coders(wide);
  parallel_blocks(signals.rows, 48 * block_rows, [&](Index first, Index count) HWY_ATTR {
    coders.own().code(signals.slice(first, count), codes.slice(first, count));
  });
}

}  // namespace taskdict::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace taskdict::cpu {

HWY_EXPORT(unroll_blocks);

void unroll(ConstView signals, const Network& network, View codes) {
  HWY_DYNAMIC_DISPATCH(unroll_blocks)(signals, network, codes);
}

}  // namespace taskdict::cpu
#endif
