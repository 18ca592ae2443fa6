#include "protocols/shape_collection.hpp"

#include "io/store/fingerprint.hpp"
#include "pipeline/shapes/listing.hpp"

namespace taskdict {
namespace {

ShapeInputs read_distractors(const Path& data, const ShapeProtocol& protocol,
                             const ReadOptions& reading, const Run& run) {
  if (protocol.distractors.empty()) return {{}, reading, run};
  const Path folder = data / protocol.distractors;
  if (std::error_code error; !is_directory(folder, error))
    throw input_error("data.distractors: {} is not a folder", folder.string());
  return {list_inputs(Words{folder}, run), reading, run};
}

/// An error lists the bad distractors too, so that all can be mended at once.
ShapeInputs read_labelled(const Path& data, const ShapeProtocol& protocol,
                          const ReadOptions& reading, const Run& run) {
  std::vector<ShapeRef> shapes = list_labelled(data, protocol, run);
  try {
    return {std::move(shapes), reading, run};
  } catch (const InputError& labelled) {
    try {
      read_distractors(data, protocol, reading, run);
    } catch (const InputError& distractors) {
      throw input_error("{}\n{}", labelled.what(), distractors.what());
    }
    throw;
  }
}

}  // namespace

ShapeCollection::ShapeCollection(const Path& folder, const JobConfig& config,
                                 const ReadOptions& reading, const Run& run)
    : labelled_(read_labelled(folder, config.shape_protocol, reading, run)),
      distractors_(read_distractors(folder, config.shape_protocol, reading, run)),
      files_{labelled_.shapes(), distractors_.shapes()} {
  labelled_.check_sizes(config.shapes);
}

JobConfig ShapeCollection::settled(JobConfig config) const {
  config.shapes = labelled_.settled(config.shapes);
  if (distractors_.has_meshes() && !labelled_.has_meshes()) {
    throw input_error(
        "data.distractors holds meshes, but the labelled shapes are descriptor files");
  }
  distractors_.require_dimension(labelled_.dimension(config.shapes), "the labelled shapes");
  return config;
}

std::vector<SkippedFile> ShapeCollection::skipped() const {
  std::vector<SkippedFile> all = labelled_.skipped();
  std::ranges::copy(distractors_.skipped(), std::back_inserter(all));
  return all;
}

std::uint64_t ShapeCollection::fingerprint() const {
  return Fingerprint().add(labelled_.fingerprint()).add(distractors_.fingerprint()).value();
}

}  // namespace taskdict
