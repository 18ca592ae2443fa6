// The layout: magic, two version bytes, the length of the header (2 bytes in version 1, then 4),
// a Python literal such as {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }, the values.
#include "io/array/npy.hpp"

#include <algorithm>

#include "io/scanner.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

/// The text between the first `open` after the key and the next `close`.
std::string_view field(std::string_view header, std::string_view key, std::string_view open,
                       std::string_view close, const std::string& name) {
  const std::size_t start = header.find_first_of(open, header.find(':', header.find(key)));
  const std::size_t end = start == header.npos ? start : header.find_first_of(close, start + 1);
  if (end == header.npos) throw input_error("{}: the .npy header is damaged: no {}", name, key);
  return trim(header.substr(start + 1, end - start - 1));
}

ScalarType parse_type(std::string_view descr, const std::string& name) {
  if (descr == "|O") {
    throw input_error(
        "{}: the array's type is '|O', pickled objects; save it after astype(float) or astype(str)",
        name);
  }
  if (descr.size() >= 3) {
    const std::endian order = descr[0] == '>' ? std::endian::big : std::endian::little;
    const char kind = descr[1];
    const int size = parse_integer<int>(descr.substr(2)).value_or(0);
    const bool usual = size == 1 || size == 2 || size == 4 || size == 8;
    if (kind == 'i' && usual) return {ScalarType::signed_integer, size, order};
    if ((kind == 'u' || kind == 'b') && usual) return {ScalarType::unsigned_integer, size, order};
    if (kind == 'f' && size > 1 && (usual || size == sizeof(long double))) {
      return {ScalarType::real, size, order};
    }
  }
  throw input_error("{}: the array's type is {}, not a real number type", name, excerpt(descr));
}

std::pair<Index, Index> parse_shape(std::string_view header, const std::string& name) {
  const std::string_view shape = field(header, "shape", "(", ")", name);
  std::vector<Index> sizes;
  for (std::string_view rest = shape; !rest.empty();) {
    std::string_view size = trim(rest.substr(0, rest.find(',')));
    if (size.ends_with('L')) size.remove_suffix(1);  // Python 2's long integers
    sizes.push_back(parse_integer<Index>(size).value_or(-1));
    if (sizes.back() < 0) throw input_error("{}: the shape {} is damaged", name, excerpt(shape));
    rest.remove_prefix(std::min(rest.find(','), rest.size() - 1) + 1);
  }
  // A network's pooled features come as (samples, features, 1, 1).
  if (sizes.size() > 2) sizes.erase(std::remove(sizes.begin() + 1, sizes.end(), 1), sizes.end());
  if (sizes.size() > 2) {
    throw input_error("{}: the array has shape ({}), but a matrix has two dimensions", name, shape);
  }
  sizes.resize(2, 1);
  return {sizes[0], sizes[1]};
}

struct NpyParts {
  std::string_view descr;
  Index rows = 0;
  Index cols = 0;
  bool by_columns = false;
  BinaryScanner data;  ///< At the values.

  /// The values, which must be as many as the shape says.
  std::string_view values(Index bytes_each) const {
    const std::string_view rest = data.remaining();
    if (rows > std::ssize(rest) / bytes_each / cols) {
      data.fail("the header promises {} x {} values, but only {} follow; the file is cut short",
                rows, cols, std::ssize(rest) / bytes_each);
    }
    if (const Index more = std::ssize(rest) - rows * cols * bytes_each; more > 0) {
      data.fail("{} bytes follow the {} x {} values; save one array a file", more, rows, cols);
    }
    return rest;
  }
};

NpyParts split_npy(std::string_view bytes, const std::string& name) {
  if (!is_npy(bytes)) throw input_error("{}: not a NumPy .npy array", name);
  BinaryScanner data(bytes, name, magic.size());
  const double version = data.number({ScalarType::unsigned_integer, 1});
  if (version < 1 || version > 3) data.fail("unknown .npy version {}", version);
  data.skip(1);
  const auto length =
      static_cast<Index>(data.number({ScalarType::unsigned_integer, version == 1 ? 2 : 4}));
  const std::string_view header = data.take(length);
  if (header.find('[') != header.npos) {
    throw input_error("{}: holds records with named fields; save a plain array of numbers", name);
  }
  const std::string_view order = field(header, "fortran_order", ":", ",}", name);
  if (order != "True" && order != "False") {
    throw input_error("{}: the .npy header is damaged: fortran_order is {}", name, excerpt(order));
  }
  const auto [rows, cols] = parse_shape(header, name);
  return {field(header, "descr", "'\"", "'\"", name), rows, cols, order == "True", data};
}

