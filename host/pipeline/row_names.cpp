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

void write_named_rows(const Output& output, std::string_view bytes, const Words& names) {
  write_output(output.path, bytes, output.overwrite);
  std::error_code error;
  // /dev/stdout may lead to a file, and its folder is not ours.
  if (!is_regular_file(symlink_status(Path(output.path), error)) || names.empty()) return;
  const Header list = {{"hash", hash_text(bytes)}, {"names", names}};
  write_bytes(names_file(output.path),
              list.dump(1, ' ', false, Header::error_handler_t::replace) + "\n");
}

Words read_row_names(const Path& file) {
  if (std::error_code absent; !exists(names_file(file), absent)) return {};
  try {
    const Header list = Header::parse(read_bytes(names_file(file)));
    return list.at("hash") == hash_text(read_bytes(file)) ? list.at("names").get<Words>() : Words();
  } catch (const Header::exception& error) {
    throw input_error("{}: is damaged: {}", names_file(file).string(), error.what());
  }
}

}  // namespace taskdict
