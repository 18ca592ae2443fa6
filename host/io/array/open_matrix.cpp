#include "io/array/open_matrix.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/finite.hpp"
#include "io/array/idx.hpp"
#include "io/array/matrix_file.hpp"
#include "io/array/matrix_source.hpp"
#include "io/array/npy.hpp"
#include "io/array/vecs.hpp"
#include "io/inflate.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

// Null if it cannot be done. Reading the file then works, or names the reason.
std::shared_ptr<char> map_file(const Path& path, std::size_t size) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return nullptr;
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (start == MAP_FAILED) return nullptr;
  return {static_cast<char*>(start), [size](char* mapped) { munmap(mapped, size); }};
}

}  // namespace

OpenMatrix::OpenMatrix(std::string source, bool in_part) : source_(std::move(source)) {
  if (in_part && map()) return;
  mapping_.reset();
  array_ = read_array<float>(source_);
  const Matrix<float>& numbers = array_.numbers;
  raw_ = RawMatrix::by_rows(reinterpret_cast<const char*>(numbers.data()),
                            {ScalarType::real, sizeof(float)}, numbers.rows(), numbers.cols());
}

bool OpenMatrix::map() {
  const MatrixSource file(source_);
  std::error_code pipe_has_none;
  const std::size_t size = file_size(file.path, pipe_has_none);
  if (!pipe_has_none) mapping_ = map_file(file.path, size);
  if (!mapping_) return false;
  const std::string_view bytes(mapping_.get(), size);
  if (is_gzipped(bytes)) return false;

  if (file.format == MatrixSource::npy) raw_ = npy_layout(bytes, source_);
  if (file.format == MatrixSource::idx) raw_ = idx_layout(bytes, source_);
  if (const std::optional<ScalarType> type = vecs_type(extension_of(file.path))) {
    const VecsLayout layout = vecs_layout(bytes, *type);
    raw_ = layout.values;
    if (raw_.rows > 0) lengths_ = layout.lengths;
  }
  return raw_.rows > 0 && raw_.cols > 0;
}

Matrix<float> OpenMatrix::take(Index first, Index count, bool columns) && {
  const RawMatrix all = columns ? raw_.transposed() : raw_;
  if (!mapping_ && count == all.rows)
    return columns ? array_.numbers.transposed() : std::move(array_.numbers);
  if (lengths_) {
    const auto lengths = (columns ? *lengths_ : lengths_->slice(first, count)).decode<double>();
    // Only a reading from the start can tell which vector is the first of another length.
    if (std::ranges::count(lengths.values(), static_cast<double>(cols())) < lengths.size())
      return OpenMatrix(source_, false).take(first, count, columns);
  }
  Matrix<float> part = all.slice(first, count).decode<float>();
  require_finite_entries<float>(part.view(), source_, first, columns);
  return part;
}

}  // namespace taskdict
