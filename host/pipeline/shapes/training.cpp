#include "pipeline/shapes/training.hpp"

#include "core/classes.hpp"
#include "core/stopwatch.hpp"
#include "geometry/points/points.hpp"
#include "learn/shapes/blend.hpp"
#include "pipeline/config/toml.hpp"
#include "pipeline/model_output.hpp"
#include "pipeline/shapes/listing.hpp"
#include "pipeline/shapes/vectors.hpp"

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
  std::vector<ShapeRef> shapes = needs_labels || !protocol.labels.empty() ||
                                         has_vectors(folder, protocol) || has_labels(folder)
                                     ? list_labelled(folder, protocol, run)
                                     : list_inputs(Words{folder}, run);
  if (config.random_splits || !has_given_split(shapes, folder)) return shapes;
  const auto held_out = std::erase_if(
      shapes, [](const ShapeRef& shape) { return part_of(shape) != SplitPart::train; });
  run.note("The split of {} holds out {} shapes; split.random = true learns from them too.",
           folder.string(), held_out);
  return shapes;
}

/// The shapes that have descriptors to code, as the dictionary sees them.
struct CodedShapes {
  CodedShapes(DescribedShapes loaded, std::span<const int> labels, bool whitens,
              Communicator& ranks) {
    std::vector<double> rows;
    for (const DescribedShape* one : loaded)
      rows.push_back(static_cast<double>(one->shape.descriptors.rows()));
    ranks.sum(rows);
    std::map<int, int> numbers;
    for (Index i = 0; i < std::ssize(loaded); ++i) {
      if (rows[i] == 0) continue;
      places.push_back(i);
      set.shapes.push_back(&loaded[i]->shape);
      set.labels.push_back(numbers.try_emplace(labels[i], numbers.size()).first->second);
    }
    if (places.empty()) throw input_error("no training shape has descriptors of this kind");
    are_vectors = std::ranges::max(rows) == 1;
    if (!whitens || are_vectors) return;
    constexpr Index components = 48;
    whitening = fit_whitening(set.shapes, point_descriptor_dimension, components, ranks);
    whitened.resize(places.size());
    parallel_for(std::ssize(places), [&](Index i) {
      whitened[i] = {whitening(set.shapes[i]->descriptors), set.shapes[i]->weights};
    });
    set.shapes = pointers_to(whitened);
  }

  TrainingSet set;
  std::vector<Index> places;
  bool are_vectors = false;
  Whitening whitening;
  std::vector<DescriptorSet> whitened;
};

RetrievalMethod retrieval_method_of(ShapeMethod method) {
  if (method == ShapeMethod::vq) return RetrievalMethod::vq;
  return method == ShapeMethod::supervised ? RetrievalMethod::supervised
                                           : RetrievalMethod::unsupervised;
}

}  // namespace

bool method_uses(RetrievalMethod method, std::string_view key) {
  const std::string_view section = key.substr(0, key.find('.'));
  if (section == "run" || key == "dictionary.method") return false;
  if (section == "shapedna") return method == RetrievalMethod::shapedna;
  if (section == "mesh") return method != RetrievalMethod::d2;
  if (section == "descriptor")
    return method != RetrievalMethod::shapedna && method != RetrievalMethod::d2;
  if (key == "dictionary.softness") return method == RetrievalMethod::vq;
  if (section == "dictionary" || section == "augment" || section == "distance" ||
      section == "hash" || key == "pooling.weights")
    return learns(method);
  if (section == "loss" || section == "training" || section == "filters" || section == "encoder" ||
      section == "metric") {
    return method == RetrievalMethod::supervised;
  }
  if (section == "coding" || section == "pooling") {
    return learns(method) && method != RetrievalMethod::vq;
  }
  return true;
}

