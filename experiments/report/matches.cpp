#include <fmt/format.h>

#include "io/mesh/mesh_file.hpp"
#include "report/examples.hpp"

namespace taskdict::report {
namespace {

using Mark = MeshPicture::Mark;

// One method's answer to one query.
struct Answer {
  ShapeMethod method;
  std::vector<Match> matches;
};

bool are_meshes(const Examples& examples, Index query, std::span<const Answer> answers) {
  const auto is_mesh = [&](Index shape) { return is_mesh_file(examples.entry(shape).path); };
  return is_mesh(query) && std::ranges::all_of(answers, [&](const Answer& answer) {
           return std::ranges::all_of(answer.matches, is_mesh, &Match::sample);
         });
}

Gallery matches_gallery(const Examples& examples, Index query, std::span<const Answer> answers) {
  std::map<Index, TriangleMesh> meshes;
  const auto picture = [&](Index shape, Mark mark) {
    const ShapeEntry& entry = examples.entry(shape);
    if (!meshes.contains(shape)) meshes[shape] = read_mesh(entry.path);
    return MeshPicture{meshes[shape], entry.name, mark, {}, entry.label};
  };
  Gallery gallery;
  for (const auto& [method, matches] : answers) {
    gallery.rows.push_back({method_name(method), {picture(query, Mark::query)}});
    for (const Match& match : matches) {
      const bool is_right = examples.is_relevant(query, match.sample);
      gallery.rows.back().pictures.push_back(
          picture(match.sample, is_right ? Mark::right : Mark::wrong));
    }
  }
  return gallery;
}

Table matches_table(const Examples& examples, Index query, std::span<const Answer> answers) {
  Table table;
  table.columns = {"method", "rank", "match", "class", "distance", "verdict"};
  for (const auto& [method, matches] : answers) {
    for (std::size_t rank = 0; rank < matches.size(); ++rank) {
      const auto [shape, distance] = matches[rank];
      table.rows.push_back({{method_name(method), Figure{.mean = rank + 1.0, .decimals = 0},
                             examples.entry(shape).name, examples.entry(shape).label,
                             Figure{.mean = distance, .decimals = 4},
                             examples.is_relevant(query, shape) ? "✓ right" : "✗ wrong"}});
    }
  }
  return table;
}

}  // namespace

Section matches_section(const Examples& examples) {
  std::vector<Index> queries = examples.spaced_queries();
  std::string rule =
      "Each query's nearest shapes by the distance between bags, from the first to the fifth. A "
      "match is right if it is of the query's class. The queries are evenly spaced through the "
      "test shapes, class by class, whatever their results.";
  const std::optional<Index> hardest = examples.hardest_query();
  if (hardest) {
    if (std::ranges::count(queries, *hardest) == 0) queries.push_back(*hardest);
    rule += " The hardest query, for which all the methods together miss the most, is shown too.";
  }

  Section section = {"Top matches", {Paragraph{rule}}};
  for (const Index query : queries) {
    std::vector<Answer> answers;
    for (const auto& [method, bags] : examples.bags()) {
      answers.push_back({method, examples.top_matches(method, query)});
    }
    const auto add = [&](auto block) {
      block.title = fmt::format("{} {}, of class {}", query == hardest ? "Hardest query" : "Query",
                                examples.entry(query).name, examples.entry(query).label);
      section.blocks.emplace_back(std::move(block));
    };
    are_meshes(examples, query, answers) ? add(matches_gallery(examples, query, answers))
                                         : add(matches_table(examples, query, answers));
  }
  return section;
}

}  // namespace taskdict::report
