// The range, the scale and the ticks of one side of a plot.
#pragma once

#include <string>
#include <vector>

namespace taskdict::report {

/// False for NaN, and for sizes whose differences could overflow.
bool is_drawable(double value);

struct Axis {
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
Axis vertical_axis(std::vector<double> values);
/// Logarithmic if the values are spread more evenly so. A few values are their own ticks.
Axis horizontal_axis(std::vector<double> values, double room);
Axis slot_axis(std::vector<double> values, double room);

}  // namespace taskdict::report
