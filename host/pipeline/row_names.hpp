// FILE.names.json says which input each row of FILE came from. It holds a hash of FILE, and so is
// passed over once that has changed.
#pragma once

#include "core/key_table.hpp"
#include "pipeline/files.hpp"

namespace taskdict {

const Names<Metric>& metric_names();

struct RowNames {
  Words names;
  Metric distance = Metric::l1;  ///< By which the rows are meant to be compared.
};

/// Writes an encoded matrix, and beside it the names of its rows unless there are none.
void write_named_rows(const Output& output, std::string_view bytes, const RowNames& rows);
void write_named_rows(const Output& output, const Spool& file, const RowNames& rows);

/// Empty if the file has none.
RowNames read_row_names(const Path& file);

}  // namespace taskdict
