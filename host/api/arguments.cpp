#include "api/arguments.hpp"

#include "io/dataset/labels.hpp"

namespace taskdict::v1 {

Matrix<std::uint8_t> published(const Bits& bits) {
  Matrix<std::uint8_t> bytes(bits.rows(), bits.cols());
  for (Index i = 0; i < bits.rows(); ++i) bits.for_each_one(i, [&](Index k) { bytes(i, k) = 1; });
  return bytes;
}

Targets published(const TargetSet& targets) {
  if (targets.kind == TargetKind::scores) return targets.scores;
  if (targets.kind == TargetKind::classes) {
    Labels labels;
    for (const int label : targets.classes()) labels.push_back(targets.names[label]);
    return labels;
  }
  LabelSets sets;
  for (const std::vector<int>& own : targets.labels) {
    Labels& names = sets.emplace_back();
    for (const int label : own) names.push_back(targets.names[label]);
  }
  return sets;
}

TargetSet numbered(const Targets& targets, Index samples, const std::string& name) {
  const auto require_all = [&](const auto& entries) {
    if (std::ssize(entries) != samples)
      refuse("{} has {} entries, but there are {} samples", name, entries.size(), samples);
  };
  if (const auto* labels = std::get_if<Labels>(&targets)) {
    require_all(*labels);
    return number_labels(*labels);
  }
  if (const auto* sets = std::get_if<LabelSets>(&targets)) {
    require_all(*sets);
    TargetSet found = number_labels(*sets);
    if (found.names.empty()) refuse("{}: no sample has a label", name);
    return found;
  }
  if (const auto* scores = std::get_if<Scores>(&targets)) {
    require_all(*scores);
    checked(MatrixView<float>{scores->data(), samples, 1}, name);
    return {TargetKind::scores, {}, {}, *scores};
  }
  return {};
}

}  // namespace taskdict::v1
