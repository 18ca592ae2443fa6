// What the files of models and checkpoints share: a zip archive whose member KIND.json gives the
// format and its version.
#pragma once

#include <nlohmann/json.hpp>

#include "io/archive.hpp"
#include "io/store/stored_model.hpp"

namespace taskdict {

using Header = nlohmann::ordered_json;

struct ContainerFormat {
  std::string_view kind;  ///< Such as "model".
  int version;            ///< The one that is written. All from 1 up to it are read.
};

bool is_container(const Path& path, const ContainerFormat& format);

/// Adds the header to `archive`, after the entries `format` and `version`.
void add_header(const ContainerFormat& format, const Header& header, Archive& archive);
/// Both add it first.
std::string encode_container(const ContainerFormat& format, const Header& header, Archive& archive);
void write_container(const Path& path, const ContainerFormat& format, const Header& header,
                     Archive& archive);

/// The members, once their header has passed `decode_container`. Also throws InputError if the file
/// differs in any byte from what was written.
Archive read_container(const Path& path, const ContainerFormat& format);

/// Throws InputError, which starts with `name`, for members of another kind or a newer version, and
/// for whatever `decode` finds wrong with them.
void decode_container(const Archive& archive, const std::string& name,
                      const ContainerFormat& format,
                      const std::function<void(const Header&)>& decode);

Value to_value(const Header& json);
StoredModel::Values to_values(const Header& object);
Header to_object(const StoredModel::Values& values);

}  // namespace taskdict
