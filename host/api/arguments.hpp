// The public types, to and from those of the pipeline.
#pragma once

#include "api/call.hpp"
#include "api/kept_coder.hpp"
#include "core/finite.hpp"
#include "learn/attributes/model.hpp"
#include "learn/dictionary/model.hpp"
#include "learn/shapes/model.hpp"
#include "pipeline/config/config.hpp"
#include "pipeline/shapes/loading.hpp"
#include "taskdict/model.hpp"
#include "taskdict/shapes.hpp"

namespace taskdict::v1 {

struct __attribute__((visibility("hidden"))) Model::State {
  std::variant<BagModel, BinaryModel, DictionaryModel, ClassifierModel> model;
  /// What a sparse coder keeps from call to call.
  std::shared_ptr<KeptCoder> kept = std::make_shared<KeptCoder>();

  static State from_file(const Path& file, Task task);
  static State from_bytes(const std::string& bytes, Task task);
  static State from_stored(const StoredModel& stored, const std::string& name, Task task);

  const BagModel& shapes() const { return std::get<0>(model); }
  const BinaryModel& attributes() const { return std::get<1>(model); }
  const ClassifierModel& classifier() const { return std::get<3>(model); }
  StoredModel stored() const {
    return std::visit([](const auto& either) { return to_stored(either); }, model);
  }
};

/// What messages call a model that has no file.
inline const std::string the_model = "the model";

/// The config as the program would load it; without a base, the installed one that is named after
/// the task. Settings that only the program reads are refused.
JobConfig resolved(const Config& config, Task task);

/// Likewise for the sparse coder, which starts from the defaults and reads few keys.
JobConfig resolved_for_coder(const Config& config);

/// Numbered as the program numbers those of a file. There must be one for each of the `samples`.
TargetSet numbered(const Targets& targets, Index samples, const std::string& name);

/// The shapes must outlive the result.
std::vector<ShapeRef> shape_refs(const std::vector<Shape>& shapes);

/// The names of each sample's labels.
LabelSets named(const TargetSet& targets);

OpenMatrix opened(const Features& features, const std::string& name);
/// With the columns that a model takes.
OpenMatrix conformed(const Features& features, const std::string& name, const FeatureSchema& schema,
                     const Run& run);
/// Those of the rows of `matrix`, which must have some. Sets what messages call them in `files`.
TargetSet known_targets(const Targets& targets, const OpenMatrix& matrix, FeatureFiles& files);

Targets public_answers(const TargetSet& answers, double score_origin);
/// All that a model can predict.
Targets public_outcomes(TargetKind kind, const Words& names);

}  // namespace taskdict::v1
