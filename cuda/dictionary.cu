#include "dictionary.hpp"

#include "add_ridge.cuh"
#include "gram.cuh"
#include "launch.cuh"
#include "transpose.cuh"

namespace taskdict::gpu {

Columns::Columns(const Stream& stream, ConstView dictionary)
    : values_(stream, dictionary.size()), view_{values_.data(), dictionary.cols, dictionary.rows} {
  const Launch transpose(stream, "transpose", kernels::transpose, blocks_for_entries(view_.size()));
  transpose(dictionary, view_);
}

RidgedGram::RidgedGram(const Stream& stream, const Columns& columns, double lambda2)
    : values_(stream, columns.view().cols * columns.view().cols),
      ridge_(stream, 1),
      view_{values_.data(), columns.view().cols, columns.view().cols} {
  const Launch gram(stream, "gram", kernels::gram, blocks_for_entries(view_.size()));
  const Launch add_ridge(stream, "add_ridge", kernels::add_ridge, 1, {kernels::warp_size});
  gram(columns.view(), view_);
  add_ridge(lambda2, view_, ridge_.data());
}

}  // namespace taskdict::gpu
