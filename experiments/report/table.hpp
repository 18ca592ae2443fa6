#pragma once

#include "report/document.hpp"

namespace taskdict::report {

/// The `table` element, without the title and the note.
std::string table_html(const Table& table);

/// Means keep their digits. Spreads get columns of their own, and so does the mark of quoted rows.
std::string table_csv(const Table& table);

}  // namespace taskdict::report
