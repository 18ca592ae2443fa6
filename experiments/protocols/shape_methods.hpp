// The methods that `run` compares. Each turns a shape into one vector.
#pragma once

#include "learn/shapes/model.hpp"
#include "pipeline/config/config.hpp"
#include "protocols/shape_refs.hpp"
#include "search/retrieval.hpp"

namespace taskdict {

using DescribedShapes = std::span<const DescribedShape* const>;

/// False if the key cannot change the method's results.
bool method_uses(RetrievalMethod method, std::string_view key);

/// The keys that `wanted` accepts, with their values: equal texts mean equal settings.
std::string settings_text(JobConfig config, const std::function<bool(std::string_view)>& wanted);

/// Trains the methods that learn. A dictionary of a split is learnt once for all the hashes on it,
/// and an unsupervised one also serves every supervised one that starts from it.
class ShapeLearner {
 public:
  /// `options` are the config's, with the scale of the meshes settled.
  TrainedBagModel train(Backend& backend, RetrievalMethod method, const TrainingSet& set,
                        const JobConfig& config, const ShapeOptions& options, Index split,
                        Monitor& progress, Checkpoint& checkpoint = no_checkpoint());

 private:
  // By the method and its settings, and by the split.
  std::map<std::pair<std::string, Index>, TrainedBagModel> learnt_;
};

/// ShapeDNA (Reuter et al. 2006): the first `count` eigenvalues above 0, or as many as all shapes
/// have. By Weyl's law the k-th grows as k, so each is divided by k to give all an equal say.
Matrix<double> shape_dna(DescribedShapes shapes, Index count);

/// The area-weighted mean of each shape's descriptors.
Matrix<double> mean_descriptors(DescribedShapes shapes);

/// A row for each shape. A method that does not learn ignores the model.
Matrix<double> vectors_of(Backend& backend, RetrievalMethod method, const BagModel& model,
                          DescribedShapes shapes, const JobConfig& config);

inline Metric metric_of(RetrievalMethod method, const BagModel& model) {
  if (learns(method)) return model.options.loss.metric;
  return method == RetrievalMethod::shapedna ? Metric::l2 : Metric::l1;
}

}  // namespace taskdict
