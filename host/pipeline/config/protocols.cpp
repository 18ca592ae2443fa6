// The keys of the protocols.
#include <set>

#include "core/error.hpp"
#include "learn/attributes/keys.hpp"
#include "learn/shapes/keys.hpp"
#include "pipeline/config/config.hpp"
#include "pipeline/config/feature_protocol.hpp"
#include "pipeline/config/shape_protocol.hpp"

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
  static const Names<RetrievalMethod> names = {
      {"vq", RetrievalMethod::vq},
      {"unsupervised", RetrievalMethod::unsupervised},
      {"supervised", RetrievalMethod::supervised},
      {"unsupervised-metric", RetrievalMethod::unsupervised_metric},
      {"d2", RetrievalMethod::d2},
      {"shapedna", RetrievalMethod::shapedna},
      {"mean-pooled", RetrievalMethod::mean_pooled}};
  return names;
}

void bind_label_case(KeyTable& settings, LabelCase& rule) {
  settings.bind("data.label_case", rule,
                {{"refuse", LabelCase::refuse},
                 {"same", LabelCase::same},
                 {"distinct", LabelCase::distinct}});
}

void bind_shape_keys(KeyTable& settings, JobConfig& config) {
  ShapeProtocol& protocol = config.shape_protocol;
  settings.bind("data.labels", protocol.labels);
  bind_label_case(settings, protocol.label_case);
  settings.bind("data.features", protocol.features);
  settings.bind("data.distractors", protocol.distractors);
  bind_keys(settings, config.shapes);
  bind_copies(settings, "augment", protocol.augment);
  settings.bind("split.count", config.splits, 1, most_splits);
  settings.bind("split.random", config.random_splits);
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

const Names<FeatureMethod>& feature_method_names() {
  static const Names<FeatureMethod> names = {
      {"attributes", FeatureMethod::attributes},
      {"features", FeatureMethod::features},
      {"manual-attributes", FeatureMethod::manual_attributes},
      {"random-attributes", FeatureMethod::random_attributes},
      {"designed-attributes", FeatureMethod::designed_attributes},
      {"lsh", FeatureMethod::lsh},
      {"spectral-hashing", FeatureMethod::spectral_hashing},
      {"sklsh", FeatureMethod::sklsh},
      {"itq", FeatureMethod::itq},
      {"cca-itq", FeatureMethod::cca_itq},
      {"classemes", FeatureMethod::classemes},
      {"dbc", FeatureMethod::dbc},
      {"pq", FeatureMethod::pq},
      {"predicted-class", FeatureMethod::predicted_class}};
  return names;
}

namespace {

void bind_folder_keys(KeyTable& settings, FeatureProtocol& protocol) {
  settings.bind("data.features", protocol.files.features);
  settings.bind("data.labels", protocol.files.labels);
  bind_label_case(settings, protocol.files.label_case);
  settings.bind("data.keep_columns", protocol.files.columns.kept);
  settings.bind("data.scores", protocol.files.scores);
  settings.bind("data.classes", protocol.classes);
}

void bind_split_keys(KeyTable& settings, JobConfig& config) {
  FeatureProtocol& protocol = config.feature_protocol;
  settings.bind("split.count", config.splits, 1, most_splits);
  settings.bind("split.random", config.random_splits);
  settings.bind("split.train", protocol.sizes.train, {0, 1e9});
  settings.bind("split.validation", protocol.sizes.validation, {0, 1e9});
  settings.bind("split.test", protocol.sizes.test, {0, 1e9, true});
}

}  // namespace

void bind_attribute_keys(KeyTable& settings, JobConfig& config) {
  FeatureProtocol& protocol = config.feature_protocol;
  bind_folder_keys(settings, protocol);
  settings.bind("data.novel_classes", protocol.novel_classes);
  settings.bind("data.attributes", protocol.attributes);
  settings.bind("data.attribute_classes", protocol.attribute_classes);
  bind_keys(settings, config.attributes);
  settings.bind("dictionary.from", protocol.dictionary);
  bind_split_keys(settings, config);
  settings.bind("split.novel_classes", protocol.drawn_novel_classes, 0);
  settings.bind("split.novel_train", protocol.novel_sizes.train, {0, 1e9});
  settings.bind("split.novel_validation", protocol.novel_sizes.validation, {0, 1e9});
  settings.bind("split.novel_test", protocol.novel_sizes.test, {0, 1e9, true});
  settings.bind("retrieval.shared_labels", protocol.shared_labels, 1);
  settings.bind("retrieval.ranking", protocol.ranking,
                {{"asymmetric", CodeRanking::asymmetric}, {"hamming", CodeRanking::hamming}});
  settings.bind("run.methods", protocol.methods, feature_method_names());
}

const Names<ClassifierMethod>& classifier_method_names() {
  static const Names<ClassifierMethod> names = {{"logistic", ClassifierMethod::logistic},
                                                {"unsupervised", ClassifierMethod::unsupervised},
                                                {"classifier", ClassifierMethod::classifier}};
  return names;
}

void bind_classifier_keys(KeyTable& settings, JobConfig& config) {
  bind_folder_keys(settings, config.feature_protocol);
  settings.bind("data.unlabelled", config.feature_protocol.unlabelled);
  bind_keys(settings, config.classifier);
  bind_split_keys(settings, config);
  settings.bind("run.methods", config.classifier_methods, classifier_method_names());
}

}  // namespace taskdict
