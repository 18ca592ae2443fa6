// Which shapes a folder or a list of paths stands for.
#pragma once

#include "pipeline/shapes/loading.hpp"

namespace taskdict {

/// The labelled shapes of a data folder, without any that lie in its folder of distractors.
std::vector<ShapeRef> list_labelled(const Path& folder, const ShapeProtocol& protocol,
                                    const Run& run, MissingFiles missing = MissingFiles::listed);

/// Whether some shapes are set aside by their folders or their label file, and others train. Throws
/// InputError, which starts with `source`, if the part of some is left open.
bool has_given_split(std::span<const ShapeRef> shapes, const std::string& source);

/// Their part; in a given split with no training folder, `train` for those outside the others.
constexpr SplitPart part_of(const ShapeEntry& shape) {
  return shape.part == SplitPart::none ? SplitPart::train : shape.part;
}

/// Applies `with_label_case` to their labels.
void settle_labels(std::span<ShapeRef> shapes, LabelCase rule, const std::string& source);

/// Whether it has a label file, or a folder for some class.
bool has_labels(const Path& folder);

/// Each file as given, and each folder's shapes: in the order of its label file, or else by name
/// and with their top folder as their label. Files that spell one TOSCA shape count once.
std::vector<ShapeRef> list_inputs(std::span<const std::string> inputs, const Run& run);

/// Names each file by its path below the folder that holds them all, as a data folder's are named.
void name_within_common_folder(std::span<ShapeRef> shapes);

}  // namespace taskdict
