#include "protocols/attribute_splits.hpp"

#include "core/classes.hpp"
#include "core/error.hpp"
#include "pipeline/attributes/training.hpp"

namespace taskdict {
namespace {

// Takes the samples of `count` random classes out of `known`, and returns them.
std::vector<Index> draw_novel_samples(const TargetSet& targets, std::vector<Index>& known,
                                      Index count, Random random) {
  if (targets.kind != TargetKind::classes)
    throw input_error("split.novel_classes needs one label a sample");
  std::vector<std::vector<Index>> groups = members_by_class(targets.select(known).classes());
  std::erase(groups, std::vector<Index>());
  if (count + 2 > std::ssize(groups)) {
    throw input_error(
        "split.novel_classes = {} leaves fewer than two of the {} classes to learn from", count,
        groups.size());
  }
  random.shuffle(groups);
  std::vector<Index> novel;
  for (const std::vector<Index>& group : std::span(groups).first(count)) {
    for (const Index i : group) novel.push_back(known[i]);
  }
  std::ranges::sort(novel);
  std::erase_if(known, [&](Index row) { return std::ranges::binary_search(novel, row); });
  return novel;
}

// Within each class, or among all the rows if they have no single class.
Split split_rows(const TargetSet& targets, std::span<const Index> rows, const SplitSizes& sizes,
                 Random random) {
  const bool by_class = targets.kind == TargetKind::classes;
  const std::vector<int> labels =
      by_class ? targets.select(rows).classes() : std::vector<int>(rows.size());
  const std::vector<std::vector<Index>> groups = members_by_class(labels);
  Split split;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    if (groups[group].empty()) continue;
    with_error_context(by_class ? "class " + targets.names[group] : "the data set",
                       [&] { deal(select_items(rows, groups[group]), sizes, random, split); });
  }
  if (!rows.empty() && split.test.empty())
    throw input_error("no class has a sample to spare for testing");
  for (std::vector<Index>* part : {&split.train, &split.validation, &split.test})
    std::ranges::sort(*part);
  return split;
}

}  // namespace

FeatureSplit plan_feature_split(const FeatureSet& set, const Path& folder, const JobConfig& config,
                                Index number) {
  if (set.targets.kind == TargetKind::none)
    throw input_error("an experiment needs data.labels or data.scores");
  if (set.targets.kind != TargetKind::classes && config.attributes.predictor.clusters > 0) {
    throw input_error("classifier.clusters can be scored only against one label a sample");
  }
  const FeatureProtocol& protocol = config.feature_protocol;
  const Random random = Random(config.seed).fork("split", number);
  std::vector<Index> known = known_samples(set, folder, protocol);
  std::vector<Index> novel = novel_samples(set.targets, folder, protocol);
  if (protocol.drawn_novel_classes > 0) {
    if (!novel.empty())
      throw input_error("data.novel_classes and split.novel_classes are both set; clear one");
    novel = draw_novel_samples(set.targets, known, protocol.drawn_novel_classes,
                               random.fork("novel classes"));
  }
  FeatureSplit split{split_rows(set.targets, known, protocol.sizes, random),
                     split_rows(set.targets, novel, protocol.novel_sizes, random.fork("novel"))};
  if (protocol.novel_sizes.train == 0) split.novel = {{}, {}, std::move(split.novel.test)};
  return split;
}

}  // namespace taskdict
