// What `index` and `query` share: from the command's inputs to entries, under either kind of model.
#pragma once

#include "cli/commands.hpp"
#include "search/index_file.hpp"

namespace taskdict {

struct EncodedInputs {
  Entries entries;
  Json skipped = Json::array();  ///< The files left out, as objects with `file` and `error`.
  std::string device;
};

/// A shape is named by its path, and a row of features as FILE#ROW or by --names. Labels come from
/// the inputs that are labelled folders.
EncodedInputs encode_inputs(const StoredModel& stored, const Arguments& arguments,
                            Console& console);

/// Errors start with `name`.
StoredModel model_in(const SearchIndex& index, const std::string& name);

}  // namespace taskdict
