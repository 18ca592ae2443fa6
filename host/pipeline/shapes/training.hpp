// From shapes to a model.
#pragma once

#include "pipeline/config/config.hpp"
#include "pipeline/shapes/inputs.hpp"

namespace taskdict {

/// False if the key cannot change the method's results.
bool method_uses(RetrievalMethod method, std::string_view key);

/// Dictionaries that were learnt from one set with one generator, by the keys that made them.
using LearntDictionaries = std::map<std::string, TrainedBagModel>;

/// A model by a method that learns, with its hash. `config.shapes` is settled, and `loaded` holds
/// the descriptors of the `shapes`. A dictionary in `learnt` is not learnt again: one serves all
/// the hashes on it, and an unsupervised one all the supervised ones that start from it.
TrainedBagModel learn_shapes(std::span<const ShapeRef> shapes, DescribedShapes loaded,
                             const JobConfig& config, RetrievalMethod method, Random random,
                             LearntDictionaries& learnt, const Run& run);

struct ShapeTraining {
  TrainedBagModel trained;
  Index shapes = 0;
  Index copies = 0;
  std::vector<SkippedFile> skipped;
  double describe_seconds = 0;
  double train_seconds = 0;
};

/// Describes the shapes and the copies that `augment` asks for, and learns from all of them. Errors
/// about the whole collection start with `source`.
ShapeTraining fit_shapes(const ShapeInputs& inputs, const std::string& source, JobConfig config,
                         const Run& run);

/// Likewise from a labelled folder to a model file, with a checkpoint beside it.
ShapeTraining train_shapes(const Path& folder, const JobConfig& config, const ReadOptions& reading,
                           const Output& output, const Run& run);

/// A model that needs no labels and suits any shapes: the second moments of point descriptors,
/// whose whitening it learns from a few hundred of these. It passes over the files that cannot be
/// read.
BagModel learn_without_labels(std::vector<ShapeRef> shapes, const ReadOptions& reading,
                              const Run& run);

}  // namespace taskdict
