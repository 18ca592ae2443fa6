#include "runner/findings.hpp"

#include <fmt/core.h>

#include <numeric>

namespace taskdict {
namespace {

// JSON writes a NaN as null.
double number_of(const Json& json) {
  return json.is_null() ? NAN : json.get<double>();
}

std::vector<double> numbers_of(const Json& list) {
  std::vector<double> numbers(list.size());
  std::ranges::transform(list, numbers.begin(), number_of);
  return numbers;
}

std::string name_with_part(const Setting& setting, const std::string& part) {
  if (part.empty()) return setting.name();
  return setting.name() == "default" ? part : setting.name() + ", " + part;
}

std::string summary_of(const Series& series) {
  const int digits = series.metric == "atoms" ? 0 : 4;
  // The spread of the headline measures is enough; metrics.json has every value.
  if (series.spread() < 0 || (series.metric != "map" && series.metric != "accuracy")) {
    return fmt::format("{:.{}f}", series.mean(), digits);
  }
  return fmt::format("{:.4f} +- {:.4f}", series.mean(), series.spread());
}

}  // namespace

double Series::mean() const {
  return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

double Series::spread() const {
  if (values.size() < 2) return -1;
  const double centre = mean();
  double square = 0;
  for (const double value : values) square += std::pow(value - centre, 2);
  return std::sqrt(square / (values.size() - 1));
}

std::vector<Series> Finding::series() const {
  std::vector<Series> all;
  for (const Record& record : splits) {
    for (const Score& score : record.scores) {
      const auto same = std::ranges::find_if(all, [&](const Series& series) {
        return series.part == score.part && series.metric == score.metric;
      });
      Series& series =
          same != all.end() ? *same : all.emplace_back(Series{score.part, score.metric, {}});
      series.values.push_back(score.value);
    }
  }
  return all;
}

Index position_in(Words& names, const std::string& name) {
  const Index position = std::ranges::find(names, name) - names.begin();
  if (position == std::ssize(names)) names.push_back(name);
  return position;
}

Json results_to_json(std::span<const Finding> findings) {
  Json list = Json::array();
  for (const Finding& finding : findings) {
    Words chosen;
    for (const Record& record : finding.splits) {
      if (!record.chosen.empty()) chosen.push_back(record.chosen);
    }
    for (const Series& series : finding.series()) {
      list.push_back({{"method", finding.method},
                      {"setting", name_with_part(finding.setting, series.part)},
                      {"metric", series.metric},
                      {"values", series.values},
                      {"mean", series.mean()}});
      if (!chosen.empty()) list.back()["chosen"] = chosen;
    }
  }
  return list;
}

std::string results_to_text(std::span<const Finding> findings) {
  Words rows = {"method"};
  Words columns = {"method"};
  std::map<std::pair<Index, Index>, std::string> cells;  // By column and row.
  for (const Finding& finding : findings) {
    for (const Series& series : finding.series()) {
      const std::string setting = name_with_part(finding.seen, series.part);
      const Index row =
          position_in(rows, finding.method + (setting == "default" ? "" : ", " + setting));
      const Index column = position_in(columns, series.metric);
      cells[{column, 0}] = series.metric;
      cells[{column, row}] = summary_of(series);
    }
  }

  std::size_t start = 0;
  for (const auto& [place, cell] : cells) {
    const auto [column, row] = place;
    if (row == 0) start = std::ranges::max(rows, {}, &std::string::size).size() + 2;
    rows[row] = fmt::format("{:<{}}{}", rows[row], start, cell);
  }
  std::string table;
  for (const std::string& line : rows) table += line + "\n";
  return table;
}

Json record_to_json(const Record& record) {
  Json json = {{"chosen", record.chosen},
               {"seconds", record.seconds},
               {"scores", Json::array()},
               {"curves", Json::array()}};
  for (const auto& [part, metric, value] : record.scores) {
    json["scores"].push_back({{"part", part}, {"metric", metric}, {"value", value}});
  }
  for (const auto& [title, x_label, y_label, x, y] : record.curves) {
    json["curves"].push_back(
        {{"title", title}, {"x_label", x_label}, {"y_label", y_label}, {"x", x}, {"y", y}});
  }
  return json;
}

Record record_from_json(const Json& json) {
  Record record{{}, {}, json.at("seconds"), json.at("chosen")};
  for (const Json& score : json.at("scores")) {
    record.scores.push_back({score.at("part"), score.at("metric"), number_of(score.at("value"))});
  }
  for (const Json& curve : json.at("curves")) {
    record.curves.push_back({curve.at("title"), curve.at("x_label"), curve.at("y_label"),
                             numbers_of(curve.at("x")), numbers_of(curve.at("y"))});
  }
  return record;
}

}  // namespace taskdict
