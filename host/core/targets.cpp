#include "core/targets.hpp"

namespace taskdict {

std::vector<int> TargetSet::classes() const {
  std::vector<int> found;
  found.reserve(labels.size());
  for (const std::vector<int>& own : labels) found.push_back(own.at(0));
  return found;
}

std::string TargetSet::joined_labels(Index sample) const {
  std::string text;
  for (const int label : labels[sample]) text.append(text.empty() ? "" : ",").append(names[label]);
  return text;
}

Matrix<float> TargetSet::matrix() const {
  if (kind == TargetKind::scores) return {std::ssize(scores), 1, scores};
  Matrix<float> indicators(std::ssize(labels), std::ssize(names));
  for (Index i = 0; i < indicators.rows(); ++i) {
    for (const int label : labels[i]) indicators(i, label) = 1;
  }
  return indicators;
}

TargetSet TargetSet::select(std::span<const Index> rows) const {
  TargetSet selected{kind, names, {}, {}, {}, score_origin};
  for (const Index i : rows) {
    if (!labels.empty()) selected.labels.push_back(labels[i]);
    if (!scores.empty()) selected.scores.push_back(scores[i]);
  }
  return selected;
}

TargetSet TargetSet::without_unused_names() const {
  std::vector<int> numbers(names.size(), -1);
  for (const std::vector<int>& own : labels) {
    for (const int label : own) numbers[label] = 0;
  }
  TargetSet compact{kind, {}, labels, scores, samples, score_origin};
  for (std::size_t label = 0; label < names.size(); ++label) {
    if (numbers[label] < 0) continue;
    numbers[label] = static_cast<int>(compact.names.size());
    compact.names.push_back(names[label]);
  }
  for (std::vector<int>& own : compact.labels) {
    for (int& label : own) label = numbers[label];
  }
  return compact;
}

}  // namespace taskdict
