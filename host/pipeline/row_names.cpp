#include "pipeline/row_names.hpp"
#include "io/store/container.hpp"
#include "io/store/fingerprint.hpp"

namespace taskdict {
namespace {

Path names_file(Path vectors) {
  return vectors += ".names.json";
}

std::string hash_text(std::string_view bytes) {
  return fmt::format("{:016x}", Fingerprint().add(bytes).value());
}

}  // namespace

void write_named_rows(const Output& output, std::string_view bytes, const RowNames& rows) {
  write_output(output.path, bytes, output.overwrite);
  std::error_code error;
  // /dev/stdout may lead to a file, and its folder is not ours.
  if (!is_regular_file(symlink_status(Path(output.path), error)) || rows.names.empty()) return;
  const Header list = {{"hash", hash_text(bytes)},
                       {"distance", name_of(rows.distance, metric_names())},
                       {"names", rows.names}};
  write_bytes(names_file(output.path),
              list.dump(1, ' ', false, Header::error_handler_t::replace) + "\n");
}

void write_named_rows(const Output& output, const Spool& file, const RowNames& rows) {
  if (rows.names.empty()) return write_output(output.path, file, output.overwrite);
  std::string bytes;  // Only tables name their rows, and they were in memory.
  file.read([&](std::string_view piece) { bytes += piece; });
  write_named_rows(output, bytes, rows);
}

RowNames read_row_names(const Path& file) {
  if (std::error_code absent; !exists(names_file(file), absent)) return {};
  try {
    const Header list = Header::parse(read_bytes(names_file(file)));
    if (list.at("hash") != hash_text(read_bytes(file))) return {};
    RowNames rows = {list.at("names").get<Words>()};
    KeyTable keys;
    keys.bind("distance", rows.distance, metric_names());
    keys.set("distance", list.at("distance").get<std::string>());
    return rows;
  } catch (const Header::exception& error) {
    throw input_error("{}: is damaged: {}", names_file(file).string(), error.what());
  }
}

const Names<Metric>& metric_names() {
  static const Names<Metric> names = {
      {"l1", Metric::l1}, {"l2", Metric::l2}, {"chi2", Metric::chi2}, {"hamming", Metric::hamming}};
  return names;
}

}  // namespace taskdict
