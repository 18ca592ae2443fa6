#include "io/array/open_matrix.hpp"
#include "core/error.hpp"
#include "core/finite.hpp"
#include "io/array/npy.hpp"
#include "io/array/sparse_npz.hpp"
#include "io/compression.hpp"
#include "io/mapped_file.hpp"
#include "io/text.hpp"

namespace taskdict {

OpenMatrix::OpenMatrix(std::string source) : source_(std::move(source)) {
  if (!open_binary() && !open_sparse()) read_whole();
  columns_ = numbers_between(0, raw_.cols);
}

OpenMatrix::OpenMatrix(std::string name, RawMatrix memory, const std::vector<std::string>& headings)
    : source_(std::move(name)), raw_(memory) {
  if (raw_.rows < 0 || raw_.cols < 1) {
    throw input_error("{} is {} x {}, but must have 1 or more column(s)", source_, raw_.rows,
                      raw_.cols);
  }
  if (raw_.start == nullptr && raw_.rows > 0)
    throw input_error("{} has rows, but its data is null", source_);
  if (!headings.empty() && std::ssize(headings) != raw_.cols)
    throw input_error("{} has {} columns, but {} names for them", source_, raw_.cols,
                      headings.size());
  columns_ = numbers_between(0, raw_.cols);
  for (const std::string& heading : headings) notes_.headings.push_back(composed(heading));
}

bool OpenMatrix::open_binary() {
  const MatrixSource file(source_);
  const std::optional<ScalarType> vectors = vecs_type(extension_of(without_gz(file.path)));
  if (file.format != MatrixSource::npy && file.format != MatrixSource::idx && !vectors)
    return false;
  auto [mapping, bytes] = map_file(file.path);
  if (!mapping) return false;
  owner_ = mapping;
  if (is_gzipped(bytes)) {
    const auto unpacked = std::make_shared<const std::string>(read_unpacked(file.path));
    bytes = *unpacked;
    owner_ = unpacked;
  } else {
    mapped_ = bytes;
  }
  if (vectors) {
    const VecsLayout layout = vecs_layout(bytes, *vectors);
    raw_ = layout.values;
    if (raw_.rows > 0) lengths_ = layout.lengths;
  } else {
    raw_ = (file.format == MatrixSource::npy ? npy_layout : idx_layout)(bytes, source_);
  }
  return raw_.rows > 0 && raw_.cols > 0;
}

bool OpenMatrix::open_sparse() {
  const MatrixSource file(source_);
  if (file.format != MatrixSource::npz || !file.variable.empty() || !is_sparse_npz(file.path))
    return false;
  sparse_ = std::make_shared<const CsrMatrix>(decode_sparse_npz(read_archive(file.path), source_));
  raw_ = RawMatrix::by_rows(nullptr, {ScalarType::real, sizeof(float)}, sparse_->rows(),
                            sparse_->cols);
  return true;
}

void OpenMatrix::release_pages() const {
  constexpr std::size_t small_file = 64 << 20;
  if (mapped_.size() > small_file) drop_pages(mapped_);
}

RawMatrix OpenMatrix::raw_rows(Index first, Index count, Matrix<float>& storage) const {
  if (!sparse_) return raw_.slice(first, count);
  require_fillable(count, raw_.cols, sparse_->nonzeros(), source_);
  storage = {count, raw_.cols};
  sparse_->expand(storage.view(), first);
  return RawMatrix::by_rows(reinterpret_cast<const char*>(storage.data()), raw_.type, count,
                            raw_.cols);
}

void OpenMatrix::read_whole() {
  Array<double> array = read_array<double>(source_, Wanted::every_column);
  labels_ = std::move(array.labels);
  notes_ = std::move(array.notes);
  hold(std::move(array.numbers));
}

void OpenMatrix::hold(Matrix<double> numbers) {
  const auto held = std::make_shared<const Matrix<double>>(std::move(numbers));
  raw_ = RawMatrix::by_rows(reinterpret_cast<const char*>(held->data()),
                            {ScalarType::real, sizeof(double)}, held->rows(), held->cols());
  owner_ = held;
  mapped_ = {};
  sparse_.reset();
}

double OpenMatrix::operator()(Index i, Index j) const {
  if (columns_[j] < 0) return 0;
  if (sparse_) {
    const auto first = sparse_->columns.begin();
    const auto found = std::ranges::equal_range(first + sparse_->starts[i],
                                                first + sparse_->starts[i + 1], columns_[j]);
    return found.empty() ? 0 : sparse_->values[found.begin() - first];
  }
  return load_scalar(raw_.start + i * raw_.row_step + columns_[j] * raw_.col_step, raw_.type);
}

bool OpenMatrix::is_numeric(Index j) const {
  return (notes_.faults.empty() || notes_.faults[j].empty()) &&
         (rows() == 0 || !std::isnan((*this)(0, j)));
}

void OpenMatrix::choose(std::span<const Index> columns) {
  const auto keep = [&]<class T>(std::vector<T>& items, const T& absent) {
    if (items.empty()) return;
    std::vector<T> kept;
    for (const Index j : columns) kept.push_back(j < 0 ? absent : items[j]);
    items = std::move(kept);
  };
  keep(columns_, Index{-1});
  keep(notes_.headings, std::string());
  keep(notes_.faults, std::string());
}

void OpenMatrix::turn() {
  require_numbers();
  if (sparse_) require_fillable(rows(), cols(), sparse_->nonzeros(), source_);
  if (sparse_ || columns_ != numbers_between(0, raw_.cols)) {
    Matrix<double> chosen(rows(), cols());
    for (Index i = 0; i < chosen.size(); ++i) chosen.data()[i] = (*this)(i / cols(), i % cols());
    hold(std::move(chosen));
  }
  raw_ = raw_.transposed();
  columns_ = numbers_between(0, raw_.cols);
  is_turned_ = !is_turned_;
  TableNotes turned;
  if (!notes_.headings.empty()) turned.row_names = {notes_.headings};
  if (!notes_.row_names.empty()) turned.headings = notes_.row_names.front();
  notes_ = std::move(turned);
  labels_.clear();
}

void OpenMatrix::require_numbers() const {
  for (const std::string& fault : notes_.faults) {
    if (!fault.empty()) throw InputError(fault);
  }
}

ConstView OpenMatrix::view(Index first, Index count, std::span<const double> origin,
                           Matrix<float>& storage) const {
  require_numbers();
  if (lengths_) {
    const auto lengths = (is_turned_ ? *lengths_ : lengths_->slice(first, count)).decode<double>();
    // Only a reading from the start can tell which vector is the first of another length.
    if (std::ranges::count(lengths.values(),
                           static_cast<double>(is_turned_ ? raw_.rows : raw_.cols)) <
        lengths.size())
      read_matrix<float>(source_);
  }
  const RawMatrix part = raw_rows(first, count, storage);
  const bool is_whole = columns_ == numbers_between(0, raw_.cols);
  ConstView rows;
  if (is_whole && origin.empty() && part.lies_as<float>()) {
    rows = {reinterpret_cast<const float*>(part.start), count, cols()};
  } else if (is_whole && origin.empty()) {
    rows = storage = part.decode<float>();
  } else {
    rows = storage = Matrix<float>(count, cols());
    for (Index i = 0; i < count; ++i) {
      for (Index j = 0; j < cols(); ++j)
        storage(i, j) =
            static_cast<float>((*this)(first + i, j) - (origin.empty() ? 0 : origin[j]));
    }
  }
  for (Index j = 0; j < std::ssize(notes_.headings); ++j) {
    if (!is_numeric(j))
      throw input_error("{}: the column {} holds NaN or text in row 1", source_,
                        excerpt(notes_.headings[j]));
  }
  require_finite_entries<float>(rows, source_, first, is_turned_);
  return rows;
}

Matrix<float> OpenMatrix::take(Index first, Index count, std::span<const double> origin) const {
  Matrix<float> storage;
  const ConstView rows = view(first, count, origin, storage);
  if (rows.data != storage.data()) storage = Matrix<float>(rows);
  return storage;
}

}  // namespace taskdict
