#include "dictionary.hpp"

#include "hessian.cuh"
#include "launch.cuh"
#include "operations.hpp"

namespace taskdict::gpu {

Columns::Columns(const Stream& stream, ConstView dictionary)
    : values_(stream, dictionary.size()), view_{values_.data(), dictionary.cols, dictionary.rows} {
  if (view_.size() > 0) transpose(stream, dictionary, view_);
}

DictionaryTables::DictionaryTables(const Stream& stream, ConstView dictionary, double lambda2)
    : values_(stream, (dictionary.rows + 1) * dictionary.rows + divide_up(dictionary.size(), 2)),
      hessian_{values_.data(), dictionary.rows, dictionary.rows},
      columns_{reinterpret_cast<float*>(hessian_.row(hessian_.rows + 1)), dictionary.cols,
               dictionary.rows} {
  const Launch launch(stream, "hessian", kernels::hessian, blocks_for_entries(hessian_.size()));
  launch(dictionary, lambda2, hessian_, hessian_.row(hessian_.rows), columns_);
}

}  // namespace taskdict::gpu
