#include "files/mesh_file.hpp"

#include <iterator>

#include "core/error.hpp"
#include "files/mesh_formats.hpp"
#include "files/text.hpp"

namespace taskdict {
namespace {

using Decoder = Mesh (*)(std::string, const std::string&);

Decoder decoder_for(const Path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".obj") return decode_obj;
  if (extension == ".off") return decode_off;
  if (extension == ".ply") return decode_ply;
  if (extension == ".stl") return decode_stl;
  return nullptr;
}

}  // namespace

bool is_mesh_file(const Path& path) {
  return decoder_for(path) != nullptr;
}

Mesh read_mesh(const Path& path) {
  std::string bytes = read_bytes(path);
  const Decoder decode = decoder_for(path);
  if (decode == nullptr) {
    throw InputError("{}: not a mesh file: the name must end in .off, .obj, .ply or .stl",
                     path.string());
  }
  if (bytes.empty()) throw InputError("{}: the file is empty", path.string());
  return decode(std::move(bytes), path);
}

void write_off(const Path& path, const Mesh& mesh) {
  std::string text = fmt::format("OFF\n{} {} 0\n", mesh.vertices.size(), mesh.triangles.size());
  const auto out = std::back_inserter(text);
  for (const auto& [x, y, z] : mesh.vertices) fmt::format_to(out, "{} {} {}\n", x, y, z);
  for (const auto& [a, b, c] : mesh.triangles) fmt::format_to(out, "3 {} {} {}\n", a, b, c);
  write_bytes(path, text);
}

}  // namespace taskdict
