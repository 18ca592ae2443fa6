#include "report/plot.hpp"

#include <rapidcheck/gtest.h>

#include "support/support.hpp"

namespace taskdict::report {
namespace {

std::string labels_of(const PlotAxis& axis) {
  std::string labels;
  for (const PlotAxis::Tick& tick : axis.ticks) labels += (labels.empty() ? "" : " ") + tick.label;
  return labels;
}

std::vector<double> counting_to(Index last) {
  const std::vector<Index> numbers = numbers_between(1, last + 1);
  return {numbers.begin(), numbers.end()};
}

TEST(PlotAxis, TicksAreRound) {
  EXPECT_EQ(labels_of(vertical_axis({0.03, 0.97})), "0.0 0.2 0.4 0.6 0.8 1.0");
  EXPECT_EQ(labels_of(vertical_axis({-19, 38})), "−20 −10 0 10 20 30 40");
  EXPECT_EQ(labels_of(vertical_axis({3, 101})), "0 20 40 60 80 100");
  EXPECT_EQ(labels_of(horizontal_axis(counting_to(1000), 24)), "0 200 400 600 800 1000");
  EXPECT_EQ(labels_of(horizontal_axis({15, 20, 25, 30, 50}, 24)), "15 20 25 30 50");
  EXPECT_EQ(labels_of(slot_axis(counting_to(32), 24)), "5 10 15 20 25 30");
}

TEST(PlotAxis, DecadesAreEvenlySpacedAndZeroStandsApart) {
  EXPECT_NEAR(horizontal_axis({16, 32, 64, 128, 256}, 24).fraction(64), 0.5, 1e-12);
  const PlotAxis axis = horizontal_axis({0, 0.001, 0.01, 0.1, 1, 10}, 24);
  EXPECT_TRUE(axis.has_break());
  EXPECT_EQ(axis.fraction(0), 0);
  EXPECT_NEAR(axis.fraction(0.001), 0.2, 1e-12);
  EXPECT_NEAR(axis.fraction(0.1), 0.6, 1e-12);
  EXPECT_EQ(horizontal_axis({-1, 1, 10, 100}, 24).scale, PlotAxis::Scale::linear);
}

RC_GTEST_PROP(PlotAxis, CoversAnyValuesWithDistinctTicks, (std::uint64_t seed)) {
  Random random(seed);
  const auto magnitude = [&](double most) {
    return std::pow(10.0, most * (2 * random.uniform() - 1));
  };
  const double offset = *rc::gen::element(0.0, 0.0, magnitude(20), -magnitude(20));
  const double scale = magnitude(*rc::gen::element(3, 20, 100));
  const double decades = *rc::gen::element(0.0, 0.3, 2.0, 40.0);
  std::vector<double> values(*rc::gen::inRange(1, 30));
  for (double& value : values) value = offset + scale * magnitude(decades);
  if (*rc::gen::arbitrary<bool>()) values.push_back(0);

  for (const PlotAxis& axis :
       {vertical_axis(values), horizontal_axis(values, 24), slot_axis(values, 24)}) {
    for (const double value : values) RC_ASSERT(std::abs(axis.fraction(value) - 0.5) < 0.501);
    RC_ASSERT(!axis.ticks.empty());
    RC_ASSERT(axis.ticks.size() <= 12U);
    for (const PlotAxis::Tick& tick : axis.ticks) {
      RC_ASSERT(std::abs(axis.fraction(tick.value) - 0.5) < 0.501);
      RC_ASSERT(std::ranges::count(axis.ticks, tick.label, &PlotAxis::Tick::label) == 1);
    }
  }
}

TEST(PlotMarks, ACurveGoesThroughItsPointsAndBreaksAtNaN) {
  const Plot plot = {"",
                     "",
                     "",
                     Plot::Style::curves,
                     {{"a", {0, 1, 2, 3, 4}, {0, 1, std::nan(""), 0.5, 0.25}, {0, 0, 0, 0.25}}}};
  const Frame frame = {horizontal_axis({0, 4}, 24), vertical_axis({0, 1}), 0, 40, 0, 100};
  EXPECT_THAT(marks_svg(plot, frame, LineStyles(std::array{&plot})),
              testing::AllOf(testing::HasSubstr("M0.0 100.0L10.0 0.0M30.0 50.0L40.0 75.0"),
                             testing::HasSubstr("M30.0 75.0V25.0")));
}

TEST(PlotPens, ANameKeepsItsPenAndADozenDifferWithoutColour) {
  Plot dozen;
  for (int i = 0; i < 12; ++i) dozen.lines.push_back({std::to_string(i), {}, {}, {}});
  const Plot earlier = {"", "", "", {}, {dozen.lines[7], {"other", {}, {}, {}}}};
  const Plot alone = {"", "", "", {}, {dozen.lines[3]}};
  const LineStyles styles(std::array<const Plot*, 3>{&earlier, &alone, &dozen});

  std::set<std::string_view> colours;
  std::set<std::string> shapes;
  for (const Plot::Line& line : dozen.lines) {
    const LineStyle line_style = styles.of(line);
    std::string svg = line_style.stroke("") + line_style.marker(0, 0, 3);
    while (svg.find('#') != std::string::npos) svg.erase(svg.find('#'), 7);
    shapes.insert(svg);
    colours.insert(line_style.colour());
  }
  EXPECT_EQ(colours.size(), 12U);
  EXPECT_EQ(shapes.size(), 12U);
  for (const Plot* plot : std::array<const Plot*, 2>{&earlier, &dozen}) {
    EXPECT_THAT(plot_svg(*plot, styles, Heading::omitted),
                testing::HasSubstr(std::string(styles.of(dozen.lines[7]).colour())));
  }
}

}  // namespace
}  // namespace taskdict::report
