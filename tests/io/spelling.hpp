// The bytes of binary files, for the tests and the fuzzer.
#pragma once

#include <fmt/core.h>
#include <matio.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "core/bytes.hpp"

namespace taskdict {

template <class T>
std::string packed(std::initializer_list<T> values, std::endian order = std::endian::little) {
  std::string bytes;
  for (const T value : values) {
    auto copy = std::bit_cast<std::array<char, sizeof(T)>>(value);
    if (order == std::endian::big) std::ranges::reverse(copy);
    bytes.append(copy.begin(), copy.end());
  }
  return bytes;
}

/// With its byte-order mark.
inline std::string utf16(std::u16string_view text, std::endian order = std::endian::little) {
  std::string bytes = packed({u'\uFEFF'}, order);
  for (const char16_t unit : text) bytes += packed({unit}, order);
  return bytes;
}

/// `window_bits` names the wrapping, as zlib does.
inline std::string deflated(std::string_view bytes, int window_bits) {
  z_stream stream{};
  deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, window_bits, 8, Z_DEFAULT_STRATEGY);
  std::string contents(bytes);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(contents.data());
  stream.avail_in = contents.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

inline std::string gzipped(std::string_view bytes) {
  return deflated(bytes, MAX_WBITS + 16);
}

inline std::string npy_file(std::string_view descr, std::string_view shape,
                            const std::string& values, std::string_view by_columns = "False") {
  const std::string header = fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}\n",
                                         descr, by_columns, shape);
  return "\x93NUMPY" + packed<char>({2, 0}) + packed({int(header.size())}) + header + values;
}

/// Variables for `write_mat_file`, which frees them. Values are by columns.
namespace mat {

template <class T>
matvar_t* array(const char* name, matio_classes kind, matio_types type,
                std::vector<std::size_t> shape, std::vector<T> values, int flags = 0) {
  return Mat_VarCreate(name, kind, type, shape.size(), shape.data(),
                       static_cast<void*>(values.data()), flags);
}

inline matvar_t* reals(const char* name, std::size_t rows, const std::vector<double>& values) {
  return array(name, MAT_C_DOUBLE, MAT_T_DOUBLE, {rows, values.size() / rows}, values);
}

inline matvar_t* text(const char* name, std::size_t rows, std::u16string_view units) {
  return array<char16_t>(name, MAT_C_CHAR, MAT_T_UINT16, {rows, units.size() / rows},
                         {units.begin(), units.end()});
}

inline matvar_t* cells(const char* name, const std::vector<matvar_t*>& items) {
  return array(name, MAT_C_CELL, MAT_T_CELL, {items.size(), 1}, items);
}

inline matvar_t* structure(const char* name, std::vector<matvar_t*> fields) {
  fields.push_back(nullptr);
  return array(name, MAT_C_STRUCT, MAT_T_STRUCT, {1, 1}, fields);
}

/// With a 5 in the first row of the second and last column.
inline matvar_t* sparse(const char* name, std::size_t rows) {
  std::array<std::size_t, 2> shape = {rows, 2};
  mat_uint32_t row = 0;
  std::array<mat_uint32_t, 3> starts = {0, 0, 1};
  double value = 5;
  mat_sparse_t parts{1, &row, 1, starts.data(), 3, 1, &value};
  return Mat_VarCreate(name, MAT_C_SPARSE, MAT_T_DOUBLE, 2, shape.data(), &parts, 0);
}

}  // namespace mat

inline std::string write_mat_file(const Path& path, mat_ft version, matio_compression compression,
                                  const std::vector<matvar_t*>& variables) {
  mat_t* file = Mat_CreateVer(path.c_str(), "MATLAB, with no date", version);
  for (matvar_t* variable : variables) {
    if (Mat_VarWrite(file, variable, compression) != 0) throw std::runtime_error(variable->name);
    Mat_VarFree(variable);
  }
  Mat_Close(file);
  return path;
}

}  // namespace taskdict
