// A trial's scores and curves, to and from the JSON of its file.
#pragma once

#include "runner/findings.hpp"

namespace taskdict {

/// Raise it with any change of layout or meaning, and keep reading the earlier ones.
inline constexpr int record_format_version = 1;

Json record_to_json(const Record& record);
/// Throws Json::exception if it is damaged.
Record record_from_json(const Json& json);

}  // namespace taskdict
