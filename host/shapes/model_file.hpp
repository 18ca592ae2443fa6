// A model on disk: a zip archive of `model.json` and `dictionary.npy`, which numpy.load opens.
#pragma once

#include "core/bytes.hpp"
#include "shapes/model.hpp"

namespace taskdict {

/// Raise it with any change of layout or meaning, and keep reading the earlier ones. A key that a
/// file lacks takes its default, so a changed default is such a change.
inline constexpr int model_format_version = 1;

/// By its contents, whatever its name.
bool is_model_file(const Path& path);

/// Equal models give equal files.
void write_model(const Path& path, const ShapeModel& model);
ShapeModel read_model(const Path& path);

}  // namespace taskdict
