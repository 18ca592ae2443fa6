#include "io/mesh/mesh_file.hpp"

#include <cmath>
#include <iterator>

#include "core/error.hpp"
#include "io/mesh/mesh_builder.hpp"
#include "io/store/fingerprint.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

// TOSCA keeps a shape in two text files:
//
//   NAME.vert   x y z    for each vertex
//   NAME.tri    i j k    for each triangle, counting from 1

std::array<double, 3> read_three_numbers(TextScanner& text) {
  const std::array numbers = {text.real(), text.real(), text.real()};
  if (!text.line().empty()) text.fail("the line has more than 3 numbers");
  return numbers;
}

std::vector<Point> read_vert_file(const Path& path) {
  const std::string bytes = without_byte_order_mark(read_bytes(path), path);
  TextScanner text(bytes, path, '#');
  std::vector<Point> vertices;
  while (text.next_line()) {
    require_finite(vertices.emplace_back(read_three_numbers(text)), text);
  }
  if (vertices.empty()) throw input_error("{}: the file is empty", path.string());
  return vertices;
}

using Decoder = TriangleMesh (*)(std::string, const std::string&);

Decoder decoder_for(const Path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".obj") return decode_obj;
  if (extension == ".off") return decode_off;
  if (extension == ".ply") return decode_ply;
  if (extension == ".stl") return decode_stl;
  if (extension == ".3mf") return decode_3mf;
  if (extension == ".xyz" || extension == ".pts") return decode_point_list;
  if (extension == ".npy") return decode_cloud_array;
  return nullptr;
}

bool is_scene_file(const Path& path) {
  const std::string extension = extension_of(path);
  return extension == ".gltf" || extension == ".glb";
}

bool is_half_of_pair(const Path& path) {
  return extension_of(path) == ".vert" || extension_of(path) == ".tri";
}

/// The file of the same name as `path` with this extension, in any case.
Path half_of_pair(const Path& path, const std::string& extension) {
  namespace fs = std::filesystem;
  std::error_code error;
  // A missing file is reported by its own name, when it is read.
  if (extension_of(path) == extension || !fs::exists(path, error)) return path;
  Path half = Path(path).replace_extension(extension);
  if (fs::exists(half, error)) return half;
  for (const auto& entry : fs::directory_iterator(fs::absolute(path).parent_path(), error)) {
    if (entry.path().stem() == path.stem() && extension_of(entry.path()) == extension) {
      return half.replace_filename(entry.path().filename());
    }
  }
  throw input_error("{}: is half of a mesh, and {} is not beside it", path.string(),
                    half.filename().string());
}

}  // namespace

TriangleMesh read_tosca_pair(const Path& vert_file, const Path& tri_file) {
  const std::vector<Point> vertices = read_vert_file(vert_file);
  const std::string bytes = without_byte_order_mark(read_bytes(tri_file), tri_file);
  TextScanner text(bytes, tri_file, '#');
  MeshBuilder mesh(text, std::ssize(vertices), 1);
  for (const Point& point : vertices) mesh.add_vertex(point);
  while (text.next_line()) {
    // MATLAB's `save -ascii` writes 1 as 1.0000000e+00.
    for (const double number : read_three_numbers(text)) {
      mesh.add_corner(require_whole(number, text));
    }
    mesh.end_face();
  }
  return mesh.finish();
}

bool is_mesh_file(const Path& path) {
  return decoder_for(path) != nullptr || is_half_of_pair(path) || is_scene_file(path) ||
         extension_of(path) == ".mat";
}

bool may_hold_matrix(const Path& path) {
  return extension_of(path) == ".mat" || extension_of(path) == ".npy";
}

bool holds_mesh(const Path& path) {
  if (!may_hold_matrix(path)) return is_mesh_file(path);
  try {
    return extension_of(path) == ".mat" ? has_matlab_mesh(path) : has_cloud_array(path);
  } catch (const InputError&) {
    // It may be a damaged mesh, which must be reported when it is read; or an array of labels.
    return extension_of(path) == ".mat";
  }
}

TriangleMesh read_mesh(const Path& path) {
  if (extension_of(path) == ".mat") return read_matlab_mesh(path);
  if (is_half_of_pair(path)) {
    return read_tosca_pair(half_of_pair(path, ".vert"), half_of_pair(path, ".tri"));
  }
  if (std::error_code absent; is_scene_file(path) && exists(path, absent)) return read_scene(path);
  std::string bytes = read_bytes(path);
  const Decoder decode = decoder_for(path);
  if (decode == nullptr) {
    throw input_error(
        "{}: not a mesh file: the name must end in .off, .obj, .ply, .stl, .gltf, .glb or .3mf; in "
        ".xyz, .pts or .npy for "
        "a point cloud; or in TOSCA's .vert, .tri or .mat",
        path.string());
  }
  if (bytes.empty()) throw input_error("{}: the file is empty", path.string());
  return decode(std::move(bytes), path);
}

std::string read_shape_bytes(const Path& path) {
  if (!is_half_of_pair(path)) return read_bytes(path);
  return read_bytes(half_of_pair(path, ".vert")) + '\0' + read_bytes(half_of_pair(path, ".tri"));
}

std::uint64_t surface_hash(const TriangleMesh& mesh) {
  std::uint64_t sum = 0;
  for (std::size_t i = 0; mesh.is_cloud() && i < mesh.vertices.size(); ++i)
    sum += Fingerprint().add<double>(mesh.vertices[i]).value();
  for (const Triangle& triangle : mesh.triangles) {
    std::array<std::array<float, 3>, 3> corners{};
    for (int i = 0; i < 9; ++i)
      corners[i / 3][i % 3] = static_cast<float>(mesh.vertices[triangle[i / 3]][i % 3]) + 0.0F;
    std::ranges::sort(corners);
    sum += Fingerprint().add<std::array<float, 3>>(corners).value();
  }
  return sum;
}

std::string encode_off(const TriangleMesh& mesh) {
  std::string text = fmt::format("OFF\n{} {} 0\n", mesh.vertices.size(), mesh.triangles.size());
  for (const auto& [x, y, z] : mesh.vertices) text += fmt::format("{} {} {}\n", x, y, z);
  for (const auto& [a, b, c] : mesh.triangles) text += fmt::format("3 {} {} {}\n", a, b, c);
  return text;
}

}  // namespace taskdict
