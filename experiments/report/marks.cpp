#include "report/marks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace taskdict::report {
namespace {

// A longer curve has a band in place of error bars, and markers on only some of its points.
constexpr std::size_t few_dots = 9;
constexpr std::size_t markers_on_curve = 5;

std::string path_step(bool draws, double x, double y) {
  return fmt::format("{}{:.1f} {:.1f}", draws ? 'L' : 'M', x, y);
}

std::string error_bar(const Dot& dot, double x, double cap, const Frame& frame,
                      std::string_view colour) {
  if (dot.low == dot.high) return "";
  return fmt::format(
      R"(<path d="M{0:.1f} {1:.1f}V{2:.1f}M{3:.1f} {1:.1f}h{4:.1f}M{3:.1f} {2:.1f}h{4:.1f}" )"
      R"(stroke="{5}" stroke-width="0.9"/>)",
      x, frame.down(dot.low), frame.down(dot.high), x - cap, 2 * cap, colour);
}

std::string band(const std::vector<Dot>& dots, const Frame& frame, const LineStyle& pen) {
  if (std::ranges::all_of(dots, [](const Dot& dot) { return dot.low == dot.high; })) return "";
  std::string path;
  for (std::size_t first = 0, end = 0; first < dots.size(); first = end) {
    for (; end == first || (end < dots.size() && dots[end].follows); ++end) {
      path += path_step(end > first, frame.across(dots[end].x), frame.down(dots[end].high));
    }
    for (std::size_t i = end; i-- > first;) {
      path += path_step(true, frame.across(dots[i].x), frame.down(dots[i].low));
    }
  }
  return fmt::format(R"(<path d="{}" fill="{}" fill-opacity="0.14"/>)", path, pen.colour());
}

// `phase`, from 0 to 1, keeps the markers of long curves that coincide off each other.
std::string curve(const std::vector<Dot>& dots, const Frame& frame, const LineStyle& pen,
                  bool marks_all, double phase) {
  const std::size_t stride = marks_all ? 1 : dots.size() / markers_on_curve;
  std::string path;
  std::string markers;
  for (std::size_t i = 0; i < dots.size(); ++i) {
    const double x = frame.across(dots[i].x);
    const double y = frame.down(dots[i].y);
    path += path_step(dots[i].follows, x, y);
    if (marks_all) markers += error_bar(dots[i], x, 2.5, frame, pen.colour());
    const bool is_alone = !dots[i].follows && (i + 1 == dots.size() || !dots[i + 1].follows);
    if (is_alone || i % stride == static_cast<std::size_t>(phase * stride)) {
      markers += pen.marker(x, y, marks_all ? 3 : 2.5);
    }
  }
  return dots.empty() ? "" : pen.stroke(path) + markers;
}

// The bars of one slot stand in the order of the legend.
std::string bars(const std::vector<Dot>& dots, const Frame& frame, const LineStyle& pen,
                 double place, double places) {
  std::string svg;
  for (const Dot& dot : dots) {
    const double slot = (frame.right - frame.left) / frame.x.values.size();
    const double width = std::min(0.82 * slot / places, 36.0);
    const double x = frame.across(dot.x) + (place - places / 2) * width;
    const double height = std::abs(frame.down(dot.y) - frame.down(0));
    if (dot.y != 0) svg += pen.bar(x, frame.down(std::max(dot.y, 0.0)), 0.92 * width, height);
    svg += error_bar(dot, x + 0.46 * width, std::min(width / 4, 2.5), frame, "#222");
  }
  return svg;
}

}  // namespace

std::vector<Dot> dots_of(const Plot::Line& line) {
  std::vector<Dot> dots;
  bool follows = false;
  for (std::size_t i = 0; i < std::min(line.x.size(), line.y.size()); ++i) {
    const bool is_drawn = is_drawable(line.x[i]) && is_drawable(line.y[i]);
    const bool is_spread = i < line.spread.size() && is_drawable(line.spread[i]);
    const double spread = is_spread ? std::max(line.spread[i], 0.0) : 0;
    const double y = line.y[i];
    if (is_drawn) dots.push_back({line.x[i], y, y - spread, y + spread, follows});
    follows = is_drawn;
  }
  return dots;
}

std::string marks_svg(const Plot& plot, const Frame& frame, const LineStyles& pens) {
  std::string bands;
  std::string svg;
  const double count = plot.lines.size();
  for (std::size_t i = 0; i < plot.lines.size(); ++i) {
    const std::vector<Dot> dots = dots_of(plot.lines[i]);
    const LineStyle pen = pens.of(plot.lines[i]);
    if (plot.style == Plot::Style::bars) {
      svg += bars(dots, frame, pen, i, count);
    } else {
      const bool marks_all = plot.style == Plot::Style::points || dots.size() <= few_dots;
      if (!marks_all) bands += band(dots, frame, pen);
      svg += curve(dots, frame, pen, marks_all, (i + 0.5) / count);
    }
    svg += '\n';
  }
  return bands + svg;
}

}  // namespace taskdict::report
