// Building and extending an index, under either kind of model.
#pragma once

#include "pipeline/search/entries.hpp"

namespace taskdict {

struct IndexUpdate {
  Entries entries;  ///< All that the index now holds.
  Merger merger;
  std::vector<SkippedFile> skipped;
};

/// Writes an index of the inputs under the model file, or with `extends` adds them to the one that
/// is there. `overwrite` then lets them replace entries of the same name. With no model file, it
/// takes the index's own model, or learns one from the shapes, without labels.
IndexUpdate build_index(const std::string& model_file, const SearchInputs& inputs,
                        const Output& output, bool extends, const Run& run);

/// The same in memory. `replaces` lets the inputs replace entries of the same name.
Merger extend_index(IndexContents& index, const SearchInputs& inputs, bool replaces,
                    const Run& run);

/// The members of a model that is learnt from these shapes, without labels.
Archive learn_index_model(const SearchInputs& inputs, const Run& run);

}  // namespace taskdict
