#include "cli/shapes/collection.hpp"

#include <fmt/format.h>

#include "core/error.hpp"

namespace taskdict {

ShapeCollection::ShapeCollection(const Arguments& arguments, const Config& config, Console& console)
    : labelled_(list_labelled(arguments.data, config, console), arguments, console),
      files_{labelled_.entries(), {}} {
  if (config.shape_protocol.distractors.empty()) return;
  const Path folder = Path(arguments.data) / config.shape_protocol.distractors;
  if (std::error_code error; !std::filesystem::is_directory(folder, error)) {
    throw InputError("data.distractors: {} is not a folder", folder.string());
  }
  distractors_.emplace(list_inputs(Words{folder}, console), arguments, console);
  files_.distractors = distractors_->entries();
}

ShapeOptions ShapeCollection::settled_options(const Config& config) const {
  ShapeOptions options = config.shapes;
  labelled_.settle(options);
  if (!distractors_) return options;
  if (distractors_->has_meshes() && !has_meshes()) {
    throw InputError("data.distractors holds meshes, but the labelled shapes are descriptor files");
  }
  distractors_->require_dimension(labelled_.dimension(options), "the labelled shapes");
  return options;
}

Json ShapeCollection::skipped() const {
  Json all = labelled_.skipped();
  if (distractors_) {
    for (const Json& file : distractors_->skipped()) all.push_back(file);
  }
  return all;
}

std::uint64_t ShapeCollection::fingerprint() const {
  const std::hash<std::string> hash;
  std::string listing;
  for (const auto* list : {&files_.labelled, &files_.distractors}) {
    for (const auto& [path, name, label, copy] : *list) {
      listing += fmt::format("{}\t{}\t{}\t{}\t{}\t{}\n", name, label, copy.source,
                             copy.transformation, copy.strength, hash(read_bytes(path)));
    }
  }
  return hash(listing);
}

}  // namespace taskdict
