// How the lines of plots are told apart: by colour, and without it by marker and dash.
#pragma once

#include <map>
#include <span>

#include "report/document.hpp"

namespace taskdict::report {

struct LineStyle {
  std::size_t number = 0;
  bool is_quoted = false;  ///< Dotted, with hollow markers.

  std::string_view colour() const;
  /// SVG elements. `path` is path data.
  std::string stroke(std::string_view path) const;
  std::string marker(double x, double y, double radius) const;
  std::string bar(double x, double y, double width, double height) const;
};

/// A name keeps its pen throughout, and names that share a plot have different ones.
class LineStyles {
 public:
  explicit LineStyles(std::span<const Plot* const> plots);

  LineStyle of(const Plot::Line& line) const { return {numbers_.at(line.name), line.is_quoted}; }

 private:
  std::map<std::string, std::size_t> numbers_;
};

}  // namespace taskdict::report
