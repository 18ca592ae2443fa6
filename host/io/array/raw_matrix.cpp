#include "io/array/raw_matrix.hpp"

#include "io/scanner.hpp"

namespace taskdict {
namespace {

// IDX: two zero bytes, a byte for the type, one for the number of dimensions, four for the
// size of each, and the values with the last index running fastest. All are big-endian.

ScalarType read_idx_type(BinaryScanner& data) {
  constexpr std::endian order = std::endian::big;
  const int code = static_cast<unsigned char>(data.take(1)[0]);
  if (code == 0x08) return {ScalarType::unsigned_integer, 1, order};
  if (code == 0x09) return {ScalarType::signed_integer, 1, order};
  if (code == 0x0B) return {ScalarType::signed_integer, 2, order};
  if (code == 0x0C) return {ScalarType::signed_integer, 4, order};
  if (code == 0x0D) return {ScalarType::real, 4, order};
  if (code == 0x0E) return {ScalarType::real, 8, order};
  data.fail("unknown IDX type 0x{:02X}", code);
}

// TEXMEX: for each vector, its length in 32 bits and then its values, all little-endian.

constexpr ScalarType length_type{ScalarType::signed_integer, 4};

}  // namespace

RawMatrix idx_layout(std::string_view bytes, const std::string& name) {
  if (!bytes.starts_with(std::string_view("\0\0", 2))) {
    throw input_error("{}: not an IDX file", name);
  }
  BinaryScanner data(bytes, name, 2);
  const ScalarType type = read_idx_type(data);
  const int dimensions = static_cast<unsigned char>(data.take(1)[0]);
  // The product of the sizes may pass the range of any integer.
  double rows = 1;
  double cols = 1;
  for (int d = 0; d < dimensions; ++d) {
    (d == 0 ? rows : cols) *= data.number({ScalarType::unsigned_integer, 4, std::endian::big});
  }
  const std::string_view values = data.remaining();
  const double promised = rows * cols * type.size;
  if (promised != static_cast<double>(values.size())) {
    data.fail("the header promises {} x {} values in {} bytes, but {} follow", rows, cols, promised,
              values.size());
  }
  if (values.empty()) return {};
  return RawMatrix::by_rows(&values.front(), type, static_cast<Index>(rows),
                            static_cast<Index>(cols));
}

template <class T>
Matrix<T> decode_idx(std::string_view bytes, const std::string& name) {
  return idx_layout(bytes, name).decode<T>();
}

template Matrix<float> decode_idx(std::string_view, const std::string&);
template Matrix<double> decode_idx(std::string_view, const std::string&);

std::optional<ScalarType> vecs_type(std::string_view extension) {
  if (extension == ".fvecs") return ScalarType{ScalarType::real, 4};
  if (extension == ".ivecs") return ScalarType{ScalarType::signed_integer, 4};
  if (extension == ".bvecs") return ScalarType{ScalarType::unsigned_integer, 1};
  return std::nullopt;
}

template <class T>
Matrix<T> decode_vecs(std::string_view bytes, ScalarType type, const std::string& name) {
  BinaryScanner data(bytes, name, 0);
  std::vector<T> values;
  values.reserve(bytes.size() / type.size);
  Index rows = 0;
  Index cols = 0;
  for (; !data.remaining().empty(); ++rows) {
    const auto length = static_cast<Index>(data.number(length_type));
    if (rows == 0) cols = length;
    if (length != cols) {
      data.fail("vector {} has length {}, but the first has {}", rows + 1, length, cols);
    }
    data.require_room(cols, type.size, "values");
    const std::string_view row = data.take(cols * type.size);
    for (Index j = 0; j < cols; ++j) {
      values.push_back(static_cast<T>(load_scalar(&row[j * type.size], type)));
    }
  }
  return {rows, cols, std::move(values)};
}

VecsLayout vecs_layout(std::string_view bytes, ScalarType type) {
  if (std::ssize(bytes) < length_type.size) return {};
  const char* start = &bytes.front();
  const auto cols = static_cast<Index>(load_scalar(start, length_type));
  const Index step = length_type.size + cols * type.size;
  if (cols <= 0 || std::ssize(bytes) % step != 0) return {};
  const Index rows = std::ssize(bytes) / step;
  return {{start, length_type, rows, 1, step, 0},
          {start + length_type.size, type, rows, cols, step, type.size}};
}

template Matrix<float> decode_vecs(std::string_view, ScalarType, const std::string&);
template Matrix<double> decode_vecs(std::string_view, ScalarType, const std::string&);

}  // namespace taskdict
