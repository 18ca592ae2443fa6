// From shapes to their descriptors, bags and bits.
#pragma once

#include "pipeline/shapes/inputs.hpp"

namespace taskdict {

/// Throws InputError unless all are meshes.
void require_meshes(std::span<const ShapeRef> shapes);

/// Objects to the meshes that can have no descriptors of the options' kind.
ShapeInputs::Objection describable(const ShapeOptions& options);

/// Objects to the shapes that lack most of what the model weighs.
ShapeInputs::Objection encodable(const BagModel& model);

/// The shapes that these paths stand for; or the rows of these matrices, if the model takes
/// vectors.
ShapeInputs inputs_for(const BagModel& model, const Words& paths, const ReadOptions& reading,
                       const Run& run);

/// Hands `take` the place and the description of each mesh of this rank's share, from any thread.
void describe_shapes(const ShapeInputs& inputs, ShapeOptions options,
                     const std::function<void(Index, MeshDescription)>& take, const Run& run);

struct EncodedShapes {
  Matrix<float> bags;  ///< A row for each shape.
  Bits codes;          ///< Without columns if the model has no hash.
};

/// Messages call the model `name`. All ranks get all the rows.
EncodedShapes encode_shapes(const BagModel& model, const std::string& name,
                            const ShapeInputs& inputs, const Run& run);

/// Throws InputError unless the model gives bits.
void require_hash(const BagModel& model, const std::string& name);

}  // namespace taskdict
