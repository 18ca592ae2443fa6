#include "runner/grid.hpp"

#include <fmt/format.h>

namespace taskdict {

void Grid::put(const std::string& row, const std::string& column, const Series& series) {
  const double scale = is_fraction(series.metric) ? 100 : 1;
  const int decimals = series.metric == "rmse" ? 4 : series.metric == "atoms" ? 0 : 1;
  const report::Figure figure{scale * series.mean(), scale * series.spread(), decimals};
  entries_[{position_in(rows_, row), position_in(columns_, column)}] = {figure, series.metric};
}

void Grid::quote(const std::string& row, const std::string& column, double percent,
                 const std::string& source) {
  // A paper's method may bear the name of one of ours.
  const Index same = std::ranges::find(rows_, row) - rows_.begin();
  const bool clashes = same < std::ssize(rows_) && !is_quoted(same);
  const int decimals = std::abs(percent * 10 - std::round(percent * 10)) < 1e-9 ? 1 : 2;
  entries_[{position_in(rows_, clashes ? row + ", as published" : row),
            position_in(columns_, column)}] = {{percent, -1, decimals}, ""};
  position_in(sources_, source);
}

const Grid::Entry* Grid::find(Index row, Index column) const {
  const auto entry = entries_.find({row, column});
  return entry == entries_.end() ? nullptr : &entry->second;
}

bool Grid::is_quoted(Index row) const {
  return entries_.lower_bound({row, 0})->second.metric.empty();
}

bool Grid::is_best(Index row, Index column) const {
  const Entry& entry = *find(row, column);
  if (entry.metric.empty() || entry.metric == "atoms") return false;
  bool beats_one = false;
  for (Index other = 0; other < std::ssize(rows_); ++other) {
    const Entry* rival = find(other, column);
    if (rival == nullptr || rival->metric.empty()) continue;
    if (is_better(entry.metric, rival->figure.mean, entry.figure.mean)) return false;
    beats_one |= is_better(entry.metric, entry.figure.mean, rival->figure.mean);
  }
  return beats_one;
}

report::Table Grid::to_table(const std::string& title, const std::string& corner) const {
  report::Table table{title, "", {corner}, {}};
  if (!sources_.empty())
    table.note = fmt::format("Quoted rows were not measured here. They are from {}.",
                             fmt::join(sources_, "; "));
  table.columns.insert(table.columns.end(), columns_.begin(), columns_.end());
  for (Index i = 0; i < std::ssize(rows_); ++i) {
    report::Table::Row& row = table.rows.emplace_back(report::Table::Row{{rows_[i]}, is_quoted(i)});
    row.cells.resize(1 + columns_.size());
    for (Index j = 0; j < std::ssize(columns_); ++j) {
      if (find(i, j) == nullptr) continue;
      row.cells[1 + j].emplace<report::Figure>(find(i, j)->figure).is_best = is_best(i, j);
    }
  }
  return table;
}

report::Plot Grid::to_plot(const std::string& title, const std::string& x_label,
                           const std::string& y_label) const {
  report::Plot plot{title, x_label, y_label, report::Plot::Style::points, {}};
  std::map<double, Index> places;
  for (Index j = 0; j < std::ssize(columns_); ++j) {
    char* end = nullptr;
    places[std::strtod(columns_[j].c_str(), &end)] = j;
    if (*end != '\0' || columns_[j].empty() || columns_.size() == 1) return plot;
  }
  for (Index i = 0; i < std::ssize(rows_); ++i) {
    report::Plot::Line& line =
        plot.lines.emplace_back(report::Plot::Line{rows_[i], {}, {}, {}, is_quoted(i)});
    for (const auto& [x, j] : places) {
      const Entry* entry = find(i, j);
      if (entry == nullptr) continue;
      line.x.push_back(x);
      line.y.push_back(entry->figure.mean);
      if (entry->figure.spread >= 0) line.spread.push_back(entry->figure.spread);
    }
    if (line.spread.size() != line.y.size()) line.spread.clear();
  }
  return plot;
}

}  // namespace taskdict
