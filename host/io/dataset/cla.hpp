#pragma once

#include <vector>

#include "core/bytes.hpp"
#include "io/dataset/label_table.hpp"

namespace taskdict {

/// By its name.
bool is_cla_file(const Path& path);

/// The models of a Princeton classification file, as listed, each with the class that lists it.
std::vector<LabelledName> read_cla(const Path& path);

}  // namespace taskdict
