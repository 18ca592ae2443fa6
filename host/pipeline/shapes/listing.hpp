// Which shapes a folder or a list of paths stands for.
#pragma once

#include "pipeline/shapes/loading.hpp"

namespace taskdict {

/// The labelled shapes of a data folder, without any that lie in its folder of distractors.
std::vector<ShapeRef> list_labelled(const Path& folder, const ShapeProtocol& protocol,
                                    const Run& run, MissingFiles missing = MissingFiles::listed);

/// Each file as given, and each folder's shapes: in the order of its label file, or else by name
/// and with their top folder as their label. Files that spell one TOSCA shape count once.
std::vector<ShapeRef> list_inputs(std::span<const std::string> inputs, const Run& run);

/// Names each file by its path below the folder that holds them all, as a data folder's are named.
void name_within_common_folder(std::span<ShapeRef> shapes);

}  // namespace taskdict
