#include "dictionary.hpp"

#include "hessian.cuh"
#include "launch.cuh"
#include "operations.hpp"

namespace taskdict::gpu {

Columns::Columns(const Stream& stream, ConstView dictionary)
    : values_(stream, dictionary.size()), view_{values_.data(), dictionary.cols, dictionary.rows} {
  if (view_.size() > 0) transpose(stream, dictionary, view_);
}

void widen(const Stream& stream, ConstView narrow, double* wide) {
  const Launch launch(stream, "widen", kernels::widen, blocks_for_entries(narrow.size()));
  launch(narrow, wide);
}

DictionaryTables::DictionaryTables(const Stream& stream, const Blas& blas, ConstView dictionary,
                                   double lambda2, bool with_hessian)
    : values_(stream, dictionary.rows * (with_hessian ? 2 + dictionary.rows + dictionary.cols : 2)),
      hessian_{values_.data() + 2 * dictionary.rows, with_hessian ? dictionary.rows : 0,
               dictionary.rows},
      wide_atoms_{hessian_.row(hessian_.rows), hessian_.rows, dictionary.cols} {
  if (with_hessian) {
    widen(stream, dictionary, wide_atoms_.data);
    blas.multiply_by_transpose(wide_atoms_, wide_atoms_, hessian_);
  }
  const Launch launch(stream, "hessian_diagonal", kernels::hessian_diagonal,
                      blocks_for_rows(dictionary.rows));
  launch(dictionary, lambda2, hessian_, values_.data(), values_.data() + dictionary.rows);
}

}  // namespace taskdict::gpu
