// The layout: for each vector, its length in 32 bits and then its values, all little-endian.
#include "io/array/vecs.hpp"

#include "io/scanner.hpp"

namespace taskdict {
namespace {

constexpr ScalarType length_type{ScalarType::signed_integer, 4};

}  // namespace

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
