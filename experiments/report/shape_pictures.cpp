#include "report/shape_pictures.hpp"

#include "io/mesh/mesh_file.hpp"
#include "report/examples.hpp"

namespace taskdict::report {

std::vector<Section> illustrate_shapes(Backend& backend, const TestedShapes& tested) {
  const Examples examples(backend, tested);
  std::vector<Section> sections;
  if (examples.bags().empty() || examples.spaced_queries().empty()) return sections;
  sections.push_back(matches_section(examples));

  const auto triplet = examples.triplet();
  if (!triplet) return sections;
  const auto is_mesh = [&](Index shape) { return is_mesh_file(examples.entry(shape).path); };
  if (!tested.models.empty() && std::ranges::all_of(*triplet, is_mesh)) {
    sections.push_back(atoms_section(backend, tested, examples, *triplet));
  }
  sections.push_back(triplet_section(backend, tested, examples, *triplet));
  return sections;
}

}  // namespace taskdict::report
