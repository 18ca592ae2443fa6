#include "io/store/container.hpp"

#include <fstream>

namespace taskdict {
namespace {

std::string header_member(const ContainerFormat& format) {
  return fmt::format("{}.json", format.kind);
}

std::string format_name(const ContainerFormat& format) {
  return fmt::format("taskdict {}", format.kind);
}

bool is_zip_file(const Path& path) {
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) return false;
  std::string magic(4, '\0');
  std::ifstream(path, std::ios::binary).read(magic.data(), std::ssize(magic));
  return magic == "PK\x03\x04";
}

Header checked_header(const Archive& archive, const ContainerFormat& format) {
  const std::string member = header_member(format);
  if (!archive.contains(member))
    throw input_error("not a {}: it has no {}", format_name(format), member);
  Header header = Header::parse(archive.at(member));
  if (header.at("format") != format_name(format))
    throw input_error("not a {}: its format is {}", format_name(format),
                      header.at("format").dump());
  const Header& version = header.at("version");
  if (!version.is_number_integer() || version < 1 || version > format.version) {
    throw input_error(
        "its format has version {}, and this taskdict reads up to {}: use a newer one",
        version.dump(), format.version);
  }
  return header;
}

}  // namespace

bool is_container(const Path& path, const ContainerFormat& format) {
  return is_zip_file(path) && read_archive(path).contains(header_member(format));
}

void add_header(const ContainerFormat& format, const Header& header, Archive& archive) {
  Header whole = {{"format", format_name(format)}, {"version", format.version}};
  whole.update(header);
  archive[header_member(format)] =
      whole.dump(2, ' ', false, Header::error_handler_t::replace) + "\n";
}

std::string encode_container(const ContainerFormat& format, const Header& header,
                             Archive& archive) {
  add_header(format, header, archive);
  return encode_archive(archive);
}

void write_container(const Path& path, const ContainerFormat& format, const Header& header,
                     Archive& archive) {
  write_bytes(path, encode_container(format, header, archive));
}

Archive read_container(const Path& path, const ContainerFormat& format) {
  std::error_code error;
  const bool is_file = std::filesystem::is_regular_file(path, error);  // A pipe is read only once.
  if (is_file && !is_zip_file(path))
    throw input_error("{}: not a {}, or damaged at its start", path.string(), format_name(format));
  Archive archive = read_archive(path);
  decode_container(archive, path, format, [&](const Header& /*header*/) {
    // Checksums cover the members, and the members determine every other byte.
    if (is_file && read_bytes(path) != encode_archive(archive))
      throw input_error("it is damaged, or was altered after taskdict wrote it");
  });
  return archive;
}

void decode_container(const Archive& archive, const std::string& name,
                      const ContainerFormat& format,
                      const std::function<void(const Header&)>& decode) {
  try {
    with_error_context(name, [&] { decode(checked_header(archive, format)); });
  } catch (const Header::exception& error) {
    throw input_error("{}: its {} is damaged: {}", name, header_member(format), error.what());
  }
}

Value to_value(const Header& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_integer()) return json.get<Index>();
  if (json.is_number()) return json.get<double>();
  if (!json.is_array()) return json.get<std::string>();
  if (!json.empty() && json.front().is_number()) return json.get<Counts>();
  return json.get<Words>();
}

StoredModel::Values to_values(const Header& object) {
  StoredModel::Values values;
  for (const auto& item : object.items()) values.emplace_back(item.key(), to_value(item.value()));
  return values;
}

Header to_object(const StoredModel::Values& values) {
  Header object = Header::object();
  for (const auto& entry : values) {
    std::visit([&](const auto& value) { object[entry.first] = value; }, entry.second);
  }
  return object;
}

}  // namespace taskdict
