#include "runner/presentation.hpp"

#include <fmt/format.h>

#include "runner/grid.hpp"

namespace taskdict {
namespace {

constexpr std::size_t most_lines = 12;

std::string metric_title(const std::string& metric) {
  static const std::map<std::string, std::string> titles = {
      {"map", "mAP"},
      {"known_map", "mAP, known"},
      {"unseen_map", "mAP, unseen"},
      {"mixed_map", "mAP, mixed"},
      {"nn", "Nearest neighbour"},
      {"first_tier", "First tier"},
      {"second_tier", "Second tier"},
      {"e_measure", "E-measure"},
      {"dcg", "DCG"},
      {"accuracy", "Accuracy"},
      {"clustering_accuracy", "Clustering accuracy"},
      {"f1", "F1"},
      {"rmse", "RMSE"},
      {"rank_correlation", "Rank correlation"},
      {"atoms", "Atoms"}};
  return (titles.contains(metric) ? titles.at(metric) : metric) +
         (is_fraction(metric) ? ", %" : "");
}

// The retrieval measures beside mAP get columns in the main table, but no tables of their own.
bool is_minor(const std::string& metric) {
  return metric != "map" &&
         std::ranges::count(retrieval_measures, metric,
                            &decltype(retrieval_measures)::value_type::first) > 0;
}

std::string part_title(const std::string& part) {
  return part.empty() ? "test" : part;
}

class Presenter {
 public:
  Presenter(std::span<const Finding> findings, const Design& design)
      : findings_(findings),
        design_(design),
        axis_(design.sweep.empty() ? nullptr : design.sweep.data()) {}

  // Without a sweep, columns are metrics or parts. With one, they are the values of its first axis.
  report::Section scores() {
    for (const Finding& finding : findings_) {
      for (const Series& series : finding.series()) {
        if (!series.part.empty()) position_in(parted_, series.metric);
      }
    }
    for (const Finding& finding : findings_) {
      for (const Series& series : finding.series()) place(finding, series);
    }
    for (const Quotation& quoted : design_.quoted) quote(quoted);

    report::Section section{"Scores", {report::Paragraph{method_note()}}};
    std::vector<report::Plot> plots;
    for (const std::string& title : titles_) {
      const auto& [grid, metric] = grids_.at(title);
      section.blocks.emplace_back(grid.to_table(title, axis_ ? axis_->name() + " =" : "Method"));
      if (axis_ != nullptr)
        plots.push_back(grid.to_plot(title, axis_->keys.back(), metric_title(metric)));
    }
    for (const report::Plot& plot : plots) {
      if (!plot.lines.empty() && !plot.title.ends_with("validation"))
        section.blocks.emplace_back(plot);
    }
    if (!design_.choose.empty()) section.blocks.emplace_back(choices());
    return section;
  }

  report::Section curves(const Setting& shown) const {
    Words titles;
    for (const Finding& finding : findings_) {
      for (const Trial::Curve& curve : finding.splits.front().curves)
        position_in(titles, curve.title);
    }
    report::Section section{"Curves", {}};
    for (const std::string& title : titles) {
      // Axes are fixed at the values of `shown`, one after the other, until the lines are few
      // enough.
      report::Plot plot;
      for (std::size_t fixed = 0; fixed <= shown.points.size(); ++fixed) {
        plot = curve_plot(title, {nullptr, {shown.points.begin(), shown.points.begin() + fixed}});
        if (plot.lines.size() <= most_lines) break;
      }
      if (!plot.lines.empty()) section.blocks.emplace_back(plot);
    }
    return section;
  }

 private:
  // The name of a finding among others that share its first `fixed` axes.
  std::string row_name(const Finding& finding, std::size_t fixed) const {
    Setting rest = finding.seen;
    std::erase_if(rest.points, [&](const auto& point) { return point.first < axis_ + fixed; });
    if (rest.name() == "default") return finding.method;
    const bool is_alone =
        std::ranges::count(findings_, finding.method, &Finding::method) == std::ssize(findings_);
    return is_alone ? rest.name() : finding.method + ", " + rest.name();
  }

  Grid& grid(const std::string& title, const std::string& metric) {
    position_in(titles_, title);
    grids_[title].second = metric;
    return grids_[title].first;
  }
  Grid& main_grid() { return grid("Test scores", ""); }
  Grid& parts_grid(const std::string& metric) {
    return grid(metric_title(metric) + ", by part", metric);
  }
  Grid& sweep_grid(const std::string& metric, const std::string& part) {
    return grid(metric_title(metric) + ": " + part_title(part), metric);
  }

  void place(const Finding& finding, const Series& series) {
    const std::string row = row_name(finding, axis_ ? 1 : 0);
    if (!axis_ && series.part.empty()) main_grid().put(row, metric_title(series.metric), series);
    if (is_minor(series.metric)) return;
    if (axis_ != nullptr) {
      sweep_grid(series.metric, series.part)
          .put(row, label_of(finding.setting.points.front().second), series);
    } else if (std::ranges::count(parted_, series.metric) > 0) {
      parts_grid(series.metric).put(row, part_title(series.part), series);
    }
  }

