#include "core/classes.hpp"

#include <string_view>
#include <unordered_map>

namespace taskdict {

std::vector<int> number_classes(std::span<const std::string> names) {
  std::unordered_map<std::string_view, int> numbers;
  std::vector<int> labels;
  for (const std::string& name : names) {
    labels.push_back(numbers.try_emplace(name, numbers.size()).first->second);
  }
  return labels;
}

std::vector<std::vector<Index>> members_by_class(std::span<const int> labels) {
  std::vector<std::vector<Index>> members;
  for (Index i = 0; i < std::ssize(labels); ++i) {
    if (labels[i] >= std::ssize(members)) members.resize(labels[i] + 1);
    members[labels[i]].push_back(i);
  }
  return members;
}

}  // namespace taskdict
