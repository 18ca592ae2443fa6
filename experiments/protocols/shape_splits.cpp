#include "protocols/shape_splits.hpp"

#include <fmt/format.h>

#include <set>

#include <map>
#include <ranges>
#include "core/classes.hpp"
#include "core/error.hpp"
#include "learn/predict/splits.hpp"
#include "pipeline/shapes/listing.hpp"

namespace taskdict {
namespace {

// A family is a mesh and its copies. Splits deal families.
struct Families {
  std::vector<std::vector<Index>> members;
  std::vector<int> labels;
};

Families find_families(std::span<const ShapeRef> files) {
  Words origins;
  for (const ShapeRef& file : files) origins.push_back(file.origin());
  Families families = {members_by_class(number_classes(origins)), {}};
  Words labels;
  for (const std::vector<Index>& members : families.members) {
    const ShapeRef& first = files[members.front()];
    labels.push_back(first.label);
    for (const Index i : members) {
      if (files[i].label == first.label || !files[i].family.empty()) continue;
      throw input_error(
          "{} and {} are of different classes but have one source, {}; rename the column `source` "
          "if it does not name the mesh that a shape was copied from",
          first.name, files[i].name, origins[i]);
    }
  }
  families.labels = number_classes(labels);
  return families;
}

Split split_families(std::span<const int> labels, const ShapeProtocol& protocol, Random random) {
  if (std::ranges::max(labels) == 0) {
    throw input_error("all shapes are of one class, so every ranking would be right");
  }
  if (protocol.train_classes > 0) {
    return with_error_context("split.train_classes", [&] {
      return split_between_classes(labels, protocol.train_classes, random, protocol.validation);
    });
  }
  Split split = split_within_classes(labels, protocol.train_per_class, random, protocol.validation);
  if (split.train.empty() && std::ranges::any_of(protocol.methods, learns)) {
    throw input_error("no class has more than the two shapes that it keeps for testing");
  }
  if (std::ranges::max(labels) + 1 == std::ssize(labels)) {
    throw input_error("no class has two shapes that are not copies of one mesh");
  }
  const std::vector<int> validated = select_items(labels, split.validation);
  if (protocol.validation > 0 && std::set(validated.begin(), validated.end()).size() < 2) {
    throw input_error(
        "split.validation needs two classes that have two shapes to spare, beside {} for training "
        "and two for testing",
        protocol.train_per_class);
  }
  return split;
}

bool follows_given_split(const ShapeFileSet& files, const JobConfig& config) {
  return !config.random_splits && config.shape_protocol.train_classes == 0 &&
         has_given_split(files.labelled, "the folder");
}

// A held-out shape is left out if a copy of it is in an earlier part. Without a part to validate
// on, each class gives some of its training families.
Split given_split(std::span<const ShapeRef> files, const Families& families,
                  const ShapeProtocol& protocol, Random random) {
  Split split;
  std::vector<Index> training;
  for (Index family = 0; family < std::ssize(families.members); ++family) {
    std::vector<Index> members = families.members[family];
    const SplitPart part = std::ranges::min(
        members | std::views::transform([&](Index i) { return part_of(files[i]); }));
    std::erase_if(members, [&](Index i) { return part_of(files[i]) != part; });
    if (part == SplitPart::train) training.push_back(family);
    std::ranges::copy(members, std::back_inserter(part == SplitPart::train  ? split.train
                                                  : part == SplitPart::test ? split.test
                                                                            : split.validation));
  }
  if (split.test.empty()) std::swap(split.test, split.validation);
  if (split.validation.empty() && protocol.validation > 0) {
    for (const Index drawn :
         split_within_classes(select_items(families.labels, training), protocol.validation, random)
             .train) {
      for (const Index i : families.members[training[drawn]]) {
        if (std::erase(split.train, i) > 0) split.validation.push_back(i);
      }
    }
  }
  std::map<std::string, std::set<std::string>> tested;
  for (const Index i : split.test) tested[files[i].label].insert(files[i].origin());
  if (tested.size() < 2 ||
      std::ranges::none_of(tested, [](const auto& kind) { return kind.second.size() > 1; })) {
    throw input_error(
        "the test shapes of its split query each other, which takes two classes, and two different "
        "shapes in one; set split.random = true to draw other splits");
  }
  return split;
}

Split drawn_split(const Families& families, const ShapeProtocol& protocol, Random random) {
  const auto members_of = [&](std::span<const Index> part) {
    std::vector<Index> members;
    for (const Index family : part)
      std::ranges::copy(families.members[family], std::back_inserter(members));
    return members;
  };
  const Split dealt = split_families(families.labels, protocol, random);
  return {members_of(dealt.train), members_of(dealt.validation), members_of(dealt.test)};
}

void require_usable_files(const ShapeFileSet& files, const ShapeProtocol& protocol) {
  require_copyable(files.labelled, protocol.augment, "augment");
  require_copyable(files.labelled, protocol.robustness, "robustness");
  if (std::ranges::count(protocol.methods, RetrievalMethod::shapedna) == 0) return;
  for (const auto* list : {&files.labelled, &files.distractors}) {
    for (const ShapeRef& file : *list) {
      if (file.is_mesh()) continue;
      throw input_error("{} holds descriptors, and the method shapedna needs meshes", file.name);
    }
  }
}

void require_split_triplets(std::span<const ShapeRef> train, const ShapeProtocol& protocol) {
  if (std::ranges::count(protocol.methods, RetrievalMethod::supervised) == 0) return;
  try {
    require_triplets(labels_of(train));
  } catch (const InputError& error) {
    if (protocol.train_classes > 0)
      throw input_error("{}; raise split.train_classes", error.what());
    throw input_error(
        "{}; a class trains on split.train_per_class = {} shapes, or on fewer to keep two for "
        "testing, so some class needs at least four",
        error.what(), protocol.train_per_class);
  }
}

std::string describe_copies(std::string_view part, const CopyPlan& plan) {
  if (plan.transformations.empty()) return "";
  Words names;
  for (const Transformation transformation : plan.transformations) {
    names.push_back(name_of(transformation, transformation_names()));
  }
  return fmt::format(" The {} shapes include copies of each mesh: {}, at strength {}.", part,
                     fmt::join(names, ", "), fmt::join(plan.strengths, ", "));
}

}  // namespace

ShapeSplit draw_shape_split(const ShapeFileSet& files, const JobConfig& config, Index number) {
  const ShapeProtocol& protocol = config.shape_protocol;
  require_usable_files(files, protocol);
  const Families families = find_families(files.labelled);
  const Random random = Random(config.seed).fork("split", number);
  Split dealt = follows_given_split(files, config)
                    ? given_split(files.labelled, families, protocol, random)
                    : drawn_split(families, protocol, random);
  std::ranges::sort(dealt.train);  // Ranks hold consecutive files, and learn in their order.
  const auto gather = [&](std::span<const Index> part, const CopyPlan& plan) {
    return with_copies(select_items(files.labelled, part), plan);
  };
  ShapeSplit split = {gather(dealt.train, protocol.augment),
                      gather(dealt.validation, protocol.robustness),
                      gather(dealt.test, protocol.robustness)};
  require_split_triplets(split.train, protocol);

  for (const ShapeRef& distractor : files.distractors) {
    split.test.push_back(distractor);
    if (!dealt.validation.empty()) split.validation.push_back(distractor);
  }
  return split;
}

std::string describe_protocol(const ShapeFileSet& files, const JobConfig& config) {
  const ShapeProtocol& protocol = config.shape_protocol;
  const Families families = find_families(files.labelled);
  const ShapeSplit split = draw_shape_split(files, config, 0);
  const std::size_t distractors = files.distractors.size();

  std::string text = fmt::format("{} shapes in {} classes", files.labelled.size(),
                                 std::ranges::max(families.labels) + 1);
  if (distractors > 0) text += fmt::format(", and {} distractors", distractors);
  if (files.copies > 0)
    text += fmt::format(
        ". Exact copies of others, which never train and test apart nor match each other: {}",
        files.copies);
  text += fmt::format(". In {} split {} train",
                      follows_given_split(files, config) ? "the folder's own" : "the first",
                      split.train.size());
  if (!split.validation.empty()) {
    text += fmt::format(", {} validate", split.validation.size() - distractors);
  }
  text += fmt::format(" and {} test", split.test.size() - distractors);
  text += protocol.train_classes > 0 ? ", with no class in common." : ".";
  text += describe_copies("training", protocol.augment);
  text += describe_copies("test", protocol.robustness);

  const auto has = [&](std::string Provenance::* field) {
    return std::ranges::any_of(split.test,
                               [&](auto& of) { return !(of.provenance.*field).empty(); });
  };
  return fmt::format("{} Each {}test shape ranks the others{}{}. The mAP is not interpolated.",
                     text, has(&Provenance::transformation) ? "transformed " : "",
                     distractors > 0 ? " and the distractors" : "",
                     has(&Provenance::source) ? ", except those made from its own mesh" : "");
}

}  // namespace taskdict