  void quote(const Quotation& quoted) {
    for (const auto& [name, values] : quoted.rows) {
      for (std::size_t j = 0; j < values.size(); ++j) {
        const std::string& column = quoted.columns[j];
        const auto finding = std::ranges::find(
            findings_, column, [](const Finding& other) { return other.setting.name(); });
        const bool is_setting = finding != findings_.end();
        if (!is_setting && !can_name_part(design_, column)) continue;
        Setting rest = is_setting ? finding->setting : Setting();
        if (axis_ && is_setting) rest.points.erase(rest.points.begin());
        const std::string row = rest.name() == "default" ? name : name + ", " + rest.name();
        const std::string part = is_setting ? quoted.part : column == "test" ? "" : column;
        if (axis_ != nullptr) {
          sweep_grid(quoted.metric, part)
              .quote(row, label_of(finding->setting.points.front().second), values[j],
                     quoted.source);
          continue;
        }
        if (part.empty())
          main_grid().quote(row, metric_title(quoted.metric), values[j], quoted.source);
        if (!part.empty() || std::ranges::count(parted_, quoted.metric) > 0) {
          parts_grid(quoted.metric).quote(row, part_title(part), values[j], quoted.source);
        }
      }
    }
  }

  std::string method_note() const {
    const std::size_t splits = findings_.front().splits.size();
    const bool ranks = std::ranges::any_of(findings_, [](const Finding& finding) {
      return std::ranges::any_of(finding.splits.front().scores,
                                 [](const Score& score) { return score.metric.ends_with("map"); });
    });
    return (splits == 1 ? "Scores are of one split"
                        : fmt::format("Scores are the mean ± standard deviation over {} splits, "
                                      "each with a seed of its own",
                                      splits)) +
           ", on samples that were not trained on." +
           (ranks ? " mAP is not interpolated. Where distances tie, a score is its mean over all "
                    "orders of the tied samples."
                  : "");
  }

  report::Table choices() const {
    report::Table table{"Chosen on validation samples",
                        "Each split chooses on its own validation samples.",
                        {"Method"},
                        {}};
    for (std::size_t i = 1; i <= findings_.front().splits.size(); ++i)
      table.columns.push_back(fmt::format("Split {}", i));
    Words listed;
    for (const Finding& finding : findings_) {
      const std::string name = row_name(finding, 0);
      if (finding.splits.front().chosen.empty() ||
          position_in(listed, name) < std::ssize(table.rows))
        continue;
      report::Table::Row& row = table.rows.emplace_back(report::Table::Row{{name}});
      for (const Record& record : finding.splits) row.cells.emplace_back(record.chosen);
    }
    return table;
  }

  report::Plot curve_plot(const std::string& title, const Setting& fixed) const {
    report::Plot plot{fixed.points.empty() ? title : title + ", at " + fixed.name(),
                      "",
                      "",
                      report::Plot::Style::curves,
                      {}};
    for (const Finding& finding : findings_) {
      report::Plot::Line line{row_name(finding, fixed.points.size()), {}, {}, {}};
      if (!std::equal(fixed.points.begin(), fixed.points.end(), finding.setting.points.begin()) ||
          std::ranges::count(plot.lines, line.name, &report::Plot::Line::name) > 0) {
        continue;
      }
      std::map<double, Series> points;
      for (const Record& record : finding.splits) {
        const auto curve = std::ranges::find(record.curves, title, &Trial::Curve::title);
        if (curve == record.curves.end()) continue;
        std::tie(plot.x_label, plot.y_label) = std::tie(curve->x_label, curve->y_label);
        for (std::size_t i = 0; i < curve->x.size(); ++i)
          points[curve->x[i]].values.push_back(curve->y[i]);
      }
      for (const auto& [x, series] : points) {
        line.x.push_back(x);
        line.y.push_back(series.mean());
        line.spread.push_back(std::max(series.spread(), 0.0));
      }
      if (!points.empty()) plot.lines.push_back(line);
    }
    return plot;
  }

  std::span<const Finding> findings_;
  const Design& design_;
  const Axis* axis_;
  Words parted_;  // The metrics that a part other than the test samples has.
  Words titles_;
  std::map<std::string, std::pair<Grid, std::string>> grids_;  // By title, with their metrics.
};

}  // namespace

std::vector<report::Section> present(std::span<const Finding> findings, const Design& design,
                                     const Setting& shown) {
  Presenter presenter(findings, design);
  std::vector<report::Section> sections = {presenter.scores(), presenter.curves(shown)};
  std::erase_if(sections, [](const report::Section& section) { return section.blocks.empty(); });
  return sections;
}

}  // namespace taskdict
