// glTF, through Assimp. It trusts its input, so it runs in a child process.
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <assimp/Importer.hpp>
#include "core/message.hpp"
#include "io/matlab/isolation.hpp"
#include "io/mesh/mesh_builder.hpp"

namespace taskdict {
namespace {

using Placement = aiMatrix4x4t<double>;

/// Each use of a mesh is a copy of it, where its node puts it. Points and lines beside faces are
/// annotations.
void add_node(const aiScene& scene, const aiNode& node, const Placement& parent, bool wants_faces,
              TriangleMesh& all) {
  const Placement placement = parent * static_cast<Placement>(node.mTransformation);
  for (const unsigned number : std::span(node.mMeshes, node.mNumMeshes)) {
    const aiMesh& mesh = *scene.mMeshes[number];
    if (((mesh.mPrimitiveTypes & aiPrimitiveType_TRIANGLE) != 0) != wants_faces) continue;
    if (std::max(std::ssize(all.vertices) + mesh.mNumVertices,
                 std::ssize(all.triangles) + mesh.mNumFaces) > max_mesh_size)
      throw input_error("has more than the limit of {} vertices or triangles", max_mesh_size);
    const auto first = static_cast<unsigned>(all.vertices.size());
    for (const aiVector3D& vertex : std::span(mesh.mVertices, mesh.mNumVertices)) {
      const aiVector3t<double> placed =
          placement * aiVector3t<double>(vertex.x, vertex.y, vertex.z);
      if (!is_finite(all.vertices.emplace_back(Point{placed.x, placed.y, placed.z})))
        throw input_error("a coordinate is not finite");
    }
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      if (face.mNumIndices != 3) continue;
      const auto corner = [&](int k) { return static_cast<int>(first + face.mIndices[k]); };
      all.triangles.push_back({corner(0), corner(1), corner(2)});
    }
  }
  for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
    add_node(scene, *child, placement, wants_faces, all);
}

std::string imported(const Path& path) {
  Assimp::Importer importer;
  const aiScene* scene =
      importer.ReadFile(path, aiProcess_ValidateDataStructure | aiProcess_Triangulate);
  if (scene == nullptr || scene->mRootNode == nullptr)
    throw input_error("cannot be read: {}", importer.GetErrorString());
  TriangleMesh all;
  add_node(*scene, *scene->mRootNode, {}, true, all);
  if (all.triangles.empty()) add_node(*scene, *scene->mRootNode, {}, false, all);
  Message message;
  message.put(all.vertices);
  message.put(all.triangles);
  return std::move(message.bytes);
}

}  // namespace

TriangleMesh read_scene(const Path& path) {
  constexpr double seconds = 120;
  constexpr double bytes = 16e9;
  return with_error_context(path, [&] {
    std::optional<std::string> answer = isolated(seconds, [&] {
      allow_memory(bytes);
      return imported(path);
    });
    if (!answer) throw input_error("the file is damaged, or too large for this machine's memory");
    Message message{std::move(*answer)};
    TriangleMesh mesh;
    message.take(mesh.vertices);
    message.take(mesh.triangles);
    mesh.stored_faces = std::ssize(mesh.triangles);
    return mesh;
  });
}

}  // namespace taskdict
