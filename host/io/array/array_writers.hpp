// Matrices that are written a block of rows at a time. `finish` gives the whole file.
#pragma once

#include <fcntl.h>

#include "contract/csr_matrix.hpp"
#include "core/spool.hpp"
#include "io/array/npy.hpp"

namespace taskdict {

/// A .npy file.
template <class T>
class DenseWriter {
 public:
  DenseWriter(const Path& target, Index cols) : spool_(target), cols_(cols) { finish(); }

  Index rows() const { return rows_; }

  void append(MatrixView<T> block) {
    spool_.append(bytes_of(std::span(block.data, block.size())));
    rows_ += block.rows;
    // The disk starts now, so that little is left to wait for at the end.
    sync_file_range(spool_.descriptor(), 0, spool_.size(), SYNC_FILE_RANGE_WRITE);
  }

  const Spool& finish() {
    spool_.write_at(
        0, npy_header(npy_type<T>(), std::to_string(rows_) + ", " + std::to_string(cols_)));
    return spool_;
  }

 private:
  Spool spool_;
  Index cols_;
  Index rows_ = 0;
};

/// The .npz file of scipy.sparse.save_npz, in the format "csr".
class SparseWriter {
 public:
  SparseWriter(const Path& target, Index cols);

  void append(const CsrMatrix& block);
  /// Call it once.
  const Spool& finish();

 private:
  Spool values_;
  Spool columns_;
  Spool starts_;
  Spool archive_;
  Index cols_;
  Index rows_ = 0;
  Index nonzeros_ = 0;
};

}  // namespace taskdict
