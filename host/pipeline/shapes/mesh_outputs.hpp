// Jobs that write files for each input mesh, into a folder in the layout of the input.
#pragma once

#include "pipeline/files.hpp"
#include "pipeline/shapes/loading.hpp"

namespace taskdict {

struct WrittenFiles {
  Words files;
  std::vector<SkippedFile> skipped;
  Words unchanged = {};  ///< The transformed copies that equal their meshes.
};

/// NAME.npz for each mesh.
WrittenFiles write_descriptions(const Words& inputs, const ShapeOptions& options,
                                const ReadOptions& reading, const Output& output, const Run& run);

/// NAME-TRANSFORMATIONSTRENGTH.off for each copy, and labels.csv if the meshes have labels.
WrittenFiles write_copies(const Words& inputs, const CopyPlan& plan, Index seed,
                          const ReadOptions& reading, const Output& output, const Run& run);

}  // namespace taskdict
