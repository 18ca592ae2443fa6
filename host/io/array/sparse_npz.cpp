#include "io/array/sparse_npz.hpp"
#include <climits>
#include <cmath>
#include "core/error.hpp"
#include "io/array/npy.hpp"
#include "io/compression.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

constexpr std::array<const char*, 3> sparse_members = {"format.npy", "shape.npy", "data.npy"};

class SparseMembers {
 public:
  SparseMembers(const Archive& archive, const std::string& name) : archive_(archive), name_(name) {}

  /// One row or column of numbers, as a column. `length` is −1 for any.
  RawMatrix numbers(const std::string& member, Index length) const {
    const auto found = archive_.find(member + ".npy");
    if (found == archive_.end()) fail(fmt::format("it has no {}", member));
    const RawMatrix raw = npy_layout(found->second, name_ + ":" + member);
    if (raw.cols == 1 && (length < 0 || raw.rows == length)) return raw;
    fail(fmt::format("its {} is {} x {}", member, raw.rows, raw.cols));
  }

  static double at(const RawMatrix& raw, Index i) {
    return load_scalar(raw.start + i * raw.row_step, raw.type);
  }

  Index whole(const RawMatrix& raw, Index i, Index least, Index most, const char* member) const {
    const double value = at(raw, i);
    if (value >= static_cast<double>(least) && value <= static_cast<double>(most) &&
        value == std::trunc(value))
      return static_cast<Index>(value);
    fail(fmt::format("entry {} of its {} is {}, and not from {} to {}", i + 1, member, value, least,
                     most));
  }

  /// Calls visit(row, column, value) for each entry.
  template <class Visit>
  void for_each_entry(const std::string& format, Index rows, Index cols, const Visit& visit) const {
    const RawMatrix data = numbers("data", -1);
    if (format == "coo") {
      const RawMatrix down = numbers("row", data.rows);
      const RawMatrix across = numbers("col", data.rows);
      for (Index i = 0; i < data.rows; ++i)
        visit(whole(down, i, 0, rows - 1, "row"), whole(across, i, 0, cols - 1, "col"),
              at(data, i));
      return;
    }
    const bool by_rows = format == "csr";
    const Index lines = by_rows ? rows : cols;
    const RawMatrix starts = numbers("indptr", lines + 1);
    const RawMatrix places = numbers("indices", data.rows);
    whole(starts, lines, data.rows, data.rows, "indptr");
    for (Index line = 0, i = whole(starts, 0, 0, 0, "indptr"); line < lines; ++line) {
      for (const Index end = whole(starts, line + 1, i, data.rows, "indptr"); i < end; ++i) {
        const Index place = whole(places, i, 0, (by_rows ? cols : rows) - 1, "indices");
        visit(by_rows ? line : place, by_rows ? place : line, at(data, i));
      }
    }
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw input_error("{}: the sparse matrix is damaged: {}", name_, cause);
  }

  const Archive& archive_;
  const std::string& name_;
};

// In place, since rows only shrink.
void sort_and_merge_rows(CsrMatrix& matrix) {
  std::vector<std::pair<int, float>> row;
  Index kept = 0;
  for (Index i = 0, first = 0; i < matrix.rows(); ++i) {
    row.clear();
    for (; first < matrix.starts[i + 1]; ++first)
      row.emplace_back(matrix.columns[first], matrix.values[first]);
    std::ranges::sort(row, {}, &std::pair<int, float>::first);
    for (const auto& [column, value] : row) {
      if (kept > matrix.starts[i] && matrix.columns[kept - 1] == column) {
        matrix.values[kept - 1] += value;
        continue;
      }
      matrix.columns[kept] = column;
      matrix.values[kept++] = value;
    }
    matrix.starts[i + 1] = kept;
  }
  matrix.columns.resize(kept);
  matrix.values.resize(kept);
}

}  // namespace

bool is_sparse_npz(const Archive& archive) {
  return std::ranges::all_of(sparse_members,
                             [&](const char* name) { return archive.contains(name); });
}

bool is_sparse_npz(const Path& path) {
  return std::ranges::all_of(sparse_members,
                             [&](const char* name) { return has_member(path, name); });
}

CsrMatrix decode_sparse_npz(const Archive& archive, const std::string& name) {
  const std::string& stated = archive.at("format.npy");
  const std::string format =
      is_npy_text(stated) ? decode_npy_text(stated, name + ":format").front() : "";
  if (format != "csr" && format != "csc" && format != "coo") {
    throw input_error("{}: holds a sparse matrix of the format {}; save it after .tocsr()", name,
                      excerpt(format));
  }
  const SparseMembers members(archive, name);
  const RawMatrix shape = members.numbers("shape", 2);
  const Index rows = members.whole(shape, 0, 0, Index{1} << 48, "shape");
  const Index cols = members.whole(shape, 1, 0, INT_MAX, "shape");
  if (rows == 0 || cols == 0)
    throw input_error("{}: the matrix is empty: {} x {}", name, rows, cols);
  // Readers keep a number for each row and column, which a small file must not make them allocate.
  const auto stored = static_cast<double>(members.numbers("data", -1).rows);
  require_fillable(static_cast<double>(format == "csr" ? 1 : rows), 2, stored, name);
  require_fillable(2, static_cast<double>(cols), stored, name);
  if (format == "csr") members.numbers("indptr", rows + 1);

  // Each row's end starts as its start, and moves on as its entries are put.
  CsrMatrix matrix{cols, std::vector<Index>(rows + 2)};
  members.for_each_entry(format, rows, cols,
                         [&](Index row, Index, double) { ++matrix.starts[row + 2]; });
  std::partial_sum(matrix.starts.begin(), matrix.starts.end(), matrix.starts.begin());
  matrix.columns.resize(matrix.starts.back());
  matrix.values.resize(matrix.starts.back());
  matrix.starts.pop_back();
  members.for_each_entry(format, rows, cols, [&](Index row, Index column, double value) {
    const Index at = matrix.starts[row + 1]++;
    matrix.columns[at] = static_cast<int>(column);
    matrix.values[at] = static_cast<float>(value);
  });
  sort_and_merge_rows(matrix);
  return matrix;
}

}  // namespace taskdict
