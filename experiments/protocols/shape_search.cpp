#include "protocols/shape_search.hpp"

#include <set>

#include "core/classes.hpp"

namespace taskdict {

ShapeSearch::ShapeSearch(std::span<const ShapeRef> shapes, Matrix<double> vectors, Metric metric)
    : shapes_(shapes),
      vectors_(std::move(vectors)),
      metric_(metric),
      labels_(labels_of(shapes)),
      gallery_(numbers_between(0, std::ssize(shapes))) {
  Words origins;
  for (const ShapeRef& shape : shapes) origins.push_back(shape.origin());
  origins_ = number_classes(origins);
  queries_ = queries_where([](const Provenance& of) { return !of.transformation.empty(); });
  if (queries_.empty()) queries_ = queries_where([](const Provenance&) { return true; });
}

std::vector<Index> ShapeSearch::queries_where(
    const std::function<bool(const Provenance&)>& wanted) const {
  std::vector<Index> queries;
  for (const Index i : gallery_) {
    if (!shapes_[i].label.empty() && wanted(shapes_[i].provenance)) queries.push_back(i);
  }
  return queries;
}

Words ShapeSearch::transformations() const {
  Words names;
  for (const Index query : queries_) {
    const std::string& name = shapes_[query].provenance.transformation;
    if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

std::vector<int> ShapeSearch::strengths() const {
  std::set<int> strengths;
  for (const Index query : queries_) strengths.insert(shapes_[query].provenance.strength);
  strengths.erase(0);
  return {strengths.begin(), strengths.end()};
}

Relevance ShapeSearch::judge(Index query, Index sample) const {
  if (origins_[query] == origins_[sample]) return Relevance::excluded;
  return labels_[query] == labels_[sample] ? Relevance::relevant : Relevance::irrelevant;
}

Retrieval ShapeSearch::score(std::span<const Index> queries) const {
  return gallery_retrieval(vectors_, queries, gallery_, metric_,
                           [this](Index query, Index sample) { return judge(query, sample); });
}

std::vector<Match> ShapeSearch::nearest(Index query, Index count) const {
  std::vector<Match> ranking = rank_gallery(vectors_, query, gallery_, metric_);
  std::erase_if(ranking,
                [&](Match match) { return judge(query, match.sample) == Relevance::excluded; });
  ranking.resize(std::min(count, std::ssize(ranking)));
  return ranking;
}

}  // namespace taskdict
