// The data of a plot as SVG: curves, bands, markers, bars and error bars.
#pragma once

#include "report/axis.hpp"
#include "report/line_styles.hpp"

namespace taskdict::report {

/// A drawable point of a line. `low` and `high` are y less and plus its spread.
struct Dot {
  double x;
  double y;
  double low;
  double high;
  bool follows;  ///< No point was left out between it and the one before.
};

std::vector<Dot> dots_of(const Plot::Line& line);

/// Where the two axes lie in the picture, whose y runs downwards.
struct Frame {
  Axis x;
  Axis y;
  double left = 0;
  double right = 0;
  double top = 0;
  double bottom = 0;

  double across(double value) const { return left + (right - left) * x.fraction(value); }
  double down(double value) const { return bottom - (bottom - top) * y.fraction(value); }
};

std::string marks_svg(const Plot& plot, const Frame& frame, const LineStyles& pens);

}  // namespace taskdict::report
