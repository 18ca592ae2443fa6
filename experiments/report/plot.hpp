// Plots as SVG: the axes (axis.cpp), the data (marks.cpp), and the frame and legend (plot.cpp).
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "report/document.hpp"

namespace taskdict::report {

/// False for NaN, and for sizes whose differences could overflow.
bool is_drawable(double value);

/// The range, the scale and the ticks of one side of a plot.
struct PlotAxis {
  enum class Scale {
    linear,
    log,    ///< 0, if it is among the values, stands at `low`, before a break.
    slots,  ///< Each of `values` has an equal share.
  };
  struct Tick {
    double value;
    std::string label;
  };

  Scale scale = Scale::linear;
  double low = 0;
  double high = 1;
  std::vector<double> values;  ///< Distinct and ascending.
  std::vector<Tick> ticks;

  /// From 0 at one end to 1 at the other.
  double fraction(double value) const;
  bool has_break() const { return scale == Scale::log && values.front() == 0; }
};

/// All three take drawable values, in any order, and cover them. `room` is the length in ems.
/// This one is linear, and ends on round numbers where they are near.
PlotAxis vertical_axis(std::vector<double> values);
/// Logarithmic if the values are spread more evenly so. A few values are their own ticks.
PlotAxis horizontal_axis(std::vector<double> values, double room);
PlotAxis slot_axis(std::vector<double> values, double room);

/// How lines are told apart: by colour, and without it by marker and dash.
struct LineStyle {
  std::size_t number = 0;
  bool is_quoted = false;  ///< Dotted, with hollow markers.

  std::string_view colour() const;
  /// SVG elements. `path` is path data.
  std::string stroke(std::string_view path) const;
  std::string marker(double x, double y, double radius) const;
  std::string bar(double x, double y, double width, double height) const;
};

/// A name keeps its style throughout, and names that share a plot have different ones.
class LineStyles {
 public:
  explicit LineStyles(std::span<const Plot* const> plots);

  LineStyle of(const Plot::Line& line) const { return {numbers_.at(line.name), line.is_quoted}; }

 private:
  std::map<std::string, std::size_t> numbers_;
};

/// A drawable point of a line. `low` and `high` are y less and plus its spread.
struct DataPoint {
  double x;
  double y;
  double low;
  double high;
  bool follows;  ///< No point was left out between it and the one before.
};

std::vector<DataPoint> drawable_points(const Plot::Line& line);

/// Where the two axes lie in the picture, whose y runs downwards.
struct Frame {
  PlotAxis x;
  PlotAxis y;
  double left = 0;
  double right = 0;
  double top = 0;
  double bottom = 0;

  double across(double value) const { return left + (right - left) * x.fraction(value); }
  double down(double value) const { return bottom - (bottom - top) * y.fraction(value); }
};

/// The data as curves, bands, markers, bars and error bars.
std::string marks_svg(const Plot& plot, const Frame& frame, const LineStyles& styles);

/// A page gives the title in a caption, and a file has to draw it.
enum class Heading { omitted, drawn };

/// An `svg` element that needs no style sheet and has no ids. The legend is under the axes.
std::string plot_svg(const Plot& plot, const LineStyles& styles, Heading heading);

}  // namespace taskdict::report
