#include "cli/results.hpp"

#include <fmt/core.h>

#include <numeric>

namespace taskdict {
namespace {

// The position of `name`, which is appended if it is new.
Index position_in(std::vector<std::string>& names, const std::string& name) {
  const Index position = std::ranges::find(names, name) - names.begin();
  if (position == std::ssize(names)) names.push_back(name);
  return position;
}

}  // namespace

double Results::Series::mean() const {
  return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

std::string Results::Series::summary() const {
  const int digits = metric == "atoms" ? 0 : 4;
  // The spread of the headline measures is enough; metrics.json has every value.
  const bool shows_spread = values.size() > 1 && (metric == "map" || metric == "accuracy");
  if (!shows_spread) return fmt::format("{:.{}f}", mean(), digits);
  double square = 0;
  for (const double value : values) square += std::pow(value - mean(), 2) / (values.size() - 1);
  return fmt::format("{:.4f} +- {:.4f}", mean(), std::sqrt(square));
}

void Results::add(const std::string& method, const std::string& setting, const std::string& metric,
                  double value) {
  for (Series& series : series_) {
    if (series.method == method && series.setting == setting && series.metric == metric) {
      series.values.push_back(value);
      return;
    }
  }
  series_.push_back({method, setting, metric, {value}});
}

Json Results::to_json() const {
  Json list = Json::array();
  for (const Series& series : series_) {
    list.push_back({{"method", series.method},
                    {"setting", series.setting},
                    {"metric", series.metric},
                    {"values", series.values},
                    {"mean", series.mean()}});
  }
  return list;
}

std::string Results::to_table() const {
  std::vector<std::string> rows = {"method"};
  std::vector<std::string> columns = {"method"};
  Matrix<std::string> cells(std::ssize(series_) + 1, std::ssize(series_) + 1);
  cells(0, 0) = "method";
  for (const Series& series : series_) {
    const Index row = position_in(rows, series.row_name());
    const Index column = position_in(columns, series.metric);
    cells(row, 0) = series.row_name();
    cells(0, column) = series.metric;
    cells(row, column) = series.summary();
  }

  std::vector<std::string> lines(rows.size());
  for (Index column = 0; column < std::ssize(columns); ++column) {
    const std::size_t start =
        column == 0 ? 0 : std::ranges::max(lines, {}, &std::string::size).size() + 2;
    for (Index row = 0; row < std::ssize(rows); ++row) {
      if (!cells(row, column).empty())
        lines[row] = fmt::format("{:<{}}{}", lines[row], start, cells(row, column));
    }
  }
  std::string table;
  for (const std::string& line : lines) table += line + "\n";
  return table;
}

}  // namespace taskdict
