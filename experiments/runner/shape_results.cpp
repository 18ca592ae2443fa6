#include "runner/shape_results.hpp"

#include <fmt/format.h>

#include "report/text.hpp"

namespace taskdict {
namespace {

constexpr Index matches_listed = 10;

Trial::File csv_file(std::string kind, std::string table) {
  return {std::move(kind), "csv",
          [table = std::move(table)](const Path& path) { write_bytes(path, table); }};
}

std::string rankings_table(const ShapeSearch& search) {
  Words lines(search.queries().size());
  parallel_for(std::ssize(lines), [&](Index i) {
    const Index query = search.queries()[i];
    Index rank = 0;
    for (const auto& [sample, distance] : search.nearest(query, matches_listed)) {
      lines[i] +=
          fmt::format("{},{},{},{:.6g},{:d}\n", report::csv_text(search.shapes()[query].name),
                      ++rank, report::csv_text(search.shapes()[sample].name), distance,
                      search.judge(query, sample) == Relevance::relevant);
    }
  });
  return fmt::format("query,rank,match,distance,relevant\n{}", fmt::join(lines, ""));
}

void record_measures(Trial& trial, const std::string& part, const RankingScores& scores) {
  trial.scores.push_back({part, "map", scores.map});
  for (const auto& [metric, measure] : retrieval_measures) {
    if (metric != "map") trial.scores.push_back({part, std::string(metric), scores.*measure});
  }
}

Trial::Curve recall_curve(std::string title, const Retrieval& retrieval) {
  return {std::move(title), "Recall", "Precision", retrieval.by_recall.at,
          retrieval.by_recall.precision};
}

// Of the queries of one transformation, or of all if that is empty.
Trial::Curve strength_curve(const ShapeSearch& search, const std::string& transformation) {
  const std::string title = "mAP by strength";
  Trial::Curve curve = {
      transformation.empty() ? title : title + ": " + transformation, "Strength", "mAP", {}, {}};
  for (const int strength : search.strengths()) {
    const Retrieval retrieval = search.score(search.queries_where([&](const Provenance& of) {
      return of.strength == strength && !of.transformation.empty() &&
             (transformation.empty() || of.transformation == transformation);
    }));
    if (retrieval.queries == 0) continue;
    curve.x.push_back(strength);
    curve.y.push_back(retrieval.scores.map);
  }
  return curve;
}

void record_transformations(Trial& trial, const ShapeSearch& search) {
  const Words transformations = search.transformations();
  if (transformations.empty()) return;
  const auto score_part = [&](const std::string& part, const std::string& transformation) {
    const Retrieval retrieval = search.score(search.queries_where(
        [&](const Provenance& of) { return of.transformation == transformation; }));
    if (retrieval.queries == 0) return;
    trial.scores.push_back({part, "map", retrieval.scores.map});
    trial.curves.push_back(recall_curve("Precision and recall: " + part, retrieval));
  };
  for (const std::string& name : transformations) score_part(name, name);
  score_part("untransformed", "");

  if (search.strengths().size() < 2) return;
  const Trial::Curve overall = trial.curves.emplace_back(strength_curve(search, ""));
  for (std::size_t i = 0; i < overall.x.size(); ++i) {
    trial.scores.push_back({fmt::format("strength {}", overall.x[i]), "map", overall.y[i]});
  }
  if (transformations.size() == 1) return;
  for (const std::string& name : transformations) {
    trial.curves.push_back(strength_curve(search, name));
  }
}

}  // namespace

void record_training(Trial& trial, const TrainedBagModel& trained) {
  const auto write = [model = trained.model](const Path& path) {
    write_model(path, to_stored(model));
  };
  trial.files.push_back({"models", "model", write});
  if (trained.history.empty()) return;

  Trial::Curve curve = {"Training loss", "Step", "Triplet loss", {}, {}};
  std::string table = "step,loss,violating\n";
  for (const auto& [loss, violating] : trained.history) {
    curve.y.push_back(loss);
    curve.x.push_back(static_cast<double>(curve.y.size()));
    table += fmt::format("{},{:.6g},{:.6g}\n", curve.y.size(), loss, violating);
  }
  trial.curves.push_back(std::move(curve));
  trial.files.push_back(csv_file("losses", std::move(table)));
}

void record_test(Trial& trial, const ShapeSearch& search) {
  const Retrieval all = search.score(search.queries());
  record_measures(trial, "", all.scores);
  trial.curves.push_back(recall_curve("Precision and recall", all));
  trial.curves.push_back(
      {"Precision at N", "N", "Precision", all.by_depth.at, all.by_depth.precision});
  record_transformations(trial, search);
  trial.files.push_back(csv_file("rankings", rankings_table(search)));
}

void record_hamming(Trial& trial, const ShapeSearch& search) {
  const Retrieval all = search.score(search.queries());
  record_measures(trial, "hamming", all.scores);
  trial.curves.push_back(recall_curve("Precision and recall: hamming", all));
}

void record_validation(Trial& trial, const ShapeSearch& search) {
  trial.scores.push_back({"validation", "map", search.score(search.queries()).scores.map});
}

}  // namespace taskdict
