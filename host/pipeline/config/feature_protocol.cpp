#include "pipeline/config/feature_protocol.hpp"

#include "learn/attributes/keys.hpp"
#include "pipeline/config/config.hpp"

namespace taskdict {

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
      {"cca-itq", FeatureMethod::cca_itq}};
  return names;
}

void bind_attribute_keys(KeyTable& settings, JobConfig& config) {
  FeatureProtocol& protocol = config.feature_protocol;
  settings.bind("data.features", protocol.files.features);
  settings.bind("data.labels", protocol.files.labels);
  settings.bind("data.scores", protocol.files.scores);
  settings.bind("data.classes", protocol.classes);
  settings.bind("data.novel_classes", protocol.novel_classes);
  settings.bind("data.attributes", protocol.attributes);
  settings.bind("data.attribute_classes", protocol.attribute_classes);
  bind_keys(settings, config.attributes);
  settings.bind("dictionary.from", protocol.dictionary);
  settings.bind("split.count", config.splits, 1, most_splits);
  settings.bind("split.train", protocol.sizes.train, {0, 1e9});
  settings.bind("split.validation", protocol.sizes.validation, {0, 1e9});
  settings.bind("split.test", protocol.sizes.test, {0, 1e9, true});
  settings.bind("split.novel_classes", protocol.drawn_novel_classes, 0);
  settings.bind("split.novel_train", protocol.novel_sizes.train, {0, 1e9});
  settings.bind("split.novel_validation", protocol.novel_sizes.validation, {0, 1e9});
  settings.bind("split.novel_test", protocol.novel_sizes.test, {0, 1e9, true});
  settings.bind("retrieval.shared_labels", protocol.shared_labels, 1);
  settings.bind("run.methods", protocol.methods, feature_method_names());
}

}  // namespace taskdict
