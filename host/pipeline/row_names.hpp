// FILE.names.json says which input each row of FILE came from. It holds a hash of FILE, and so is
// passed over once that has changed.
#pragma once

#include "core/key_table.hpp"
#include "pipeline/files.hpp"

namespace taskdict {

/// Writes an encoded matrix, and beside it the `names` of its rows unless there are none.
void write_named_rows(const Output& output, std::string_view bytes, const Words& names);

/// Empty if the file has none.
Words read_row_names(const Path& file);

}  // namespace taskdict
