#include "dictionary.hpp"

#include "add_ridge.cuh"
#include "gram.cuh"
#include "launch.cuh"
#include "operations.hpp"

namespace taskdict::gpu {

Columns::Columns(const Stream& stream, ConstView dictionary)
    : values_(stream, dictionary.size()), view_{values_.data(), dictionary.cols, dictionary.rows} {
  if (view_.size() > 0) transpose(stream, dictionary, view_);
}

RidgedGram::RidgedGram(const Stream& stream, const Columns& columns, double lambda2)
    : values_(stream, columns.view().cols * columns.view().cols),
      ridges_(stream, columns.view().cols),
      view_{values_.data(), columns.view().cols, columns.view().cols} {
  const Launch gram(stream, "gram", kernels::gram, blocks_for_entries(view_.size()));
  const Launch add_ridge(stream, "add_ridge", kernels::add_ridge, blocks_for_entries(view_.rows));
  gram(columns.view(), view_);
  add_ridge(lambda2, view_, ridges_.data());
}

}  // namespace taskdict::gpu
