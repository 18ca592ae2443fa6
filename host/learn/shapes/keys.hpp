#pragma once

#include "core/key_table.hpp"
#include "learn/dictionary/model.hpp"
#include "learn/shapes/options.hpp"

namespace taskdict {

const Names<ShapeMethod>& shape_method_names();

/// Every key of the shape method.
void bind_keys(KeyTable& settings, ShapeOptions& options);

/// The rules that tie several keys together. Throws InputError.
void check_together(const ShapeOptions& options);

/// KEY = VALUE for each of the settled options that a mesh's descriptors depend on.
Words descriptor_settings(ShapeOptions options);

}  // namespace taskdict
