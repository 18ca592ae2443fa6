#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "report/plot.hpp"

namespace taskdict::report {
namespace {

// Okabe and Ito's colours without their yellow, then some of Tol's muted ones.
constexpr std::array<std::string_view, 12> line_colours = {
    "#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9",
    "#222222", "#882255", "#999933", "#332288", "#44aa99", "#888888"};
constexpr std::array<std::string_view, 5> line_dashes = {"none", "7 3", "9 3 2 3", "3 3", "13 4"};

// A regular polygon or star, of about the area of the unit circle.
struct Outline {
  int corners;
  double turn;  // Of the first corner from the top, in corners.
  double outer;
  double inner;  // Of every second corner.
};
constexpr std::array<Outline, 7> outlines = {{{16, 0, 1, 1},
                                              {4, 0.5, 1.25, 1.25},
                                              {3, 0, 1.45, 1.45},
                                              {4, 0, 1.3, 1.3},
                                              {3, 0.5, 1.45, 1.45},
                                              {10, 0, 1.55, 0.7},
                                              {8, 1, 1.65, 0.6}}};

// A longer curve has a band in place of error bars, and markers on only some of its points.
constexpr std::size_t few_dots = 9;
constexpr std::size_t markers_on_curve = 5;

std::string path_step(bool draws, double x, double y) {
  return fmt::format("{}{:.1f} {:.1f}", draws ? 'L' : 'M', x, y);
}

std::string error_bar(const DataPoint& dot, double x, double cap, const Frame& frame,
                      std::string_view colour) {
  if (dot.low == dot.high) return "";
  return fmt::format(
      R"(<path d="M{0:.1f} {1:.1f}V{2:.1f}M{3:.1f} {1:.1f}h{4:.1f}M{3:.1f} {2:.1f}h{4:.1f}" )"
      R"(stroke="{5}" stroke-width="0.9"/>)",
      x, frame.down(dot.low), frame.down(dot.high), x - cap, 2 * cap, colour);
}

std::string band(const std::vector<DataPoint>& dots, const Frame& frame,
                 const LineStyle& line_style) {
  if (std::ranges::all_of(dots, [](const DataPoint& dot) { return dot.low == dot.high; }))
    return "";
  std::string path;
  for (std::size_t first = 0, end = 0; first < dots.size(); first = end) {
    for (; end == first || (end < dots.size() && dots[end].follows); ++end) {
      path += path_step(end > first, frame.across(dots[end].x), frame.down(dots[end].high));
    }
    for (std::size_t i = end; i-- > first;) {
      path += path_step(true, frame.across(dots[i].x), frame.down(dots[i].low));
    }
  }
  return fmt::format(R"(<path d="{}" fill="{}" fill-opacity="0.14"/>)", path, line_style.colour());
}

// `phase`, from 0 to 1, keeps the markers of long curves that coincide off each other.
std::string curve(const std::vector<DataPoint>& dots, const Frame& frame,
                  const LineStyle& line_style, bool marks_all, double phase) {
  const std::size_t stride = marks_all ? 1 : dots.size() / markers_on_curve;
  std::string path;
  std::string markers;
  for (std::size_t i = 0; i < dots.size(); ++i) {
    const double x = frame.across(dots[i].x);
    const double y = frame.down(dots[i].y);
    path += path_step(dots[i].follows, x, y);
    if (marks_all) markers += error_bar(dots[i], x, 2.5, frame, line_style.colour());
    const bool is_alone = !dots[i].follows && (i + 1 == dots.size() || !dots[i + 1].follows);
    if (is_alone || i % stride == static_cast<std::size_t>(phase * stride)) {
      markers += line_style.marker(x, y, marks_all ? 3 : 2.5);
    }
  }
  return dots.empty() ? "" : line_style.stroke(path) + markers;
}

// The bars of one slot stand in the order of the legend.
std::string bars(const std::vector<DataPoint>& dots, const Frame& frame,
                 const LineStyle& line_style, double place, double places) {
  std::string svg;
  for (const DataPoint& dot : dots) {
    const double slot = (frame.right - frame.left) / frame.x.values.size();
    const double width = std::min(0.82 * slot / places, 36.0);
    const double x = frame.across(dot.x) + (place - places / 2) * width;
    const double height = std::abs(frame.down(dot.y) - frame.down(0));
    if (dot.y != 0)
      svg += line_style.bar(x, frame.down(std::max(dot.y, 0.0)), 0.92 * width, height);
    svg += error_bar(dot, x + 0.46 * width, std::min(width / 4, 2.5), frame, "#222");
  }
  return svg;
}

}  // namespace

std::string_view LineStyle::colour() const {
  return line_colours[number % line_colours.size()];
}

std::string LineStyle::stroke(std::string_view path) const {
  return fmt::format(
      R"(<path d="{}" fill="none" stroke="{}" stroke-width="1.6" stroke-dasharray="{}"{}/>)", path,
      colour(), is_quoted ? "0.1 3.6" : line_dashes[number / 4 % line_dashes.size()],
      is_quoted ? R"( stroke-linecap="round")" : "");
}

std::string LineStyle::marker(double x, double y, double radius) const {
  const Outline& outline = outlines[number % outlines.size()];
  std::string points;
  for (int i = 0; i < outline.corners; ++i) {
    const double angle = 2 * std::numbers::pi * (i + outline.turn) / outline.corners;
    const double reach = radius * (i % 2 == 0 ? outline.outer : outline.inner);
    points +=
        fmt::format("{:.1f},{:.1f} ", x + reach * std::sin(angle), y - reach * std::cos(angle));
  }
  return fmt::format(R"(<polygon points="{}" fill="{}" stroke="{}" stroke-width="{}"/>)", points,
                     is_quoted ? "#fff" : colour(), colour(), is_quoted ? 1.2 : 0.5);
}

std::string LineStyle::bar(double x, double y, double width, double height) const {
  return fmt::format(
      R"(<rect x="{:.2f}" y="{:.1f}" width="{:.2f}" height="{:.1f}" fill="{}" stroke="{}"/>)", x, y,
      width, height, is_quoted ? "#fff" : colour(), is_quoted ? colour() : "none");
}

// Greedy colouring of the graph that joins the names of each plot.
LineStyles::LineStyles(std::span<const Plot* const> plots) {
  std::map<std::string, std::set<std::string>> neighbours;
  for (const Plot* plot : plots) {
    for (const Plot::Line& line : plot->lines) {
      for (const Plot::Line& other : plot->lines) neighbours[line.name].insert(other.name);
    }
  }
  for (const Plot* plot : plots) {
    for (const Plot::Line& line : plot->lines) {
      std::set<std::size_t> taken;
      for (const std::string& name : neighbours[line.name]) {
        if (numbers_.contains(name)) taken.insert(numbers_[name]);
      }
      std::size_t number = 0;
      while (taken.contains(number)) ++number;
      numbers_.try_emplace(line.name, number);
    }
  }
}

std::vector<DataPoint> drawable_points(const Plot::Line& line) {
  std::vector<DataPoint> dots;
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

std::string marks_svg(const Plot& plot, const Frame& frame, const LineStyles& styles) {
  std::string bands;
  std::string svg;
  const double count = plot.lines.size();
  for (std::size_t i = 0; i < plot.lines.size(); ++i) {
    const std::vector<DataPoint> dots = drawable_points(plot.lines[i]);
    const LineStyle line_style = styles.of(plot.lines[i]);
    if (plot.style == Plot::Style::bars) {
      svg += bars(dots, frame, line_style, i, count);
    } else {
      const bool marks_all = plot.style == Plot::Style::points || dots.size() <= few_dots;
      if (!marks_all) bands += band(dots, frame, line_style);
      svg += curve(dots, frame, line_style, marks_all, (i + 0.5) / count);
    }
    svg += '\n';
  }
  return bands + svg;
}

}  // namespace taskdict::report
