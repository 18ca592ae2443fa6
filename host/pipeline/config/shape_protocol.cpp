#include "pipeline/config/shape_protocol.hpp"

#include <set>

#include "core/error.hpp"
#include "learn/shapes/keys.hpp"
#include "pipeline/config/config.hpp"

namespace taskdict {
namespace {

void bind_copies(KeyTable& settings, const std::string& section, CopyPlan& plan) {
  settings.bind(section + ".transformations", plan.transformations, transformation_names(),
                /*may_be_empty=*/true);
  settings.bind(section + ".strengths", plan.strengths);
}

void check_strengths(const std::string& section, const Counts& strengths) {
  const std::set<Index> distinct(strengths.begin(), strengths.end());
  if (distinct.empty() || distinct.size() < strengths.size() || *distinct.rbegin() > strongest) {
    throw input_error("{}.strengths must be one or more different numbers from 1 to {}, not {}",
                      section, strongest, to_text(strengths));
  }
}

}  // namespace

const Names<RetrievalMethod>& retrieval_method_names() {
  static const Names<RetrievalMethod> names = {{"vq", RetrievalMethod::vq},
                                               {"unsupervised", RetrievalMethod::unsupervised},
                                               {"supervised", RetrievalMethod::supervised},
                                               {"shapedna", RetrievalMethod::shapedna},
                                               {"mean-pooled", RetrievalMethod::mean_pooled}};
  return names;
}

void bind_shape_keys(KeyTable& settings, JobConfig& config) {
  ShapeProtocol& protocol = config.shape_protocol;
  settings.bind("data.labels", protocol.labels);
  settings.bind("data.distractors", protocol.distractors);
  bind_keys(settings, config.shapes);
  bind_copies(settings, "augment", protocol.augment);
  settings.bind("split.count", config.splits, 1, most_splits);
  settings.bind("split.train_per_class", protocol.train_per_class, 1);
  settings.bind("split.train_classes", protocol.train_classes, 0);
  settings.bind("split.validation", protocol.validation, 0);
  bind_copies(settings, "robustness", protocol.robustness);
  settings.bind("run.methods", protocol.methods, retrieval_method_names());
  settings.bind("shapedna.eigenvalues", protocol.shapedna_eigenvalues, 1, 10'000);
}

void check_together(const ShapeProtocol& protocol) {
  check_strengths("augment", protocol.augment.strengths);
  check_strengths("robustness", protocol.robustness.strengths);
  if (protocol.validation == 1) {
    throw input_error(
        "split.validation must be 0 or at least 2: validation shapes query each other");
  }
}

}  // namespace taskdict
