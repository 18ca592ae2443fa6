// Which shapes a report shows. No rule here can prefer one method to another.
#pragma once

#include <optional>

#include "report/shape_pictures.hpp"
#include "search/retrieval.hpp"

namespace taskdict::report {

constexpr Index matches_shown = 5;

/// Test shapes with the bags of every method, and with their queries and database spelt out.
class ExampleShapes {
 public:
  ExampleShapes(Backend& backend, const TestedShapes& tested);

  const ShapeEntry& entry(Index shape) const { return shapes_[shape]; }
  const std::map<ShapeMethod, Matrix<double>>& bags() const { return bags_; }
  bool is_relevant(Index query, Index shape) const;

  /// Between two shapes' bags, by the metric of the method's model.
  double distance_between(ShapeMethod method, Index a, Index b) const;

  /// The nearest few of the database, and in the list's order among equals.
  std::vector<Match> top_matches(ShapeMethod method, Index query) const;

  /// Evenly spaced through the queries that have something to find, class by class.
  std::vector<Index> spaced_queries() const;
  /// The first query for which all the methods together miss the most, if they miss any.
  std::optional<Index> hardest_query() const;
  /// The first spaced query, and the next shapes in the database of its class and of another.
  std::optional<std::array<Index, 3>> triplet() const;

 private:
  Index relevant_count(Index query) const;

  std::span<const ShapeEntry> shapes_;
  std::vector<int> classes_;
  std::vector<Index> queries_;
  std::vector<Index> database_;
  std::map<ShapeMethod, Matrix<double>> bags_;
  std::map<ShapeMethod, Metric> metrics_;
};

std::string method_name(ShapeMethod method);

}  // namespace taskdict::report
