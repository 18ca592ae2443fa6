#pragma once

#include <vector>

#include "core/random.hpp"
#include "geometry/perturb/edge_graph.hpp"

namespace taskdict {

/// Two triangles that face each other across a small gap, and are far apart on the surface.
struct Contact {
  int from;
  int to;
  double gap;
};

/// The nearest contact of each of some random triangles, on a surface of area 1. The gaps lie
/// outside the shape; only if there are no such gaps, they may lie inside.
std::vector<Contact> find_contacts(const EdgeGraph& graph, Random& random);

}  // namespace taskdict
