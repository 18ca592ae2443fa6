#include "protocols/attribute_splits.hpp"

#include <unordered_map>
#include <unordered_set>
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
Split deal_by_class(const TargetSet& targets, std::span<const Index> rows, const SplitSizes& sizes,
                    bool has_copies, Random random) {
  const bool by_class = targets.kind == TargetKind::classes;
  const std::vector<int> labels =
      by_class ? targets.select(rows).classes() : std::vector<int>(rows.size());
  const std::vector<std::vector<Index>> groups = members_by_class(labels);
  Split split;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    if (groups[group].empty()) continue;
    const std::string name = by_class ? "class " + targets.names[group] : "the data set";
    with_error_context(has_copies ? name + ", without copies" : name,
                       [&] { deal(select_items(rows, groups[group]), sizes, random, split); });
  }
  return split;
}

Index first_copy_of(const FeatureSet& set, Index row) {
  return set.first_copies.empty() ? row : set.first_copies[row];
}

// The first of equal rows is dealt, and the others follow it.
Split deal_with_copies(const FeatureSet& set, std::span<const Index> rows, const SplitSizes& sizes,
                       Random random) {
  std::unordered_map<Index, std::vector<Index>> followers;
  std::vector<Index> leaders;
  for (const Index row : rows) {
    const auto [group, is_new] = followers.try_emplace(first_copy_of(set, row));
    (is_new ? leaders : group->second).push_back(row);
  }
  Split split = deal_by_class(set.targets, leaders, sizes, leaders.size() < rows.size(), random);
  for (std::vector<Index>* part : {&split.train, &split.validation, &split.test}) {
    for (const Index leader : std::vector(*part))
      std::ranges::copy(followers[first_copy_of(set, leader)], std::back_inserter(*part));
  }
  return split;
}

void drop_copies_of(const FeatureSet& set, std::span<const Index> earlier,
                    std::vector<Index>& rows) {
  std::unordered_set<Index> seen;
  for (const Index row : earlier) seen.insert(first_copy_of(set, row));
  std::erase_if(rows, [&](Index row) { return seen.contains(first_copy_of(set, row)); });
}

// A given split leaves only its training rows to be dealt.
Split split_rows(const FeatureSet& set, std::span<const Index> rows, SplitSizes sizes,
                 bool is_given, Random random) {
  Split given;
  for (const Index row : rows) {
    const SplitPart part = is_given ? set.parts[row] : SplitPart::train;
    (part == SplitPart::train  ? given.train
     : part == SplitPart::test ? given.test
                               : given.validation)
        .push_back(row);
  }
  if (given.test.empty()) std::swap(given.test, given.validation);
  if (is_given) sizes = {sizes.train, given.validation.empty() ? sizes.validation : 0, 0};
  Split split = deal_with_copies(set, given.train, sizes, random);
  if (!given.validation.empty()) split.validation = given.validation;
  if (is_given) split.test = given.test;
  drop_copies_of(set, split.train, split.validation);
  drop_copies_of(set, split.train, split.test);
  drop_copies_of(set, split.validation, split.test);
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
  const bool is_given = !set.parts.empty() && !config.random_splits;
  FeatureSplit split{split_rows(set, known, protocol.sizes, is_given, random),
                     split_rows(set, novel, protocol.novel_sizes, is_given, random.fork("novel"))};
  drop_copies_of(set, split.known.train, split.novel.test);
  if (protocol.novel_sizes.train == 0) split.novel = {{}, {}, std::move(split.novel.test)};
  return split;
}

std::string split_summary(const FeatureSet& set, const Path& folder, const JobConfig& config) {
  const auto [known, novel] = plan_feature_split(set, folder, config, 0);
  const Index copies = count_copies(set.first_copies);
  const auto sizes = [&](const Split& split, std::string_view kind) {
    const TargetSet targets = set.targets.select(split.test).without_unused_names();
    return fmt::format(" {} samples train, {} validate and {} test{}.", split.train.size(),
                       split.validation.size(), split.test.size(),
                       targets.kind == TargetKind::classes
                           ? fmt::format(", in {} {}classes", targets.names.size(), kind)
                           : "");
  };
  return fmt::format("{} samples of {} features.", set.features.rows(), set.features.cols()) +
         (copies > 0 ? fmt::format(" Exact copies of others, which never train and test apart: {}.",
                                   copies)
                     : "") +
         (set.parts.empty() || config.random_splits ? "" : " By the folder's own split,") +
         (novel.test.empty() ? sizes(known, "") : sizes(known, "known ") + sizes(novel, "novel "));
}

}  // namespace taskdict
