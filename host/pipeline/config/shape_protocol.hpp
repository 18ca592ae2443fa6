#pragma once

#include "core/key_table.hpp"
#include "geometry/perturb/perturbation.hpp"
#include "io/dataset/labels.hpp"
#include "learn/shapes/options.hpp"

namespace taskdict {

struct JobConfig;

/// What `run` can compare: the three ways to learn a dictionary, the metric on the second's bags,
/// and three that learn nothing.
enum class RetrievalMethod {
  vq,
  unsupervised,
  supervised,
  unsupervised_metric,
  shapedna,
  mean_pooled,
  d2
};

const Names<RetrievalMethod>& retrieval_method_names();

constexpr bool learns(RetrievalMethod method) {
  return method < RetrievalMethod::shapedna;
}

/// A copy of each mesh for every transformation at every strength.
struct CopyPlan {
  std::vector<Transformation> transformations;
  Counts strengths = {1, 3, 5};
};

/// How `run` splits a collection of shapes, and what it compares.
struct ShapeProtocol {
  std::string labels;       ///< A label file, relative to the data folder; empty finds one.
  std::string distractors;  ///< A folder of shapes that match no query, likewise; empty for none.
  std::vector<RetrievalMethod> methods = {RetrievalMethod::vq, RetrievalMethod::unsupervised,
                                          RetrievalMethod::supervised};
  Index train_per_class = 4;
  Index train_classes = 0;  ///< Above 0, whole classes are dealt to the parts of a split.
  Index validation = 0;     ///< Shapes of each class, or whole classes.
  CopyPlan augment;         ///< Of the training shapes, in `train` too.
  CopyPlan robustness;      ///< Of the validation and test shapes.
  Index shapedna_eigenvalues = 50;
  LabelCase label_case = LabelCase::refuse;
  std::string features = {};  ///< Matrices of ready vectors, between commas.
};

void bind_label_case(KeyTable& settings, LabelCase& rule);

/// Binds the keys of the task, which are those of this protocol and of the method.
void bind_shape_keys(KeyTable& settings, JobConfig& config);

/// The rules that a key's own bounds cannot state. Throws InputError.
void check_together(const ShapeProtocol& protocol);

}  // namespace taskdict
