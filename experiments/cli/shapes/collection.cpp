#include "cli/shapes/collection.hpp"

#include "core/error.hpp"
#include "io/store/fingerprint.hpp"

namespace taskdict {

namespace {

std::optional<Inputs> read_distractors(const Arguments& arguments, const JobConfig& config,
                                       Console& console) {
  if (config.shape_protocol.distractors.empty()) return std::nullopt;
  const Path folder = Path(arguments.data) / config.shape_protocol.distractors;
  if (std::error_code error; !std::filesystem::is_directory(folder, error)) {
    throw input_error("data.distractors: {} is not a folder", folder.string());
  }
  return Inputs(list_inputs(Words{folder}, console), arguments, console);
}

/// An error lists the bad distractors too, so that all can be mended at once.
Inputs read_labelled(const Arguments& arguments, const JobConfig& config, Console& console) {
  std::vector<ShapeEntry> entries = list_labelled(arguments.data, config, console);
  try {
    return {std::move(entries), arguments, console};
  } catch (const InputError& labelled) {
    try {
      read_distractors(arguments, config, console);
    } catch (const InputError& distractors) {
      throw input_error("{}\n{}", labelled.what(), distractors.what());
    }
    throw;
  }
}

}  // namespace

ShapeCollection::ShapeCollection(const Arguments& arguments, const JobConfig& config,
                                 Console& console)
    : labelled_(read_labelled(arguments, config, console)),
      distractors_(read_distractors(arguments, config, console)),
      files_{labelled_.entries(), {}} {
  labelled_.check_sizes(config.shapes, console);
  if (distractors_) files_.distractors = distractors_->entries();
}

ShapeOptions ShapeCollection::settled_options(const JobConfig& config) const {
  ShapeOptions options = config.shapes;
  labelled_.settle(options);
  if (!distractors_) return options;
  if (distractors_->has_meshes() && !has_meshes()) {
    throw input_error(
        "data.distractors holds meshes, but the labelled shapes are descriptor files");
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
  Fingerprint print;
  return print.add(labelled_.fingerprint())
      .add(distractors_ ? distractors_->fingerprint() : Fingerprint().value())
      .value();
}

}  // namespace taskdict
