#pragma once

#include "settings/settings.hpp"
#include "shapes/options.hpp"

namespace taskdict {

const Names<ShapeMethod>& shape_method_names();

/// The keys under `coding`.
void bind_keys(Settings& settings, CodingOptions& options);
/// Every key of the shape method.
void bind_keys(Settings& settings, ShapeOptions& options);

/// The rules that tie several keys together. Throws InputError.
void check_together(const ShapeOptions& options);

}  // namespace taskdict
