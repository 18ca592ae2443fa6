#include "io/store/checkpoint_file.hpp"

#include <cstring>

#include "io/array/npy.hpp"
#include "io/store/container.hpp"

namespace taskdict {
namespace {

constexpr ContainerFormat checkpoint_format = {"checkpoint", checkpoint_format_version};

constexpr double least_interval = 0.5;
constexpr double most_interval = 30;
constexpr double work_per_write = 30;
constexpr double bytes_a_second = 5e8;  // At best.

// In the order of Snapshot::Array.
constexpr std::array<std::string_view, 3> member_endings = {".float32.npy", ".float64.npy",
                                                            ".uint64.npy"};

template <class T>
std::string encode_array(const Matrix<T>& matrix) {
  return encode_npy(matrix);
}

// Arrays are read as real numbers, which cannot hold 64 bits. So words are stored as their bytes.
std::string encode_array(const Matrix<std::uint64_t>& words) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(words.data());
  return encode_npy(
      Matrix<std::uint8_t>(words.rows(), 8 * words.cols(), {bytes, bytes + 8 * words.size()}));
}

Snapshot::Array decode_array(std::string_view bytes, const std::string& member) {
  if (member.ends_with(member_endings[0])) return decode_npy<float>(bytes, member);
  if (member.ends_with(member_endings[1])) return decode_npy<double>(bytes, member);
  const Matrix<std::uint8_t> parts = decode_npy<float>(bytes, member).cast<std::uint8_t>();
  Matrix<std::uint64_t> words(parts.rows(), parts.cols() / 8);
  if (words.size() > 0) std::memcpy(words.data(), parts.data(), words.values().size_bytes());
  return words;
}

}  // namespace

StoredModel::Values checkpoint_settings(const Path& path) {
  StoredModel::Values settings;
  decode_container(read_container(path, checkpoint_format), path, checkpoint_format,
                   [&](const Header& header) { settings = to_values(header.at("settings")); });
  return settings;
}

CheckpointFile::CheckpointFile(Path path, CheckpointIdentity identity,
                               std::optional<double> interval)
    : path_(std::move(path)), identity_(std::move(identity)), interval_(interval) {
  if (std::error_code error; exists(path_, error)) take_up();
}

void CheckpointFile::take_up() {
  archive_ = read_container(path_, checkpoint_format);
  decode_container(archive_, path_, checkpoint_format, [&](const Header& header) {
    // Through JSON, as the file's went, which changes text that is not UTF-8.
    const Header now = Header::parse(
        to_object(identity_.settings).dump(-1, ' ', false, Header::error_handler_t::replace));
    const std::string difference =
        first_difference(to_values(header.at("settings")), to_values(now));
    if (!difference.empty()) throw input_error("cannot resume with other settings: {}", difference);
    if (header.at("data") != fmt::format("{:016x}", identity_.data))
      throw input_error("cannot resume with other data than it was trained on");
    earlier_ = {header.at("program").get<std::string>(), header.at("device").get<std::string>()};
  });
}

std::optional<Snapshot> CheckpointFile::recall(std::string_view stage) {
  const std::string prefix = fmt::format("{}/", stage);
  Snapshot snapshot;
  for (const auto& entry : archive_) {
    if (!entry.first.starts_with(prefix)) continue;
    const std::string name = entry.first.substr(prefix.size());
    snapshot.arrays[name.substr(0, name.rfind('.', name.rfind('.') - 1))] =
        with_error_context(path_, [&] { return decode_array(entry.second, entry.first); });
  }
  if (snapshot.arrays.empty()) return std::nullopt;
  return snapshot;
}

void CheckpointFile::keep(std::string_view stage, const Snapshot& snapshot) {
  const double start = age_.seconds();
  const std::string prefix = fmt::format("{}/", stage);
  std::erase_if(archive_, [&](const auto& entry) { return entry.first.starts_with(prefix); });
  for (const auto& [name, array] : snapshot.arrays) {
    archive_[fmt::format("{}{}{}", prefix, name, member_endings[array.index()])] =
        std::visit([](const auto& matrix) { return encode_array(matrix); }, array);
  }
  double size = 0;
  for (const auto& [member, bytes] : archive_) size += static_cast<double>(bytes.size());
  writing_seconds_ = std::max(writing_seconds_, size / bytes_a_second);
  if (!is_due()) return;
  write();
  has_written_snapshots_ = true;
  written_at_ = age_.seconds();
  writing_seconds_ = written_at_ - start;
}

void CheckpointFile::write() {
  const Header header = {{"program", identity_.program},
                         {"device", identity_.device},
                         {"data", fmt::format("{:016x}", identity_.data)},
                         {"settings", to_object(identity_.settings)}};
  write_container(path_, checkpoint_format, header, archive_);
}

bool CheckpointFile::is_due() {
  const double usual = std::max(std::clamp(written_at_ / 10, least_interval, most_interval),
                                work_per_write * writing_seconds_);
  return age_.seconds() - written_at_ >= interval_.value_or(usual);
}

}  // namespace taskdict
