#include "report/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/text.hpp"

namespace taskdict::report {
namespace {

constexpr std::size_t few_values = 9;
constexpr double least_log_ratio = 8;
constexpr double tiny = 1e-150;

// Twelve digits hide the rounding of a multiple of the step.
PlotAxis::Tick tick_at(double value) {
  const double size = std::abs(value);
  std::string label = fmt::format("{:.12g}", size);
  if (const std::size_t e = label.find('e'); e != std::string::npos) {
    label = fmt::format("{}e{}", label.substr(0, e), std::stoi(label.substr(e + 1)));
  }
  return {value, value < 0 ? "−" + label : label};
}

// The least of 1, 2 and 5 times a power of ten that reaches `least`.
double round_step(double least) {
  const double power = std::pow(10.0, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least * (1 - 1e-9)) return factor * power;
  }
  return 10 * power;
}

// With equally many decimals, where they are few.
std::vector<PlotAxis::Tick> multiples(double step, double low, double high) {
  const int decimals = -static_cast<int>(std::floor(std::log10(step) + 1e-9));
  std::vector<PlotAxis::Tick> ticks;
  for (auto i = std::llround(std::ceil(low / step - 1e-6)); i <= high / step + 1e-6; ++i) {
    ticks.push_back(tick_at(i * step));
    if (decimals < 1 || decimals > 4) continue;
    ticks.back().label = fmt::format("{}{:.{}f}", i < 0 ? "−" : "", std::abs(i * step), decimals);
  }
  return ticks;
}

// Linear, from the least value to the greatest, or about them if they are as good as equal.
PlotAxis spanning(std::vector<double> values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  PlotAxis axis;
  axis.values = std::move(values);
  if (axis.values.empty()) return axis;
  axis.low = axis.values.front();
  axis.high = axis.values.back();
  const double size = std::max(std::abs(axis.low), std::abs(axis.high));
  if (axis.high - axis.low > 1e-6 * size + tiny) return axis;
  axis.low -= size > tiny ? size / 10 : 0;
  axis.high += size > tiny ? size / 10 : 1;
  return axis;
}

bool labels_fit(const PlotAxis& axis, double room) {
  const auto collide = [&](const PlotAxis::Tick& a, const PlotAxis::Tick& b) {
    const double gap = room * (axis.fraction(b.value) - axis.fraction(a.value));
    return gap < (text_width(a.label) + text_width(b.label)) / 2 + 0.35;
  };
  return std::ranges::adjacent_find(axis.ticks, collide) == axis.ticks.end();
}

// Evenly spaced values, such as steps or ranks, stay linear however many decades they span.
bool suits_log(const std::vector<double>& values) {
  const std::vector<double> positive(std::ranges::upper_bound(values, 0.0), values.end());
  if (positive.size() < 3 || values.front() < 0 || positive.front() < tiny) return false;
  const double ratio = positive.back() / positive.front();
  if (ratio < least_log_ratio) return false;
  double linear_error = 0;
  double log_error = 0;
  for (std::size_t i = 0; i < positive.size(); ++i) {
    const double even = i / (positive.size() - 1.0);
    const double linear = (positive[i] - positive.front()) / (positive.back() - positive.front());
    linear_error += std::abs(linear - even);
    log_error += std::abs(std::log(positive[i] / positive.front()) / std::log(ratio) - even);
  }
  return log_error < linear_error;
}

// 1, 2 and 5 in each decade at stride 0, and otherwise every so many powers of ten.
std::vector<PlotAxis::Tick> decades(const PlotAxis& axis, int stride) {
  std::vector<PlotAxis::Tick> ticks;
  if (axis.has_break()) ticks.push_back(tick_at(0));
  const double first = axis.values[axis.has_break() ? 1 : 0];
  for (int e = static_cast<int>(std::floor(std::log10(first))); e <= std::log10(axis.high) + 1e-9;
       ++e) {
    for (const double factor : {1, 2, 5}) {
      const double value = factor * std::pow(10.0, e);
      const bool is_inside = value >= first * (1 - 1e-9) && value <= axis.high * (1 + 1e-9);
      if (is_inside && (stride == 0 || (factor == 1 && e % stride == 0))) {
        ticks.push_back(tick_at(value));
      }
    }
  }
  return ticks;
}

}  // namespace

bool is_drawable(double value) {
  return std::abs(value) < 1 / tiny;
}

double PlotAxis::fraction(double value) const {
  if (scale == Scale::linear) return (value - low) / (high - low);
  if (scale == Scale::log) return std::log(std::max(value, low) / low) / std::log(high / low);
  return (std::ranges::lower_bound(values, value) - values.begin() + 0.5) / values.size();
}

PlotAxis vertical_axis(std::vector<double> values) {
  PlotAxis axis = spanning(std::move(values));
  const double step = round_step((axis.high - axis.low) / 6);
  // A band that strays just past 100% does not earn a tick at 120.
  axis.low = std::max(step * std::floor(axis.low / step + 1e-6), axis.low - 0.6 * step);
  axis.high = std::min(step * std::ceil(axis.high / step - 1e-6), axis.high + 0.6 * step);
  axis.ticks = multiples(step, axis.low, axis.high);
  return axis;
}

PlotAxis horizontal_axis(std::vector<double> values, double room) {
  PlotAxis axis = spanning(std::move(values));
  if (suits_log(axis.values)) {
    axis.scale = PlotAxis::Scale::log;
    if (axis.has_break()) axis.low = axis.values[1] * std::pow(axis.values[1] / axis.high, 0.25);
  }
  if (!axis.values.empty() && axis.values.size() <= few_values) {
    for (const double value : axis.values) axis.ticks.push_back(tick_at(value));
    const auto is_short = [](const PlotAxis::Tick& tick) { return tick.label.size() <= 7; };
    if (std::ranges::all_of(axis.ticks, is_short) && labels_fit(axis, room)) return axis;
  }
  if (axis.scale == PlotAxis::Scale::log) {
    int stride = 0;
    do axis.ticks = decades(axis, stride++);
    while (axis.ticks.size() > few_values || !labels_fit(axis, room));
    return axis;
  }
  double step = round_step((axis.high - axis.low) / 7);
  // Counts from 1, and recall from its first level, look best from 0.
  if (axis.low > 0 && axis.low <= step / 2) axis.low = 0;
  do {
    axis.ticks = multiples(step, axis.low, axis.high);
    step = round_step(1.5 * step);
  } while (!labels_fit(axis, room));
  return axis;
}

PlotAxis slot_axis(std::vector<double> values, double room) {
  PlotAxis axis = spanning(std::move(values));
  if (axis.values.empty()) return axis;
  axis.scale = PlotAxis::Scale::slots;
  for (std::size_t stride = 1;; stride = std::lround(round_step(1.5 * stride))) {
    axis.ticks.clear();
    for (std::size_t i = stride - 1; i < axis.values.size(); i += stride) {
      const PlotAxis::Tick tick = tick_at(axis.values[i]);
      if (axis.ticks.empty() || axis.ticks.back().label != tick.label) axis.ticks.push_back(tick);
    }
    if (axis.ticks.size() <= few_values + 3 && labels_fit(axis, room)) return axis;
  }
}

}  // namespace taskdict::report
