// From shapes to their descriptors, bags and bits.
#pragma once

#include "pipeline/shapes/inputs.hpp"

namespace taskdict {

/// Throws InputError unless all are meshes.
void require_meshes(std::span<const ShapeRef> shapes);

/// Hands `take` the place and the description of each mesh of this rank's share, from any thread.
void describe_shapes(const ShapeInputs& inputs, const ShapeOptions& options,
                     const std::function<void(Index, MeshDescription)>& take, const Run& run);

struct EncodedShapes {
  Matrix<float> bags;  ///< Shapes × atoms.
  Bits codes;          ///< Without columns if the model has no hash.
};

/// Messages call the model `name`. All ranks get all the rows.
EncodedShapes encode_shapes(const BagModel& model, const std::string& name,
                            const ShapeInputs& inputs, const Run& run);

/// Throws InputError unless the model gives bits.
void require_hash(const BagModel& model, const std::string& name);

}  // namespace taskdict
