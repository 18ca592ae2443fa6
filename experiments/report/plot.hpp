#pragma once

#include "report/line_styles.hpp"

namespace taskdict::report {

/// A page gives the title in a caption, and a file has to draw it.
enum class Heading { omitted, drawn };

/// An `svg` element that needs no style sheet and has no ids. The legend is under the axes.
std::string plot_svg(const Plot& plot, const LineStyles& pens, Heading heading);

}  // namespace taskdict::report
