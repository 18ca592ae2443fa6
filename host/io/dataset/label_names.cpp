#include "io/dataset/label_names.hpp"

#include <cmath>
#include <map>

#include "io/text.hpp"

namespace taskdict {
namespace {

/// A key whose plain order is the natural one.
std::tuple<double, std::string, std::string_view> natural_key(std::string_view name) {
  if (const auto number = parse_real(name); number && std::isfinite(*number)) {
    return {*number, "", name};
  }
  constexpr std::size_t run_width = 20;
  std::string padded;
  for (std::size_t i = 0; i < name.size();) {
    const std::size_t run = std::min(name.find_first_not_of("0123456789", i), name.size()) - i;
    if (run > 0 && run < run_width) padded.append(run_width - run, '0');
    padded += name.substr(i, std::max<std::size_t>(run, 1));
    i += std::max<std::size_t>(run, 1);
  }
  return {HUGE_VAL, padded, name};
}

}  // namespace

bool in_natural_order(std::string_view a, std::string_view b) {
  return natural_key(a) < natural_key(b);
}

TargetSet number_labels(const NamedLabels& samples, const std::vector<std::string>& further_names) {
  std::map<std::string_view, int> numbers;
  for (const std::string& name : further_names) numbers.try_emplace(name);
  for (const auto& names : samples) {
    for (const std::string& name : names) numbers.try_emplace(name);
  }
  TargetSet targets{TargetKind::classes, {}, {}, {}};
  for (const auto& [name, number] : numbers) targets.names.emplace_back(name);
  std::ranges::sort(targets.names, in_natural_order);
  for (int label = 0; const std::string& name : targets.names) numbers[name] = label++;

  for (const auto& names : samples) {
    std::vector<int>& own = targets.labels.emplace_back();
    for (const std::string& name : names) own.push_back(numbers[name]);
    std::ranges::sort(own);
    own.erase(std::unique(own.begin(), own.end()), own.end());
    if (own.size() != 1) targets.kind = TargetKind::label_sets;
  }
  return targets;
}

TargetSet number_labels(const std::vector<std::string>& classes) {
  NamedLabels samples;
  for (const std::string& name : classes) samples.push_back({name});
  return number_labels(samples);
}

std::vector<std::string> parts_of(std::span<const std::string> cells, std::string_view marks) {
  std::vector<std::string> parts;
  for (const std::string_view cell : cells) {
    for (std::size_t start = 0; start < cell.size();) {
      const std::size_t end = std::min(cell.find_first_of(marks, start), cell.size());
      const std::string_view part = trim(cell.substr(start, end - start));
      if (!part.empty()) parts.push_back(plain_name(part));
      start = end + 1;
    }
  }
  return parts;
}

std::string plain_name(std::string_view name) {
  const auto number = parse_real(name);
  const bool is_whole = number && *number == std::trunc(*number) && std::abs(*number) < 0x1p53;
  if (!is_whole || name.find('.') == name.npos) return std::string(name);
  return std::to_string(static_cast<Index>(*number));
}

}  // namespace taskdict
