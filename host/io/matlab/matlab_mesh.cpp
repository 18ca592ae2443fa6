// A mesh in a MAT file is a few matrices, side by side at the top level or in one structure. TOSCA
// has surface.X, surface.Y, surface.Z and surface.TRIV. Vertices count from 1.
#include <cmath>
#include <map>

#include "io/matlab/matlab.hpp"
#include "io/mesh/mesh_builder.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

using MatrixNames = std::vector<std::string>;

/// For each mesh: the matrix of its triangles, and then one or three of coordinates.
std::vector<MatrixNames> find_meshes(const MatrixNames& names) {
  std::map<std::string, std::map<std::string, std::string>> structures;
  for (const std::string& name : names) {
    const std::size_t field = name.rfind('.') + 1;
    structures[name.substr(0, field)].emplace(lower_case(name.substr(field)), name);
  }
  std::vector<MatrixNames> meshes;
  for (const auto& structure : structures) {
    const auto first_of = [&](std::initializer_list<const char*> spellings) {
      for (const char* spelling : spellings) {
        if (structure.second.contains(spelling)) return structure.second.at(spelling);
      }
      return std::string();
    };
    const std::string triangles = first_of({"triv", "tri", "triangles", "faces", "f"});
    const MatrixNames apart = {triangles, first_of({"x"}), first_of({"y"}), first_of({"z"})};
    const MatrixNames together = {triangles, first_of({"vert", "verts", "vertices", "v"})};
    if (std::ranges::count(apart, "") == 0) {
      meshes.push_back(apart);
    } else if (std::ranges::count(together, "") == 0) {
      meshes.push_back(together);
    }
  }
  return meshes;
}

MatrixNames only_mesh(const MatrixNames& names, const Path& path) {
  const std::vector<MatrixNames> meshes = find_meshes(names);
  if (meshes.empty()) {
    throw input_error("{}: holds no mesh, which is TRIV with X, Y and Z or with VERT; it has {}",
                      path.string(), names.empty() ? "no real matrix" : short_list(names));
  }
  if (meshes.size() > 1) {
    throw input_error("{}: holds several meshes, such as {} and {}; save each in a file of its own",
                      path.string(), meshes[0][0], meshes[1][0]);
  }
  return meshes[0];
}

/// With an item a row, if need be by turning it.
Matrix<double> with_columns(Index columns, Matrix<double> matrix, const std::string& name) {
  if (matrix.cols() == columns) return matrix;
  if (matrix.rows() == columns) return matrix.transposed();
  throw input_error("{0} is {1} x {2}, but must be n x {3} or {3} x n", name, matrix.rows(),
                    matrix.cols(), columns);
}

std::vector<Point> gather_vertices(std::span<Matrix<double>> matrices,
                                   std::span<const std::string> names) {
  std::vector<Point> vertices;
  const Index width = 3 / std::ssize(matrices);
  for (Index part = 0; part < std::ssize(matrices); ++part) {
    const Matrix<double> rows = with_columns(width, std::move(matrices[part]), names[part]);
    if (part == 0) vertices.resize(rows.rows());
    if (rows.rows() != std::ssize(vertices)) {
      throw input_error("{} has {} entries, but {} has {}", names[part], rows.rows(), names[0],
                        vertices.size());
    }
    for (Index i = 0; i < rows.size(); ++i) {
      const double coordinate = rows.data()[i];
      if (!std::isfinite(coordinate)) {
        throw input_error("{}: vertex {}: a coordinate is not finite: {}", names[part],
                          i / width + 1, coordinate);
      }
      vertices[i / width][part + i % width] = coordinate;
    }
  }
  return vertices;
}

TriangleMesh assemble_mesh(std::span<Matrix<double>> matrices, std::span<const std::string> names) {
  TriangleMesh mesh;
  mesh.vertices = gather_vertices(matrices.subspan(1), names.subspan(1));
  const Matrix<double> corners = with_columns(3, std::move(matrices[0]), names[0]);
  if (std::max(std::ssize(mesh.vertices), corners.rows()) > max_mesh_size) {
    throw input_error("it has more than the limit of {} vertices or triangles", max_mesh_size);
  }
  mesh.triangles.resize(corners.rows());
  mesh.stored_faces = corners.rows();
  const auto last = static_cast<double>(mesh.vertices.size());
  for (Index i = 0; i < corners.size(); ++i) {
    const double number = corners.data()[i];
    if (!(number >= 1 && number <= last && number == std::trunc(number))) {
      throw input_error("{}: triangle {}: {} is none of the {} vertices, numbered from 1", names[0],
                        i / 3 + 1, number, last);
    }
    mesh.triangles[i / 3][i % 3] = static_cast<int>(number) - 1;
  }
  return mesh;
}

}  // namespace

bool has_matlab_mesh(const Path& path) {
  bool found = false;
  read_matlab_matrices(path, [&](const MatrixNames& names) {
    found = !find_meshes(names).empty();
    return MatrixNames();
  });
  return found;
}

TriangleMesh read_matlab_mesh(const Path& path) {
  MatrixNames chosen;
  std::vector<Matrix<double>> matrices = read_matlab_matrices(
      path, [&](const MatrixNames& names) { return chosen = only_mesh(names, path); });
  return with_error_context(path, [&] { return assemble_mesh(matrices, chosen); });
}

}  // namespace taskdict
