// Shapes that come as one ready vector each: the rows of a matrix.
#pragma once

#include "pipeline/config/shape_protocol.hpp"
#include "pipeline/shapes/loading.hpp"

namespace taskdict {

/// Whether `data.features` is set, or the folder has a features.npy.
bool has_vectors(const Path& folder, const ShapeProtocol& protocol);

/// The rows of the matrices in `data.features`, side by side, with the labels of `data.labels`.
std::vector<ShapeRef> list_labelled_vectors(const Path& folder, const ShapeProtocol& protocol,
                                            const Run& run);

/// The rows of a matrix, or of several between commas, or of a folder's features.npy, for a model
/// that takes vectors of `dimension` entries.
std::vector<ShapeRef> list_vectors(const std::string& source, Index dimension, const Run& run);

}  // namespace taskdict
