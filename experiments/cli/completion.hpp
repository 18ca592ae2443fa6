// Shell completion, for `complete -o default -C taskdict taskdict`.
#pragma once

#include <CLI/CLI.hpp>
#include "core/key_table.hpp"

namespace taskdict {

/// What may stand in place of the last word of a command line, which is cut at the cursor. With
/// none, the shell offers files.
Words completions(const CLI::App& program, const std::string& line);

}  // namespace taskdict
