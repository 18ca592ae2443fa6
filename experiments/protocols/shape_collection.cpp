#include "protocols/shape_collection.hpp"

#include "core/disjoint_sets.hpp"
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

/// Makes one family of the shapes with equal contents, and of all the transformed copies of those.
/// Returns the number of exact copies.
Index join_exact_copies(std::span<ShapeRef* const> shapes,
                        std::span<const std::uint64_t> contents) {
  DisjointSets families(shapes.size());
  std::map<std::uint64_t, int> by_contents;
  std::map<std::string, int> by_origin;
  for (int i = 0; i < std::ssize(shapes); ++i) {
    families.join(i, by_contents.try_emplace(contents[i], i).first->second);
    if (!shapes[i]->label.empty())
      families.join(i, by_origin.try_emplace(shapes[i]->origin(), i).first->second);
  }
  for (int i = 0; i < std::ssize(shapes); ++i) {
    const ShapeRef& first = *shapes[families.root(i)];
    if (first.origin() != shapes[i]->origin()) shapes[i]->family = first.origin();
  }
  return std::ssize(shapes) - std::ssize(by_contents);
}

}  // namespace

ShapeCollection::ShapeCollection(const Path& folder, const JobConfig& config,
                                 const ReadOptions& reading, const Run& run)
    : labelled_(read_labelled(folder, config.shape_protocol, reading, run)),
      distractors_(read_distractors(folder, config.shape_protocol, reading, run)),
      files_{labelled_.shapes(), distractors_.shapes()} {
  labelled_.review(loader(config, {}));
  std::vector<ShapeRef*> all;
  all.reserve(files_.labelled.size() + files_.distractors.size());
  for (ShapeRef& shape : files_.labelled) all.push_back(&shape);
  for (ShapeRef& shape : files_.distractors) {
    shape = {{shape.path, Path(config.shape_protocol.distractors) / shape.name, ""}};
    all.push_back(&shape);
  }
  std::vector<std::uint64_t> contents = labelled_.contents();
  std::ranges::copy(distractors_.contents(), std::back_inserter(contents));
  files_.copies = join_exact_copies(all, contents);
  for (const Index i : labelled_.share()) held_.emplace(all[i]->path, all[i]->name);
  for (const Index i : distractors_.share())
    held_.emplace(files_.distractors[i].path, files_.distractors[i].name);
}

JobConfig ShapeCollection::settled(JobConfig config) const {
  config.shapes = labelled_.settled(config.shapes);
  if (distractors_.has_meshes() && !labelled_.has_meshes()) {
    throw input_error(
        "data.distractors holds meshes, but the labelled shapes are descriptor files");
  }
  distractors_.require_dimension(labelled_.dimension(config.shapes), "the labelled shapes");
  distractors_.require_settings(labelled_.settings(config.shapes), "the labelled shapes");
  return config;
}

std::vector<RetrievalMethod> ShapeCollection::methods(const JobConfig& config) const {
  std::vector<RetrievalMethod> methods = config.shape_protocol.methods;
  const bool codes = labelled_.vector_blocks().empty() && config.shapes.pooling != Pooling::moments;
  const auto are_meshes = [](const std::vector<ShapeRef>& shapes) {
    return std::ranges::all_of(shapes, &ShapeRef::is_mesh);
  };
  std::erase_if(methods, [&](RetrievalMethod method) {
    if (method == RetrievalMethod::d2)
      return !are_meshes(files_.labelled) || !are_meshes(files_.distractors);
    return !codes &&
           (method == RetrievalMethod::vq || method == RetrievalMethod::unsupervised_metric);
  });
  if (methods.empty())
    throw input_error(
        "run.methods: d2 needs meshes or clouds, and vq and unsupervised-metric need descriptors "
        "to code");
  return methods;
}

ShapeLoader ShapeCollection::loader(const JobConfig& config, const Path& cache) const {
  const auto runs = [all = methods(config)](RetrievalMethod method) {
    return std::ranges::count(all, method) > 0;
  };
  ShapeOptions options = settled(config).shapes;
  options.dictionary.method =
      runs(RetrievalMethod::supervised) ? ShapeMethod::supervised : ShapeMethod::unsupervised;
  ShapeLoader loader = {options, cache, config.seed};
  loader.parts.eigenvalues = runs(RetrievalMethod::shapedna);
  loader.parts.distances = runs(RetrievalMethod::d2);
  return loader;
}

Words ShapeCollection::file_settings() const {
  return labelled_.has_meshes() ? Words() : labelled_.settings({});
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
