// The long part of describing a mesh, and its cache.
#pragma once

#include <vector>

#include "core/bytes.hpp"
#include "geometry/options.hpp"
#include "io/mesh/mesh.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// Of the repaired and decimated surface at unit area, so that it serves every scale.
struct Spectrum {
  double file_area = 0;             ///< In the file's units.
  std::vector<double> eigenvalues;  ///< Rising.
  Matrix<float> eigenvectors;       ///< Eigenpairs × the surface's vertices.
  std::vector<int> stand_ins;       ///< For each vertex of the file, its column there, or −1.
  std::vector<double> areas;        ///< For each vertex of the file; they add up to 1.
  /// For each of the surface's vertices, if it was remeshed and the file's no longer stand for it.
  std::vector<double> surface_areas = {};
};

/// Each piece takes an eigenpair for its constant function, which says nothing of its shape.
constexpr bool has_spectrum(Index components, const SpectrumOptions& options) {
  return components == 1 ||
         (components > 1 && components * (options.remesh ? 2 : 1) < options.eigenpairs);
}

/// It has no eigenpairs unless the mesh `has_spectrum`.
Spectrum compute_spectrum(const TriangleMesh& mesh, const SpectrumOptions& options);

/// Reads the folder's entry for this mesh and these options. One that is absent or damaged is
/// computed and written.
Spectrum cached_spectrum(const TriangleMesh& mesh, const SpectrumOptions& options,
                         const Path& folder);

/// Whether the name is that of such an entry.
bool is_spectrum_entry(const Path& path);

}  // namespace taskdict
