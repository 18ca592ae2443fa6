// From a mesh as its file gives it to a surface that has a Laplacian.
#pragma once

#include <span>
#include <vector>

#include "io/mesh/mesh.hpp"

namespace taskdict {

struct Surface {
  /// Of about unit area, about the origin. Every vertex is in a triangle, and every triangle has
  /// three different corners. Empty when the file has no surface.
  TriangleMesh mesh;
  /// For each vertex of the file, the vertex of `mesh` that it is or was merged into, or −1.
  std::vector<int> stand_ins;
  /// For each vertex of `mesh`, the vertex of the file that it is, or that it was added near.
  std::vector<int> origins;
  double area = 0;  ///< In the file's units.
};

/// What `prepare_surface` changed or found, in counts.
struct Repairs {
  Index unreferenced_vertices = 0;
  Index welded_vertices = 0;
  Index rounded_vertices = 0;     ///< Welded too, though their positions differ by rounding.
  Index collapsed_triangles = 0;  ///< With a corner twice.
  Index repeated_triangles = 0;
  Index spikes = 0;
  Index stray_components = 0;
  Index components = 0;  ///< Those that are kept.
  Index t_junctions = 0;
  double largest_share = 0;  ///< Of the area, in one component.
  bool is_coarsened = false;
};

enum class Mending {
  seams,            ///< Joins only boundary edges that lie on each other.
  cracks,           ///< Also all coincident vertices, hairline cracks and T-junctions.
  cracks_and_size,  ///< The same, once a mesh of over 100,000 triangles has been coarsened.
};

Surface prepare_surface(const TriangleMesh& mesh, Repairs& repairs,
                        Mending mending = Mending::seams);

/// Once the triangles have changed: records that vertex i is now `successors[i]`, and removes the
/// vertices that are no longer in use.
void merge_vertices(Surface& surface, std::span<const int> successors);

}  // namespace taskdict
