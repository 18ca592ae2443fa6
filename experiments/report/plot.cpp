#include "report/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "report/text.hpp"

namespace taskdict::report {
namespace {

constexpr double plot_width = 370;
constexpr double legend_width = plot_width - 8;
constexpr double frame_height = 200;
constexpr double em = 12;
constexpr double small_em = 11;  // Of ticks and the legend.
constexpr double leading = 15;
constexpr double inset = 9;  // Between the ends of the x axis and the data.
constexpr double key_width = 31;

std::string label_svg(double x, double y, std::string_view anchor, std::string_view text,
                      std::string_view attributes = "") {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}"{}>{}</text>)", x, y, anchor,
                     attributes, escaped(text));
}

Frame frame_of(const Plot& plot, double top) {
  const bool has_bars = plot.style == Plot::Style::bars;
  std::vector<double> xs;
  std::vector<double> ys(has_bars ? 1 : 0, 0.0);
  for (const Plot::Line& line : plot.lines) {
    for (const DataPoint& dot : drawable_points(line)) {
      xs.push_back(dot.x);
      ys.insert(ys.end(), {dot.low, dot.high});
    }
  }
  Frame frame;
  frame.y = vertical_axis(std::move(ys));
  double widest = 2;
  for (const PlotAxis::Tick& tick : frame.y.ticks)
    widest = std::max(widest, text_width(tick.label));
  frame.left = 26 + widest * em + inset;
  frame.right = plot_width - 14 - inset;
  frame.top = top;
  frame.bottom = top + frame_height;
  const double room = (frame.right - frame.left) / em;
  frame.x = has_bars ? slot_axis(std::move(xs), room) : horizontal_axis(std::move(xs), room);
  return frame;
}

std::string axes_svg(const Frame& frame) {
  const double left = frame.left - inset;
  const double right = frame.right + inset;
  std::string grid;
  std::string rule = fmt::format("M{:.1f} {}H{}", left, frame.bottom, right);
  std::string labels;
  for (const auto& [value, label] : frame.y.ticks) {
    grid += fmt::format("M{:.1f} {:.1f}H{}", left, frame.down(value), right);
    labels += label_svg(left - 5, frame.down(value) + 4, "end", label);
  }
  for (const auto& [value, label] : frame.x.ticks) {
    const double x = frame.across(value);
    rule += fmt::format("M{:.1f} {}v4", x, frame.bottom);
    labels += label_svg(std::min(x, plot_width - text_width(label) * em / 2), frame.bottom + 17,
                        "middle", label);
  }
  if (frame.x.has_break()) {
    const double x = (frame.left + frame.across(frame.x.values[1])) / 2;
    rule += fmt::format("M{:.1f} {}l4 -8m4 0l-4 8", x - 4, frame.bottom + 4);
  }
  if (frame.x.values.empty()) {
    labels = label_svg((left + right) / 2, frame.top + frame_height / 2 - 4, "middle", "No data");
  }
  return fmt::format(R"(<path d="{}" stroke="#e4e7eb"/><path d="{}" stroke="#69727d"/>)"
                     R"(<g fill="#56606b" font-size="{}">{}</g>)",
                     grid, rule, small_em, labels);
}

std::string axis_names_svg(const Plot& plot, const Frame& frame) {
  const std::string scale = frame.x.scale == PlotAxis::Scale::log ? " (log scale)" : "";
  std::string svg;
  for (const auto& name : wrapped(plot.x_label + scale, (frame.right - frame.left) / em, 1)) {
    svg += label_svg((frame.left + frame.right) / 2, frame.bottom + 35, "middle", name);
  }
  for (const auto& name : wrapped(plot.y_label, (frame_height + 16) / em, 1)) {
    svg += label_svg(-(frame.top + frame.bottom) / 2, 13, "middle", name,
                     R"~( transform="rotate(-90)")~");
  }
  return svg;
}

std::string key_svg(Plot::Style style, const LineStyle& line_style, double x, double y) {
  if (style == Plot::Style::bars) return line_style.bar(x + 14, y - 5, 11, 10);
  return line_style.stroke(fmt::format("M{:.1f} {:.1f}h26", x, y)) +
         line_style.marker(x + 13, y, 3);
}

struct LegendEntry {
  LineStyle line_style;
  std::vector<std::string> lines;
  double width = 0;
};

// Of as many columns as fit, for entries that fill them row by row.
std::vector<double> column_widths(const std::vector<LegendEntry>& entries) {
  for (std::size_t count = entries.size();; --count) {
    std::vector<double> widths(count);
    for (std::size_t i = 0; i < entries.size(); ++i) {
      widths[i % count] = std::max(widths[i % count], entries[i].width);
    }
    if (count <= 1 || std::reduce(widths.begin(), widths.end()) <= legend_width) return widths;
  }
}

// `y` moves past it.
std::string legend_svg(const Plot& plot, const LineStyles& styles, double& y) {
  std::vector<LegendEntry> entries;
  for (const Plot::Line& line : plot.lines) {
    const std::string name = line.name + (line.is_quoted ? " (quoted)" : "");
    if (name.empty()) continue;
    entries.push_back(
        {styles.of(line), wrapped(name, (legend_width - key_width) / small_em, 3),
         std::min(key_width + small_em * (text_width(printable(name)) + 0.8), legend_width)});
  }
  const std::vector<double> widths = column_widths(entries);
  const double spare = legend_width - std::reduce(widths.begin(), widths.end());

  std::string svg;
  double x = 0;
  for (std::size_t i = 0; i < entries.size(); x += widths[i++ % widths.size()]) {
    if (i % widths.size() == 0) {
      x = (plot_width - legend_width) / 2 + std::min(spare / 2 + 24, spare);
      y += leading + 1;
    }
    svg += key_svg(plot.style, entries[i].line_style, x, y - 4);
    for (std::size_t k = 0; k < entries[i].lines.size(); ++k) {
      svg += label_svg(x + key_width, y += k > 0 ? leading : 0, "start", entries[i].lines[k]);
    }
  }
  return fmt::format(R"(<g font-size="{}">{}</g>)", small_em, svg);
}

}  // namespace

std::string plot_svg(const Plot& plot, const LineStyles& styles, Heading heading) {
  std::string svg;
  double y = 0;
  if (heading == Heading::drawn) {
    svg += R"(<rect width="100%" height="100%" fill="#fff"/>)";
    for (const std::string& line : wrapped(plot.title, plot_width / em / 1.2, 3)) {
      svg += label_svg(plot_width / 2, y += leading + 2, "middle", line, R"( font-weight="bold")");
    }
  }
  const Frame frame = frame_of(plot, y + 12);
  svg += axes_svg(frame) + axis_names_svg(plot, frame) + '\n' + marks_svg(plot, frame, styles);
  y = frame.bottom + 41;
  svg += legend_svg(plot, styles, y);
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
      R"(role="img" aria-label="{2}" font-family="Helvetica, Arial, sans-serif" font-size="{3}" )"
      R"(fill="#1d242b" stroke-linejoin="round">{4}</svg>)"
      "\n",
      plot_width, y + 8, escaped(plot.title), em, svg);
}

}  // namespace taskdict::report