template <class T>
std::string encode(std::span<const T> values, const std::string& shape) {
  return npy_header(npy_type<T>(), shape).append(bytes_of(values));
}

}  // namespace

std::string npy_header(std::string_view type, const std::string& shape) {
  constexpr std::size_t alignment = 64;
  constexpr std::size_t prefix = magic.size() + 4;
  std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", type, shape);
  header.append(alignment - 1 - (prefix + header.size()) % alignment, ' ') += '\n';

  std::string bytes(magic);
  bytes += {1, 0, static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)};
  return bytes + header;
}

bool is_npy(std::string_view bytes) {
  return bytes.starts_with(magic);
}

bool is_npy_text(std::string_view bytes) {
  try {
    return split_npy(bytes, "").descr.find_first_of("SU") == 1;
  } catch (const InputError&) {
    return false;  // Decoding it names the fault.
  }
}

std::vector<std::string> decode_npy_text(std::string_view bytes, const std::string& name) {
  const NpyParts parts = split_npy(bytes, name);
  const std::string_view descr = parts.descr;
  const Index length = parse_integer<int>(descr.substr(2)).value_or(0);
  if (length <= 0) throw input_error("{}: the array's type {} is damaged", name, excerpt(descr));
  if (std::min(parts.rows, parts.cols) != 1 || parts.cols == 0) {
    throw input_error("{}: names must be one row or one column, but this is {} x {}", name,
                      parts.rows, parts.cols);
  }
  const ScalarType unit{ScalarType::unsigned_integer, descr[1] == 'U' ? 4 : 1,
                        descr[0] == '>' ? std::endian::big : std::endian::little};
  const Index size = length * unit.size;
  std::vector<std::string> names;
  for (std::string_view rest = parts.values(size); !rest.empty(); rest.remove_prefix(size)) {
    const std::string_view item = rest.substr(0, size);
    const std::string place = fmt::format("{}: name {}", name, names.size() + 1);
    const std::optional<std::string> text =
        unit.size == 1 ? decode_text(std::string(item.substr(0, item.find('\0'))), place,
                                     "save the array as Unicode strings")
                       : encode_utf8(load_code_units(item, unit));
    if (!text) throw input_error("{} is not valid Unicode", place);
    names.emplace_back(trim(*text));
  }
  return names;
}

RawMatrix npy_layout(std::string_view bytes, const std::string& name) {
  const NpyParts parts = split_npy(bytes, name);
  const auto& [descr, rows, cols, by_columns, data] = parts;
  const ScalarType type = parse_type(descr, name);
  if (rows == 0 || cols == 0) return {nullptr, type, rows, cols};
  const char* start = &parts.values(type.size).front();
  return by_columns ? RawMatrix::by_rows(start, type, cols, rows).transposed()
                    : RawMatrix::by_rows(start, type, rows, cols);
}

template <class T>
Matrix<T> decode_npy(std::string_view bytes, const std::string& name) {
  return npy_layout(bytes, name).decode<T>();
}

template <class T>
std::string encode_npy(const Matrix<T>& matrix) {
  return encode(matrix.values(), fmt::format("{}, {}", matrix.rows(), matrix.cols()));
}

template <class T>
std::string encode_npy(std::span<const T> vector) {
  return encode(vector, fmt::format("{},", vector.size()));
}

template Matrix<float> decode_npy(std::string_view, const std::string&);
template Matrix<double> decode_npy(std::string_view, const std::string&);
template std::string encode_npy(const Matrix<float>&);
template std::string encode_npy(const Matrix<double>&);
template std::string encode_npy(const Matrix<std::uint8_t>&);
template std::string encode_npy(std::span<const float>);
template std::string encode_npy(std::span<const double>);

}  // namespace taskdict
