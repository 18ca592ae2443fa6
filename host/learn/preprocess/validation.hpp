#pragma once

#include "learn/preprocess/preprocessor.hpp"

namespace taskdict {

/// Throws InputError if there is too little to fit, or an option is out of range.
void check_preprocessing(Index samples, Index columns, const TargetSet& targets,
                         const PreprocessOptions& options);

inline bool needs_projection(const PreprocessOptions& options, Index columns) {
  return options.whiten || (options.components > 0 && options.components < columns);
}

inline bool has_principal(const EmbeddingOptions& options) {
  return options.principal > 0 && options.principal_share > 0;
}

}  // namespace taskdict
