#include "protocols/shape_methods.hpp"

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "learn/shapes/model.hpp"

namespace taskdict {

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

std::string settings_text(JobConfig config, const std::function<bool(std::string_view)>& wanted) {
  const KeyTable settings = bind_keys(config);
  std::string text;
  for (const std::string& key : settings.keys()) {
    if (wanted(key)) text += fmt::format("{} = {}\n", key, to_text(settings.get(key)));
  }
  return text;
}

TrainedBagModel ShapeLearner::train(Backend& backend, RetrievalMethod method,
                                    const TrainingSet& set, const JobConfig& config,
                                    const ShapeOptions& options, Index split, Monitor& progress,
                                    Checkpoint& checkpoint) {
  const Random random = Random(config.seed).fork("training", split);
  // `learn` is given the options, and is called only if its result is not known.
  const auto once = [&](RetrievalMethod step, ShapeMethod kind, const auto& learn) {
    ShapeOptions own = options;
    own.dictionary.method = kind;
    const std::string settings = settings_text(config, [&](std::string_view key) {
      return method_uses(step, key) && !key.starts_with("hash.");
    });
    const std::pair key(name_of(step, retrieval_method_names()) + settings, split);
    if (!learnt_.contains(key)) learnt_.emplace(key, learn(own));
    TrainedBagModel trained = learnt_.at(key);
    trained.model.options = own;
    return trained;
  };
  const auto start = [&](const ShapeOptions& own) {
    return train_shape_model(set, own, random, {backend, progress, alone(), checkpoint});
  };

  TrainedBagModel trained = method == RetrievalMethod::vq ? once(method, ShapeMethod::vq, start)
                                                          : once(RetrievalMethod::unsupervised,
                                                                 ShapeMethod::unsupervised, start);
  if (method == RetrievalMethod::supervised) {
    trained = once(method, ShapeMethod::supervised, [&](const ShapeOptions& /*own*/) {
      return supervise_shape_model(set, trained.model, random,
                                   {backend, progress, alone(), checkpoint});
    });
  }
  add_hash(set, trained.model, random, {backend, progress});
  return trained;
}

Matrix<double> shape_dna(DescribedShapes shapes, Index count) {
  // Each component of a surface has an eigenvalue of exactly 0.
  std::vector<std::span<const double>> spectra;
  for (const DescribedShape* shape : shapes) {
    const std::vector<double>& values = shape->eigenvalues;
    spectra.emplace_back(std::ranges::upper_bound(values, 0.0), values.end());
    count = std::min(count, std::ssize(spectra.back()));
  }
  if (count == 0)
    throw input_error("shapedna: a mesh has no eigenvalue above 0; raise mesh.eigenpairs");
  Matrix<double> vectors(std::ssize(shapes), count);
  for (Index i = 0; i < vectors.rows(); ++i) {
    for (Index k = 0; k < count; ++k) vectors(i, k) = spectra[i][k] / (k + 1.0);
  }
  return vectors;
}

Matrix<double> mean_descriptors(DescribedShapes shapes) {
  Matrix<double> means(std::ssize(shapes), shapes.front()->shape.descriptors.cols());
  parallel_for(means.rows(), [&](Index i) {
    const auto& [descriptors, weights] = shapes[i]->shape;
    for (Index vertex = 0; vertex < descriptors.rows(); ++vertex) {
      for (Index j = 0; j < means.cols(); ++j) {
        means(i, j) += double{weights[vertex]} * descriptors(vertex, j);
      }
    }
  });
  return means;
}

Matrix<double> vectors_of(Backend& backend, RetrievalMethod method, const BagModel& model,
                          DescribedShapes shapes, const JobConfig& config) {
  if (learns(method)) return encode_shapes(backend, model, shapes_in(shapes)).cast<double>();
  return method == RetrievalMethod::shapedna
             ? shape_dna(shapes, config.shape_protocol.shapedna_eigenvalues)
             : mean_descriptors(shapes);
}

}  // namespace taskdict
