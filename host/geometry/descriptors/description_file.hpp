// Per-vertex descriptors on disk: an .npz file with `descriptors` (a row for each vertex), `areas`
// and `eigenvalues`, and `settings.txt`. Users' own files need only the first.
#pragma once

#include "geometry/descriptors/describe.hpp"

namespace taskdict {

/// By its extension.
bool is_description_file(const Path& path);

std::string encode_description(const MeshDescription& description);

/// Without `areas`, every vertex has area 1. The eigenvalues are not read.
MeshDescription read_description(const Path& path);

/// Throws InputError, which starts with `name`, unless these can weigh so many vertices.
void check_areas(std::span<const double> areas, Index vertices, const std::string& name);

}  // namespace taskdict