TrainedBagModel learn_shapes(std::span<const ShapeRef> shapes, DescribedShapes loaded,
                             const JobConfig& config, RetrievalMethod method, Random random,
                             LearntDictionaries& learnt, const Run& run) {
  const std::vector<int> labels = labels_of(shapes);
  ShapeOptions options = config.shapes;
  const bool pools_moments = options.pooling == Pooling::moments;
  const CodedShapes coded(
      loaded, labels, options.describe.descriptor.kind == DescriptorKind::points && !pools_moments,
      run.ranks);
  const bool codes = !coded.are_vectors && !pools_moments;
  const auto once = [&](RetrievalMethod stage, const std::function<TrainedBagModel()>& train) {
    const std::string keys =
        name_of(stage, retrieval_method_names()) + settings_text(config, [&](std::string_view key) {
          return method_uses(stage, key) && !key.starts_with("hash.");
        });
    if (!learnt.contains(keys)) learnt.emplace(keys, train());
    TrainedBagModel trained = learnt.at(keys);
    trained.model.options = options;
    return trained;
  };

  const bool is_vq = method == RetrievalMethod::vq;
  options.dictionary.method = is_vq ? ShapeMethod::vq : ShapeMethod::unsupervised;
  TrainedBagModel trained = once(is_vq ? method : RetrievalMethod::unsupervised, [&] {
    if (codes) return train_shape_model(coded.set, options, random, run);
    const Index dimension = coded.set.shapes.front()->descriptors.cols();
    const Counts blocks = !coded.are_vectors              ? Counts()
                          : shapes.front().blocks.empty() ? Counts{dimension}
                                                          : shapes.front().blocks;
    TrainedBagModel plain;
    plain.model.dictionary = {0, dimension};
    plain.model.metric = plain_views(loaded, options, blocks, run.ranks);
    return plain;
  });
  if (method == RetrievalMethod::supervised || method == RetrievalMethod::unsupervised_metric) {
    BagModel start = trained.model;
    std::function<TrainedBagModel()> supervise;
    if (method == RetrievalMethod::supervised) {
      options.dictionary.method = ShapeMethod::supervised;
      supervise = [&] { return supervise_shape_model(coded.set, start, random, run); };
    } else {
      start.options.metric.views.clear();
    }
    Words origins;
    for (const ShapeRef& shape : shapes) origins.push_back(shape.origin());
    trained = once(method, [&] {
      if (supervise && codes && !options.metric.learn) return supervise();
      return learn_blend({loaded, labels, number_classes(origins), coded.set, coded.places}, start,
                         supervise, random.fork("metric"), run);
    });
  }
  trained.model.whitening = coded.whitening;
  add_hash(loaded, labels, trained.model, random, run);
  trained.model.from_descriptor_files = std::ranges::none_of(shapes, &ShapeRef::is_mesh);
  return trained;
}

BagModel learn_without_labels(std::vector<ShapeRef> shapes, const ReadOptions& reading,
                              const Run& run) {
  constexpr Index most_shapes = 256;
  Random(0).shuffle(shapes);
  shapes.resize(std::min(std::ssize(shapes), most_shapes));
  JobConfig config;
  config.shapes.dictionary.method = ShapeMethod::unsupervised;
  config.shapes.pooling = Pooling::moments;
  const bool has_meshes = std::ranges::any_of(shapes, &ShapeRef::is_mesh);
  config.shapes.describe.descriptor.kind =
      has_meshes ? DescriptorKind::points : DescriptorKind::automatic;
  const Run quiet = {run.backend};
  return fit_shapes({std::move(shapes), {reading.cache, true}, quiet}, "the shapes", config, run)
      .trained.model;
}

ShapeTraining fit_shapes(const ShapeInputs& inputs, const std::string& source, JobConfig config,
                         const Run& run) {
  warn_of_idle_keys(config.shapes, inputs.has_meshes(), run);
  const bool is_automatic = config.shapes.describe.descriptor.kind == DescriptorKind::automatic;
  config.shapes = inputs.settled(config.shapes);
  if (is_automatic && inputs.has_meshes() &&
      config.shapes.describe.descriptor.kind == DescriptorKind::points)
    run.note(
        "Most shapes are clouds or in several pieces, so they are described by points on them.");
  inputs.review({config.shapes});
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
  const DescribedShape elsewhere = {shape_elsewhere(inputs.dimension(config.shapes))};
  std::vector<const DescribedShape*> loaded(shapes.size(), &elsewhere);
  ShapeStore store({config.shapes, inputs.cache(), config.seed});
  std::ranges::copy(
      store.get(with_copies(originals.subspan(first, own.size()), augment), run.local()),
      loaded.begin() + std::ssize(with_copies(originals.first(first), augment)));
  run.ranks.meet();
  const double describe_seconds = stopwatch.lap();

  LearntDictionaries none;
  TrainedBagModel trained =
      learn_shapes(shapes, loaded, config, retrieval_method_of(config.shapes.dictionary.method),
                   Random(config.seed), none, run);
  if (!inputs.has_meshes()) trained.model.file_settings = inputs.settings(config.shapes);
  return {std::move(trained), inputs.size(),    std::ssize(shapes) - inputs.size(),
          inputs.skipped(),   describe_seconds, stopwatch.lap()};
}

ShapeTraining train_shapes(const Path& folder, const JobConfig& config, const ReadOptions& reading,
                           const Output& output, const Run& run) {
  const ModelOutput file(output, run);
  const ShapeInputs inputs(list_training_shapes(folder, config, run), reading, run);
  file.check_apart_from(std::array{folder / config.shape_protocol.labels});
  for (const std::string& source : split_list(config.shape_protocol.features))
    file.check_apart_from(std::array{folder / source});
  file.check_apart_from(inputs.paths());
  ShapeTraining training;
  file.train(config, inputs.fingerprint(), [&](const Run& resumable) {
    training = fit_shapes(inputs, folder, config, resumable);
    return to_stored(training.trained.model);
  });
  return training;
}

}  // namespace taskdict
