// From a mesh to a spectral descriptor for each vertex (docs/shapes.md).
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/bytes.hpp"
#include "geometry/mesh/surface.hpp"
#include "geometry/options.hpp"
#include "geometry/spectral/spectrum.hpp"
#include "io/mesh/mesh.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// A mesh's local descriptors, with a row and an area for each vertex of its file. A vertex that
/// is no part of the surface in use, after repairs and decimation, has area 0.
struct MeshDescription {
  std::vector<double> eigenvalues;  ///< Rising, of the scaled surface, in 1 / area.
  std::vector<double> areas;        ///< They add up to the scaled area.
  Matrix<float> descriptors;        ///< Vertices × entries, of unit norm where there is area.
  /// KEY = VALUE for each setting that the descriptors depend on; empty if they are not known.
  std::vector<std::string> settings = {};
  Matrix<double> points =
      {};  ///< Where the rows lie, if they are of sampled points and not of vertices.
};

/// What `describe` would find in a mesh, without the long work.
struct MeshReport {
  double area = 0;                   ///< In the file's units.
  Index components = 0;              ///< 0 when the mesh has no surface.
  std::vector<std::string> repairs;  ///< One phrase for each kind, with its count.
  double largest_share = 0;          ///< Of the area, in one component.
};

/// With `Mending::cracks_and_size`, a huge mesh is quickly done, and has no list of repairs.
MeshReport inspect_mesh(const TriangleMesh& mesh, Mending mending = Mending::cracks);

/// Keeps spectra in the folder `cache` unless that is empty; the result is the same bit for bit.
/// Errors give the cause, and the caller adds the file's name.
MeshDescription describe(const TriangleMesh& mesh, const DescribeOptions& options,
                         const Path& cache = {});

/// Its two halves. The first gives the eigenvalues and areas of the scaled surface, and no
/// eigenpairs for a cloud or a mesh in too many pieces.
Spectrum scaled_spectrum(const TriangleMesh& mesh, const DescribeOptions& options,
                         const Path& cache);
MeshDescription at_file_vertices(const Spectrum& spectrum, const DescriptorOptions& options);

/// The number of entries in each descriptor of a mesh.
Index descriptor_dimension(const DescriptorOptions& options);

/// A row of unit norm for each vertex. The eigenvalues rise; the eigenvectors are eigenpairs ×
/// vertices, and may share any factor. Where a descriptor vanishes, all its entries are made equal.
Matrix<float> spectral_descriptors(std::span<const double> eigenvalues, ConstView eigenvectors,
                                   const DescriptorOptions& options);

}  // namespace taskdict
