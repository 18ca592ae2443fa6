#include "learn/preprocess/normalisation.hpp"

#include <cmath>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

void normalise_block(std::span<float> block, Normalisation normalisation) {
  if (normalisation == Normalisation::l2) {
    scale_to_unit_norm(block);
    return;
  }
  double sum = 0;
  for (const float entry : block) sum += std::abs(entry);
  if (sum == 0) return;
  for (float& entry : block) {
    const double share = entry / sum;
    entry = static_cast<float>(
        normalisation == Normalisation::l1 ? share : sign(share) * std::sqrt(std::abs(share)));
  }
}

}  // namespace

std::vector<Index> block_widths(const PreprocessOptions& options, Index columns) {
  if (options.blocks.empty()) return {columns};
  Index total = 0;
  for (const Index width : options.blocks) {
    if (width < 1 || width > columns) {
      throw input_error("preprocess.blocks: a width of {} does not fit the features' {} columns",
                        width, columns);
    }
    total += width;
  }
  if (total != columns) {
    throw input_error(
        "preprocess.blocks: the widths add up to {}, but the features have {} columns", total,
        columns);
  }
  return options.blocks;
}

void normalise_blocks(Matrix<float>& features, const PreprocessOptions& options) {
  const std::vector<Index> widths = block_widths(options, features.cols());
  const Normalisation normalisation = options.normalisation;
  if (normalisation == Normalisation::none || normalisation == Normalisation::standardise) return;
  parallel_blocks(features.rows(), 256, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) {
      Index column = 0;
      for (const Index width : widths) {
        normalise_block(features.row(i).subspan(column, width), normalisation);
        column += width;
      }
    }
  });
}

}  // namespace taskdict
