#include "report/line_styles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

namespace taskdict::report {
namespace {

// Okabe and Ito's colours without their yellow, then some of Tol's muted ones.
constexpr std::array<std::string_view, 12> pen_colours = {
    "#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9",
    "#222222", "#882255", "#999933", "#332288", "#44aa99", "#888888"};
constexpr std::array<std::string_view, 5> pen_dashes = {"none", "7 3", "9 3 2 3", "3 3", "13 4"};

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

}  // namespace

std::string_view LineStyle::colour() const {
  return pen_colours[number % pen_colours.size()];
}

std::string LineStyle::stroke(std::string_view path) const {
  return fmt::format(
      R"(<path d="{}" fill="none" stroke="{}" stroke-width="1.6" stroke-dasharray="{}"{}/>)", path,
      colour(), is_quoted ? "0.1 3.6" : pen_dashes[number / 4 % pen_dashes.size()],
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

}  // namespace taskdict::report
