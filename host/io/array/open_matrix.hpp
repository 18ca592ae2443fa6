#pragma once

#include <memory>
#include "contract/csr_matrix.hpp"
#include "io/array/matrix_file.hpp"
#include "io/array/raw_matrix.hpp"

namespace taskdict {

/// A matrix whose shape and names are known before its numbers are narrowed to float32, so that its
/// rows, columns and origin can be chosen first.
class OpenMatrix {
 public:
  /// Takes the sources of `read_array`, and has its errors. A .npy, IDX or .fvecs file that is not
  /// gzipped is memory-mapped, and only the rows that are taken are read. A matrix of
  /// scipy.sparse is held as it is stored, and only those rows get their zeros.
  explicit OpenMatrix(std::string source);
  /// The caller's float or double numbers, which must outlive this, with a heading for each column
  /// or none.
  template <class T>
  OpenMatrix(std::string name, MatrixView<T> memory, const std::vector<std::string>& headings)
      : OpenMatrix(std::move(name),
                   RawMatrix::by_rows(reinterpret_cast<const char*>(memory.data),
                                      {ScalarType::real, sizeof(T)}, memory.rows, memory.cols),
                   headings) {}

  const std::string& source() const { return source_; }
  Index rows() const { return raw_.rows; }
  Index cols() const { return std::ssize(columns_); }
  const std::vector<std::string>& labels() const { return labels_; }
  const TableNotes& notes() const { return notes_; }
  double operator()(Index i, Index j) const;
  /// False for a column that holds text.
  bool is_numeric(Index j) const;

  /// Keeps these columns, in this order; −1 gives a column of zeros.
  void choose(std::span<const Index> columns);
  /// Makes rows of the columns.
  void turn();

  /// `count` rows from `first` on, less the `origin` unless that is empty. They are in `storage`,
  /// unless they can be read where they lie. Throws InputError for an entry that is not finite.
  ConstView view(Index first, Index count, std::span<const double> origin,
                 Matrix<float>& storage) const;
  /// The same as a copy.
  Matrix<float> take(Index first, Index count, std::span<const double> origin = {}) const;
  /// Lets go of the pages of a large mapped file that have been read. Views stay valid.
  void release_pages() const;

 private:
  OpenMatrix(std::string name, RawMatrix memory, const std::vector<std::string>& headings);
  bool open_binary();
  bool open_sparse();
  RawMatrix raw_rows(Index first, Index count, Matrix<float>& storage) const;
  void read_whole();
  void hold(Matrix<double> numbers);
  void require_numbers() const;

  std::string source_;
  std::shared_ptr<const void> owner_;  // Of the bytes of `raw_`.
  RawMatrix raw_;
  std::string_view mapped_;
  std::shared_ptr<const CsrMatrix> sparse_;  // If there is one, `raw_` is only its shape.
  std::optional<RawMatrix> lengths_;         // The numbers before a .fvecs file's rows.
  std::vector<Index> columns_;               // Those of `raw_` that were chosen.
  bool is_turned_ = false;
  std::vector<std::string> labels_;
  TableNotes notes_;
};

}  // namespace taskdict
