#include "protocols/shape_methods.hpp"

#include "core/error.hpp"
#include "core/parallel.hpp"

namespace taskdict {

bool method_uses(RetrievalMethod method, std::string_view key) {
  const std::string_view section = key.substr(0, key.find('.'));
  if (section == "run" || key == "dictionary.method") return false;
  if (section == "shapedna") return method == RetrievalMethod::shapedna;
  if (section == "descriptor") return method != RetrievalMethod::shapedna;
  if (key == "dictionary.softness") return method == RetrievalMethod::vq;
  if (section == "dictionary" || section == "augment") return learns(method);
  if (section == "coding" || section == "pooling") {
    return learns(method) && method != RetrievalMethod::vq;
  }
  if (section == "loss" || section == "training") return method == RetrievalMethod::supervised;
  return true;
}

std::string settings_text(Config config, const std::function<bool(std::string_view)>& wanted) {
  const Settings settings = bind_keys(config);
  std::string text;
  for (const std::string& key : settings.keys()) {
    if (wanted(key)) text += fmt::format("{} = {}\n", key, to_text(settings.get(key)));
  }
  return text;
}

TrainedShapeModel ShapeLearner::train(Backend& backend, RetrievalMethod method,
                                      const TrainingSet& set, const Config& config,
                                      const ShapeOptions& options, Index split, Progress& progress,
                                      Checkpoint& checkpoint) {
  const Random random = Random(config.seed).fork("training", split);
  ShapeModel model;
  model.options = options;
  if (method == RetrievalMethod::vq) {
    model.options.dictionary.method = ShapeMethod::vq;
    return train_shape_model(backend, set, model.options, random, progress, checkpoint);
  }

  model.options.dictionary.method = ShapeMethod::unsupervised;
  const std::string settings = settings_text(
      config, [](std::string_view key) { return method_uses(RetrievalMethod::unsupervised, key); });
  Matrix<float>& dictionary = unsupervised_[{settings, split}];
  if (dictionary.size() == 0) {
    dictionary = train_shape_model(backend, set, model.options, random, progress, checkpoint)
                     .model.dictionary;
  }
  model.dictionary = dictionary;
  if (method == RetrievalMethod::unsupervised) return {std::move(model), {}};
  return supervise_shape_model(backend, set, std::move(model), random, progress, checkpoint);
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
    throw InputError("shapedna: a mesh has no eigenvalue above 0; raise mesh.eigenpairs");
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

Matrix<double> vectors_of(Backend& backend, RetrievalMethod method, const ShapeModel& model,
                          DescribedShapes shapes, const Config& config) {
  if (learns(method)) return encode_shapes(backend, model, shapes_in(shapes)).cast<double>();
  return method == RetrievalMethod::shapedna
             ? shape_dna(shapes, config.shape_protocol.shapedna_eigenvalues)
             : mean_descriptors(shapes);
}

}  // namespace taskdict
