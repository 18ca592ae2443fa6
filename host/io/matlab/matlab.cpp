// Damaged files crash matio and HDF5, hang them, and make them take all memory. So they run in a
// child process, which answers with a .npy array of numbers, or with names that each end in a zero.
#include "io/matlab/matlab.hpp"

#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "core/error.hpp"
#include "io/array/npy.hpp"
#include "io/compression.hpp"
#include "io/matlab/isolation.hpp"
#include "io/matlab/matlab_file.hpp"
#include "io/scanner.hpp"

namespace taskdict {
namespace {

constexpr std::size_t mat_header_size = 128;
constexpr int compressed_type = 15;
/// Passes the contents of a zlib stream to `take` piece by piece. False if it is not sound.
bool inflate_pieces(std::string_view packed, const std::function<void(std::string_view)>& take) {
  z_stream stream{};
  if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> release(&stream, inflateEnd);
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = packed.size();
  std::array<char, 1 << 16> piece{};
  int status = Z_OK;
  while (status == Z_OK) {
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    status = inflate(&stream, Z_NO_FLUSH);
    take({piece.data(), piece.size() - stream.avail_out});
  }
  return status == Z_STREAM_END;
}

/// Refuses a version 5 file that is cut short or fails a checksum, which matio would read without
/// complaint. Its header of 128 bytes ends in the version and the byte order. Then come the
/// variables, each a 32-bit type and size and that many bytes.
MatBounds check_mat_file(std::string_view bytes, const Path& path) {
  using namespace std::string_view_literals;
  const UnpackingLimit limit(path, bytes.size());
  const auto file_bytes = static_cast<double>(bytes.size());
  const std::string_view header = bytes.substr(0, mat_header_size);
  const bool big_endian = header.ends_with("\1\0MI"sv);
  if (!big_endian && !header.ends_with("\0\1IM"sv)) {
    return {file_bytes, limit.credible(limit.bytes())};
  }
  const ScalarType word{ScalarType::unsigned_integer, 4,
                        big_endian ? std::endian::big : std::endian::little};
  BinaryScanner data(bytes, path, mat_header_size);
  double unpacked = 0;
  const auto count = [&](std::string_view piece) {
    limit.require(unpacked += static_cast<double>(piece.size()));
  };
  while (std::ssize(data.remaining()) >= 2 * word.size) {
    const bool compressed = data.number(word) == compressed_type;
    const auto size = static_cast<Index>(data.number(word));
    if (size > std::ssize(data.remaining())) fail_as_damaged_mat_file(path);
    const std::string_view variable = data.take(size);
    if (!compressed) {
      count(variable);
    } else if (!inflate_pieces(variable, count)) {
      fail_as_damaged_mat_file(path);
    }
  }
  return {file_bytes, unpacked};
}

/// matio reads only files, so a gzipped one is unpacked into a temporary copy.
class UnpackedCopy {
 public:
  explicit UnpackedCopy(std::string_view bytes)
      : path_(std::filesystem::temp_directory_path() / "taskdict-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), path_ + ": cannot create");
    }
    try {
      write_bytes(file(), bytes);
    } catch (...) {
      rmdir(path_.c_str());
      throw;
    }
  }
  UnpackedCopy(const UnpackedCopy&) = delete;
  UnpackedCopy& operator=(const UnpackedCopy&) = delete;
  ~UnpackedCopy() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  Path file() const { return Path(path_) / "unpacked.mat"; }

 private:
  std::string path_;
};

class IsolatedMatlabFile {
 public:
  explicit IsolatedMatlabFile(Path path) : path_(std::move(path)) {
    const std::string bytes = read_unpacked(path_);
    bounds_ = check_mat_file(bytes, path_);
    if (std::error_code a_pipe; file_size(path_, a_pipe) != bytes.size()) copy_.emplace(bytes);
  }

  std::string ask(const std::function<std::string(MatlabFile&)>& question) const {
    std::optional<std::string> answer = isolated(bounds_.seconds(), [&] {
      MatlabFile file(copy_ ? copy_->file() : path_, path_, bounds_);
      return question(file);
    });
    if (answer) return std::move(*answer);
    throw input_error("{}: the MAT file is damaged, or too large for this machine's memory",
                      path_.string());
  }

 private:
  Path path_;
  MatBounds bounds_;
  std::optional<UnpackedCopy> copy_;
};

std::string as_answer(const std::vector<std::string>& names) {
  std::string answer;
  for (const std::string& name : names) answer.append(name).push_back('\0');
  return answer;
}

std::vector<std::string> names_in_answer(const std::string& answer) {
  std::vector<std::string> names;
  for (std::size_t start = 0; start < answer.size(); start += names.back().size() + 1) {
    names.emplace_back(answer.c_str() + start);
  }
  return names;
}

}  // namespace

void fail_as_damaged_mat_file(const Path& path) {
  throw input_error("{}: the MAT file is cut short or damaged", path.string());
}

template <class T>
Array<T> read_matlab(const MatrixSource& source, Wanted wanted) {
  const std::string answer = IsolatedMatlabFile(source.path).ask([&](MatlabFile& file) {
    const std::string name = source.choose(file.variables(), wanted);
    return file.is_matrix(name) ? encode_npy(file.matrix<T>(name)) : as_answer(file.names(name));
  });
  if (is_npy(answer)) return {decode_npy<T>(answer, source.path)};
  return {{}, names_in_answer(answer)};
}

std::vector<Matrix<double>> read_matlab_matrices(
    const Path& path,
    const std::function<std::vector<std::string>(const std::vector<std::string>&)>& choose) {
  const IsolatedMatlabFile matlab(path);
  const std::string listed = matlab.ask([](MatlabFile& file) {
    std::vector<std::string> names;
    for (const StoredVariable& variable : file.variables()) {
      if (variable.kind == StoredVariable::numbers) names.push_back(variable.name);
    }
    return as_answer(names);
  });
  std::vector<Matrix<double>> matrices;
  for (const std::string& name : choose(names_in_answer(listed))) {
    matrices.push_back(decode_npy<double>(
        matlab.ask([&](MatlabFile& file) { return encode_npy(file.matrix<double>(name)); }), path));
  }
  return matrices;
}

template Array<float> read_matlab(const MatrixSource&, Wanted);
template Array<double> read_matlab(const MatrixSource&, Wanted);

}  // namespace taskdict
