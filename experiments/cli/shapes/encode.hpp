#pragma once

#include "cli/commands.hpp"
#include "core/bits.hpp"
#include "io/dataset/shape_folder.hpp"
#include "learn/shapes/model.hpp"

namespace taskdict {

struct EncodedShapes {
  std::vector<ShapeEntry> entries;
  Matrix<float> bags;
  Bits codes;    ///< Without columns if the model has no hash.
  Json skipped;  ///< The files left out, as objects with `file` and `error`.
};

/// The shapes of the command's inputs, in order.
EncodedShapes encode_shape_files(Backend& backend, const BagModel& model,
                                 const Arguments& arguments, Console& console);

}  // namespace taskdict
