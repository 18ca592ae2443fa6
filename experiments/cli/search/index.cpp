#include "cli/outputs.hpp"
#include "cli/search/encoding.hpp"
#include "core/error.hpp"
#include "io/file_lock.hpp"
#include "io/text.hpp"

namespace taskdict::commands {
namespace {

// The index that the new entries join. Throws InputError if --out cannot be used as asked.
SearchIndex open_index(const Arguments& arguments, const Archive& model) {
  std::error_code error;
  const bool exists = std::filesystem::is_regular_file(arguments.out, error) &&
                      !std::filesystem::is_empty(arguments.out, error);
  if (exists && !arguments.add && !arguments.overwrite) {
    throw input_error("{}: exists; --add extends it, and --overwrite replaces it", arguments.out);
  }
  check_output(arguments.out, /*overwrite=*/true);
  if (!arguments.add) return {model, {}};
  if (!exists) throw input_error("{}: no such index; leave out --add to start one", arguments.out);
  SearchIndex index = read_index(arguments.out);
  if (index.model != model) {
    throw input_error(
        "{}: was built with another model than {}, and their codes cannot be compared",
        arguments.out, arguments.model);
  }
  return index;
}

std::string names_note(std::string_view what, const Words& names) {
  return names.empty() ? "" : fmt::format("{} ({}): {}\n", what, names.size(), short_list(names));
}

}  // namespace

Outcome index(const Arguments& arguments, Console& console) {
  const StoredModel stored = read_model(arguments.model);
  const Archive model = read_archive(arguments.model);
  open_index(arguments, model);  // Fails before the long work, during which others may add.
  const EncodedInputs more = encode_inputs(stored, arguments, console);

  const FileLock lock(arguments.out);
  SearchIndex built = open_index(arguments, model);
  Entries& entries = built.entries;
  const Merger merger = with_error_context(
      arguments.out, [&] { return merge_entries(entries, more.entries, arguments.overwrite); });
  write_index(arguments.out, built);

  return {{{"out", arguments.out},
           {"entries", entries.size()},
           {"added", merger.added},
           {"repeated", merger.repeated},
           {"replaced", merger.replaced},
           {"bits", entries.codes.cols()},
           {"columns", entries.vectors.cols()},
           {"device", more.device},
           {"skipped", more.skipped}},
          fmt::format("{}{}{}Added {} to {}, which now holds {}\n", left_out_note(more.skipped),
                      names_note("Already there", merger.repeated),
                      names_note("Replaced", merger.replaced), merger.added, arguments.out,
                      entries.size())};
}

}  // namespace taskdict::commands
