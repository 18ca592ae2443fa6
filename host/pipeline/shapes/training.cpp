#include "pipeline/shapes/training.hpp"

#include "core/stopwatch.hpp"
#include "pipeline/model_output.hpp"
#include "pipeline/shapes/listing.hpp"

namespace taskdict {
namespace {

void warn_of_idle_keys(const ShapeOptions& options, bool has_meshes, const Run& run) {
  const auto warn_if = [&](bool is_idle, std::string_view key, std::string_view need) {
    if (is_idle) run.warn("{} has no effect without {}", key, need);
  };
  if (options.dictionary.method != ShapeMethod::supervised) {
    constexpr std::string_view need = "dictionary.method = \"supervised\"";
    warn_if(options.filters.learn, "filters.learn", need);
    warn_if(options.encoder.layers > 0, "encoder.layers", need);
  }
  warn_if(options.filters.count > 0 && !options.filters.learn, "filters.count", "filters.learn");
  warn_if(!options.describe.descriptor.joined.empty() && !has_meshes, "descriptor.join", "meshes");
}

std::vector<ShapeRef> list_training_shapes(const Path& folder, const JobConfig& config,
                                           const Run& run) {
  const ShapeProtocol& protocol = config.shape_protocol;
  const bool needs_labels =
      config.shapes.dictionary.method == ShapeMethod::supervised || config.shapes.hash_bits > 0;
  std::vector<ShapeRef> shapes = needs_labels || !protocol.labels.empty() || has_labels(folder)
                                     ? list_labelled(folder, protocol, run)
                                     : list_inputs(Words{folder}, run);
  if (config.random_splits || !has_given_split(shapes, folder)) return shapes;
  const auto held_out = std::erase_if(
      shapes, [](const ShapeRef& shape) { return part_of(shape) != SplitPart::train; });
  run.note("The split of {} holds out {} shapes; split.random = true learns from them too.",
           folder.string(), held_out);
  return shapes;
}

}  // namespace

bool method_uses(RetrievalMethod method, std::string_view key) {
  const std::string_view section = key.substr(0, key.find('.'));
  if (section == "run" || key == "dictionary.method") return false;
  if (section == "shapedna") return method == RetrievalMethod::shapedna;
  if (section == "descriptor") return method != RetrievalMethod::shapedna;
  if (key == "dictionary.softness") return method == RetrievalMethod::vq;
  if (section == "dictionary" || section == "augment" || section == "distance" ||
      section == "hash" || key == "pooling.weights")
    return learns(method);
  if (section == "loss" || section == "training" || section == "filters" || section == "encoder") {
    return method == RetrievalMethod::supervised;
  }
  if (section == "coding" || section == "pooling") {
    return learns(method) && method != RetrievalMethod::vq;
  }
  return true;
}

TrainedBagModel learn_shapes(std::span<const ShapeRef> shapes, DescriptorSets loaded,
                             const JobConfig& config, Random random, LearntDictionaries& learnt,
                             const Run& run) {
  const TrainingSet set = {{loaded.begin(), loaded.end()}, labels_of(shapes)};
  TrainedBagModel trained;
  const auto advance_to = [&](RetrievalMethod stage, ShapeMethod method) {
    ShapeOptions options = config.shapes;
    options.dictionary.method = method;
    const std::string keys =
        name_of(stage, retrieval_method_names()) + settings_text(config, [&](std::string_view key) {
          return method_uses(stage, key) && !key.starts_with("hash.");
        });
    if (!learnt.contains(keys)) {
      learnt.emplace(keys, method == ShapeMethod::supervised
                               ? supervise_shape_model(set, trained.model, random, run)
                               : train_shape_model(set, options, random, run));
    }
    trained = learnt.at(keys);
    trained.model.options = options;
  };

  const ShapeMethod method = config.shapes.dictionary.method;
  if (method == ShapeMethod::vq) {
    advance_to(RetrievalMethod::vq, method);
  } else {
    advance_to(RetrievalMethod::unsupervised, ShapeMethod::unsupervised);
    if (method == ShapeMethod::supervised) advance_to(RetrievalMethod::supervised, method);
  }
  add_hash(set, trained.model, random, run);
  trained.model.from_descriptor_files = std::ranges::none_of(shapes, &ShapeRef::is_mesh);
  return trained;
}

ShapeTraining fit_shapes(const ShapeInputs& inputs, const std::string& source, JobConfig config,
                         const Run& run) {
  inputs.check_sizes(config.shapes);
  warn_of_idle_keys(config.shapes, inputs.has_meshes(), run);
  config.shapes = inputs.settled(config.shapes);
  const std::span originals = inputs.shapes();
  const CopyPlan& augment = config.shape_protocol.augment;
  const std::vector<ShapeRef> shapes = with_copies(originals, augment);
  with_error_context(source, [&] {
    require_copyable(originals, augment, "augment");
    if (config.shapes.dictionary.method == ShapeMethod::supervised)
      require_triplets(labels_of(shapes));
  });

  // Each rank describes the shapes that it has read, and their copies.
  Stopwatch stopwatch;
  const std::vector<Index>& own = inputs.share();
  const Index first = own.empty() ? 0 : own.front();
  const DescriptorSet elsewhere = shape_elsewhere(inputs.dimension(config.shapes));
  std::vector<const DescriptorSet*> loaded(shapes.size(), &elsewhere);
  ShapeStore store({config.shapes, inputs.cache(), config.seed});
  std::ranges::copy(
      shapes_in(store.get(with_copies(originals.subspan(first, own.size()), augment), run.local())),
      loaded.begin() + std::ssize(with_copies(originals.first(first), augment)));
  run.ranks.meet();
  const double describe_seconds = stopwatch.lap();

  LearntDictionaries none;
  TrainedBagModel trained = learn_shapes(shapes, loaded, config, Random(config.seed), none, run);
  if (!inputs.has_meshes()) trained.model.file_settings = inputs.settings(config.shapes);
  return {std::move(trained), inputs.size(),    std::ssize(shapes) - inputs.size(),
          inputs.skipped(),   describe_seconds, stopwatch.lap()};
}

ShapeTraining train_shapes(const Path& folder, const JobConfig& config, const ReadOptions& reading,
                           const Output& output, const Run& run) {
  const ModelOutput file(output, run);
  const ShapeInputs inputs(list_training_shapes(folder, config, run), reading, run);
  file.check_apart_from(std::array{folder / config.shape_protocol.labels});
  file.check_apart_from(inputs.paths());
  ShapeTraining training;
  file.train(config, inputs.fingerprint(), [&](const Run& resumable) {
    training = fit_shapes(inputs, folder, config, resumable);
    return to_stored(training.trained.model);
  });
  return training;
}

}  // namespace taskdict
