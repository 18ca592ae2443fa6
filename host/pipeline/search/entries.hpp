// From shapes or rows of features to the entries of an index, or to its queries.
#pragma once

#include "io/array/open_matrix.hpp"
#include "io/store/stored_model.hpp"
#include "pipeline/files.hpp"
#include "pipeline/shapes/loading.hpp"
#include "search/index_file.hpp"

namespace taskdict {

/// A shape is named by its path, and a row of features as FILE#ROW. Labels come from the paths that
/// are labelled folders.
struct SearchInputs {
  Words paths;
  std::string names_file;  ///< With a line for each row of features, or empty.
  ReadOptions reading;
  bool keeps_vectors = false;  ///< Of feature rows, beside their codes. Shapes always keep theirs.

  // From the library. Either of the first two takes the place of `paths`, and the others replace
  // what the inputs bring.
  std::span<const ShapeRef> shapes = {};
  OpenMatrix* rows = nullptr;
  std::span<const std::string> names = {};
  std::span<const std::string> labels = {};

  bool has_own_names() const { return !names_file.empty() || !names.empty(); }
};

struct EncodedInputs {
  Entries entries;
  std::vector<SkippedFile> skipped;
};

/// Messages call the model `name`.
EncodedInputs encode_inputs(const StoredModel& stored, const std::string& name,
                            const SearchInputs& inputs, const Run& run);

/// The model of the index called `name`, from its members.
StoredModel model_in(const Archive& members, const std::string& name);

}  // namespace taskdict
