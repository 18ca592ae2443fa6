#include "report/shape_pictures.hpp"

#include <fmt/format.h>

#include "backend/device_matrix.hpp"
#include "geometry/mesh/vector3.hpp"
#include "geometry/points/points.hpp"
#include "io/mesh/mesh_file.hpp"
#include "linalg/vectors.hpp"
#include "pipeline/shapes/loading.hpp"
#include "report/examples.hpp"

namespace taskdict::report {
namespace {

using Mark = MeshPicture::Mark;

// One method's answer to one query.
struct MethodMatches {
  ShapeMethod method;
  std::vector<Match> matches;
};

bool are_meshes(const ExampleShapes& examples, Index query,
                std::span<const MethodMatches> rankings) {
  const auto is_mesh = [&](Index shape) { return is_mesh_file(examples.entry(shape).path); };
  return is_mesh(query) && std::ranges::all_of(rankings, [&](const MethodMatches& ranking) {
           return std::ranges::all_of(ranking.matches, is_mesh, &Match::sample);
         });
}

Gallery matches_gallery(const ExampleShapes& examples, Index query,
                        std::span<const MethodMatches> rankings) {
  std::map<Index, TriangleMesh> meshes;
  const auto picture = [&](Index shape, Mark mark) {
    const ShapeEntry& entry = examples.entry(shape);
    if (!meshes.contains(shape)) meshes[shape] = drawable(read_mesh(entry.path));
    return MeshPicture{meshes[shape], entry.name, mark, {}, entry.label};
  };
  Gallery gallery;
  for (const auto& [method, matches] : rankings) {
    gallery.rows.push_back({method_name(method), {picture(query, Mark::query)}});
    for (const Match& match : matches) {
      const bool is_right = examples.is_relevant(query, match.sample);
      gallery.rows.back().pictures.push_back(
          picture(match.sample, is_right ? Mark::right : Mark::wrong));
    }
  }
  return gallery;
}

Table matches_table(const ExampleShapes& examples, Index query,
                    std::span<const MethodMatches> rankings) {
  Table table;
  table.columns = {"method", "rank", "match", "class", "distance", "verdict"};
  for (const auto& [method, matches] : rankings) {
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

/// Figure 8. It is a table unless all the shapes in it are meshes.
Section matches_section(const ExampleShapes& examples) {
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
    std::vector<MethodMatches> rankings;
    for (const auto& [method, bags] : examples.bags()) {
      rankings.push_back({method, examples.top_matches(method, query)});
    }
    const auto add = [&](auto block) {
      block.title = fmt::format("{} {}, of class {}", query == hardest ? "Hardest query" : "Query",
                                examples.entry(query).name, examples.entry(query).label);
      section.blocks.emplace_back(std::move(block));
    };
    are_meshes(examples, query, rankings) ? add(matches_gallery(examples, query, rankings))
                                          : add(matches_table(examples, query, rankings));
  }
  return section;
}

constexpr std::array<const char*, 3> roles = {"anchor", "positive", "negative"};
constexpr Index atoms_shown = 4;
constexpr std::array<int, 3> percentiles = {10, 50, 90};

std::vector<Index> heaviest_atoms(const Matrix<double>& bags) {
  std::vector<double> weights(bags.cols());
  for (Index i = 0; i < bags.size(); ++i) weights[i % bags.cols()] += std::abs(bags.data()[i]);
  std::vector<Index> atoms = numbers_between(0, bags.cols());
  std::ranges::sort(atoms, {}, [&](Index atom) { return std::pair(-weights[atom], atom); });
  atoms.resize(std::min(atoms_shown, bags.cols()));
  return atoms;
}

// |z| of one atom at each vertex. A vertex that is no part of the surface has a zero descriptor,
// and gets NaN. One that was welded or decimated away has its stand-in's.
std::vector<float> magnitudes(const Matrix<float>& codes, Index atom,
                              const MeshDescription& description) {
  std::vector<float> values(codes.rows(), std::nanf(""));
  for (Index i = 0; i < codes.rows(); ++i) {
    if (squared_norm(description.descriptors.row(i)) > 0) values[i] = std::abs(codes(i, atom));
  }
  return values;
}

void scale_columns(Gallery& gallery) {
  for (std::size_t j = 0; j < gallery.rows.front().pictures.size(); ++j) {
    float largest = 0;
    for (const Gallery::Row& row : gallery.rows) {
      for (const float value : row.pictures[j].values) largest = std::fmax(largest, value);
    }
    if (largest == 0) continue;
    for (Gallery::Row& row : gallery.rows) {
      for (float& value : row.pictures[j].values) value /= largest;
    }
  }
}

Index vertex_at(const DescriptorSet& shape, int percentile) {
  std::vector<Index> order = numbers_between(0, shape.descriptors.rows());
  std::ranges::sort(order, {}, [&](Index i) { return std::pair(shape.descriptors(i, 0), i); });
  double area = 0;
  for (const Index vertex : order) {
    area += shape.weights[vertex];
    if (100 * area >= percentile) return vertex;
  }
  return order.back();
}

// A row for each shape: the anchor's descriptor at that percentile, and the others' nearest to it.
Matrix<float> like_descriptors(const std::array<DescriptorSet, 3>& shapes, int percentile) {
  const auto wanted = shapes[0].descriptors.row(vertex_at(shapes[0], percentile));
  Matrix<float> rows(3, std::ssize(wanted));
  for (Index k = 0; k < 3; ++k) {
    const Matrix<float>& all = shapes[k].descriptors;
    const Index nearest = std::ranges::min(numbers_between(0, all.rows()), {}, [&](Index i) {
      return squared_distance(all.row(i), wanted);
    });
    std::ranges::copy(all.row(nearest), rows.row(k).begin());
  }
  return rows;
}

template <class T>
Plot plot_of_roles(Plot plot, const Matrix<T>& rows) {
  const std::vector<Index> x = numbers_between(1, rows.cols() + 1);
  for (Index k = 0; k < 3; ++k) {
    plot.lines.push_back(
        {roles[k], {x.begin(), x.end()}, {rows.row(k).begin(), rows.row(k).end()}, {}});
  }
  return plot;
}

std::string ratio_text(const ExampleShapes& examples, ShapeMethod method,
                       const std::array<Index, 3>& triplet) {
  const double near = examples.distance_between(method, triplet[0], triplet[1]);
  const double far = examples.distance_between(method, triplet[0], triplet[2]);
  return fmt::format("d₊/d₋ = {:.3g} / {:.3g}{}", near, far,
                     far > 0 ? fmt::format(" = {:.2f}", near / far) : "");
}

/// Figures 2 and 3, of three meshes.
Section atoms_section(Backend& backend, const TestedShapes& tested, const ExampleShapes& examples,
                      const std::array<Index, 3>& triplet,
                      const std::array<DescriptorSet, 3>& shapes) {
  // A Shape has lost the vertices of no area, so the files are described again.
  std::array<TriangleMesh, 3> meshes;
  std::array<MeshDescription, 3> descriptions;
  for (Index k = 0; k < 3; ++k) {
    const Path& path = examples.entry(triplet[k]).path;
    meshes[k] = read_mesh(path);
    descriptions[k] =
        describe(meshes[k], tested.models.begin()->second.options.describe, tested.cache);
  }

  Section section = {
      "Atoms",
      {Paragraph{"Where each dictionary's atoms are used, on two shapes of one class and one of "
                 "another. A good atom looks alike on the first two, and different on the third. "
                 "The atoms are those that weigh most in the three bags."}}};
  for (const auto& [method, model] : tested.models) {
    const std::vector<Index> atoms =
        heaviest_atoms(encode_shapes(backend, model, pointers_to(shapes)).cast<double>());
    Gallery gallery = {"Atoms: " + method_name(method), "", {}, "|code| = 0", "the atom's largest"};
    for (Index k = 0; k < 3; ++k) {
      const ShapeEntry& entry = examples.entry(triplet[k]);
      const Matrix<float> codes = vertex_codes(backend, model, descriptions[k].descriptors);
      gallery.rows.push_back({fmt::format("{}\n{}", roles[k], entry.name), {}});
      for (const Index atom : atoms) {
        gallery.rows.back().pictures.push_back({meshes[k], fmt::format("atom {}", atom + 1),
                                                MeshPicture::Mark::none,
                                                magnitudes(codes, atom, descriptions[k])});
      }
    }
    scale_columns(gallery);
    section.blocks.emplace_back(std::move(gallery));
  }
  return section;
}

/// Figure 4.
Section triplet_section(Backend& backend, const TestedShapes& tested, const ExampleShapes& examples,
                        const std::array<Index, 3>& triplet,
                        const std::array<DescriptorSet, 3>& shapes) {
  Section section = {"From descriptors to bags", {}};
  section.blocks.emplace_back(Paragraph{fmt::format(
      "The anchor is the first query, {}. The positive, {}, is the next shape of its class, and "
      "the negative, {}, the next of another. Three points of the anchor are taken at percentiles, "
      "by "
      "area, of the descriptor's first entry. The other two shapes give their nearest descriptors.",
      examples.entry(triplet[0]).name, examples.entry(triplet[1]).name,
      examples.entry(triplet[2]).name)});
  for (const int percentile : percentiles) {
    section.blocks.emplace_back(
        plot_of_roles({fmt::format("Descriptors at the {}th percentile", percentile),
                       "entry",
                       "value",
                       Plot::Style::curves,
                       {}},
                      like_descriptors(shapes, percentile)));
  }

  if (!tested.models.empty()) section.blocks.emplace_back(Paragraph{"The middle point's codes:"});
  const Matrix<float> middle = like_descriptors(shapes, percentiles[1]);
  for (const auto& [method, model] : tested.models) {
    section.blocks.emplace_back(
        plot_of_roles({"Codes: " + method_name(method), "atom", "code", Plot::Style::bars, {}},
                      vertex_codes(backend, model, middle)));
  }

  section.blocks.emplace_back(Paragraph{
      "The bags pool the codes of all points. d₊ and d₋ are the distances from the "
      "anchor's bag to the positive's and the negative's, so a smaller ratio is better."});
  for (const auto& [method, all] : examples.bags()) {
    const std::string ratio = ratio_text(examples, method, triplet);
    section.blocks.emplace_back(plot_of_roles(
        {"Bags: " + method_name(method), "atom", "weight", Plot::Style::bars, {}, ratio},
        all.select_rows(triplet)));
  }
  return section;
}

}  // namespace

TriangleMesh drawable(TriangleMesh shape) {
  constexpr Index most_points = 4000;
  if (!shape.is_cloud()) return shape;
  const Index all = std::ssize(shape.vertices);
  const Index count = std::min(all, most_points);
  const double size =
      sample_points(shape).radius * std::max(0.03, 1.2 / std::sqrt(static_cast<double>(count)));
  TriangleMesh dots;
  for (Index i = 0; i < count; ++i) {
    const int first = static_cast<int>(dots.vertices.size());
    for (const Point& corner : {Point{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}})
      dots.vertices.push_back(shape.vertices[i * all / count] + (size / 2) * corner);
    for (int k = 0; k < 4; ++k)
      dots.triangles.push_back({first + k, first + (k + 1) % 4, first + (k + 2) % 4});
  }
  return dots;
}

std::vector<Section> illustrate_shapes(Backend& backend, const TestedShapes& tested) {
  const ExampleShapes examples(backend, tested);
  std::vector<Section> sections;
  if (examples.bags().empty() || examples.spaced_queries().empty()) return sections;
  sections.push_back(matches_section(examples));

  const auto triplet = examples.triplet();
  const auto is_coded = [](const DescriptorSet& shape) { return shape.descriptors.rows() > 1; };
  const auto has_atoms = [](const auto& entry) { return entry.second.dictionary.rows() > 0; };
  if (!triplet || !std::ranges::all_of(tested.models, has_atoms)) return sections;
  const std::array shapes = {tested.load((*triplet)[0]), tested.load((*triplet)[1]),
                             tested.load((*triplet)[2])};
  if (!std::ranges::all_of(shapes, is_coded)) return sections;
  const auto is_mesh = [&](Index shape) { return is_mesh_file(examples.entry(shape).path); };
  if (!tested.models.empty() && tested.models.begin()->second.whitening.mean.size() == 0 &&
      std::ranges::all_of(*triplet, is_mesh)) {
    sections.push_back(atoms_section(backend, tested, examples, *triplet, shapes));
  }
  sections.push_back(triplet_section(backend, tested, examples, *triplet, shapes));
  return sections;
}

}  // namespace taskdict::report
