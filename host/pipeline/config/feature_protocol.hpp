#pragma once

#include "core/key_table.hpp"
#include "io/dataset/feature_set.hpp"
#include "learn/predict/splits.hpp"

namespace taskdict {

struct JobConfig;

/// The learner, and the baselines of docs/experiments.md.
enum class FeatureMethod {
  attributes,
  features,
  manual_attributes,
  random_attributes,
  designed_attributes,
  lsh,
  spectral_hashing,
  sklsh,
  itq,
  cca_itq,
  classemes,
  dbc,
  pq,
  predicted_class,
};

enum class CodeRanking { asymmetric, hamming };

const Names<FeatureMethod>& feature_method_names();

/// The task-driven classifier, and its two baselines.
enum class ClassifierMethod { logistic, unsupervised, classifier };

const Names<ClassifierMethod>& classifier_method_names();

/// Which samples of a feature folder are used, and for what.
struct FeatureProtocol {
  FeatureFiles files;
  /// The classes to learn from, as a file or as names between commas; empty for all.
  std::string classes;
  std::string novel_classes;      ///< Likewise, those that the dictionary never sees.
  std::string attributes;         ///< A matrix of manual attributes, with a row for each class.
  std::string attribute_classes;  ///< The classes of those rows; empty for all, in natural order.
  std::string dictionary;         ///< A model whose preprocessing and dictionary are kept.
  std::string unlabelled;         ///< A matrix of further samples, for a classifier's start.
  SplitSizes sizes = {.train = 0, .validation = 0, .test = 0.1};
  Index drawn_novel_classes = 0;  ///< So many become novel, at random in each split.
  /// `train` = 0 gives them no labelled samples.
  SplitSizes novel_sizes = {.train = 50, .validation = 0, .test = 200};
  Index shared_labels = 1;  ///< So many make a retrieved sample relevant.
  CodeRanking ranking = CodeRanking::asymmetric;
  std::vector<FeatureMethod> methods = {FeatureMethod::attributes};
};

/// Binds the keys of the task, which are those of this protocol and of the method.
void bind_attribute_keys(KeyTable& settings, JobConfig& config);
void bind_classifier_keys(KeyTable& settings, JobConfig& config);

}  // namespace taskdict
