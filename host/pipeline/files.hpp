// What the jobs share of reading and writing files.
#pragma once

#include "core/bytes.hpp"
#include "core/key_table.hpp"
#include "core/run.hpp"
#include "core/spool.hpp"

namespace taskdict {

struct ReadOptions {
  std::string cache = {};  ///< A folder that keeps spectra; empty for none.
  bool skip_bad = false;
  std::string skip_flag = {};  ///< What sets `skip_bad`, for errors to recommend; empty if nothing.
};

struct SkippedFile {
  std::string file;
  std::string error;
};

/// Warns of the `bad` ones among `total` inputs if they may be skipped and others remain. Otherwise
/// throws one InputError that lists them. `noun` is what the inputs are, such as "files".
void skip_or_refuse(std::span<const SkippedFile> bad, Index total, std::string_view noun,
                    const ReadOptions& options, const Run& run);

/// A file or a folder to write, and what to do with an earlier one.
struct Output {
  std::string path;
  bool overwrite = false;
  bool resume = false;
};

/// Call before the work. Throws InputError if `file` cannot be written, or if it holds something
/// and `overwrite` is false.
void check_output(const Path& file, bool overwrite);

/// Writes the file; but without `overwrite`, throws InputError if one has come since
/// `check_output`.
void write_output(const Path& file, std::string_view bytes, bool overwrite);
void write_output(const Path& file, const Spool& bytes, bool overwrite);

/// Throws InputError, even with --overwrite, if one of the `outputs` is one of the `inputs`, by any
/// name. An input may be `file:variable`; a folder stands for the shapes, features and labels in
/// it.
void check_apart(std::span<const Path> outputs, std::span<const Path> inputs);

/// Whether `path` is `folder` or lies below it, once links are followed.
bool is_within(const Path& path, const Path& folder);

/// One cell of a CSV file, quoted if it must be.
std::string csv_cell(const std::string& text);

}  // namespace taskdict
