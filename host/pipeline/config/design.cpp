#include "pipeline/config/design.hpp"

#include <fmt/format.h>

#include "core/error.hpp"

namespace taskdict {

std::string Axis::name() const {
  return fmt::format("{}", fmt::join(keys, ","));
}

Changes Setting::changes() const {
  Changes all = variant == nullptr ? Changes() : variant->changes;
  for (const auto& [axis, value] : points) {
    for (const std::string& key : axis->keys) all.emplace_back(key, value);
  }
  return all;
}

std::string Setting::name() const {
  Words parts;
  if (variant != nullptr) parts.push_back(variant->name);
  for (const auto& [axis, value] : points) parts.push_back(axis->name() + "=" + label_of(value));
  return parts.empty() ? "default" : fmt::format("{}", fmt::join(parts, ", "));
}

std::vector<Setting> cross(const std::vector<Variant>& variants, const std::vector<Axis>& axes) {
  constexpr std::size_t most_settings = 10'000;
  std::vector<Setting> settings(std::max<std::size_t>(variants.size(), 1));
  for (std::size_t i = 0; i < variants.size(); ++i) settings[i].variant = &variants[i];
  for (const Axis& axis : axes) {
    if (settings.size() * axis.values.size() > most_settings) {
      throw input_error("the values of {} make more than {} combinations", axis.name(),
                        most_settings);
    }
    for (const Setting& setting : std::exchange(settings, {})) {
      for (const Value& value : axis.values) {
        settings.emplace_back(setting).points.emplace_back(&axis, value);
      }
    }
  }
  return settings;
}

bool can_name_part(const Design& design, const std::string& column) {
  return design.sweep.empty() && column != "default" && column.find('=') == std::string::npos;
}

std::string label_of(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* number = std::get_if<double>(&value)) return fmt::format("{}", *number);
  return to_text(value);
}

}  // namespace taskdict
