#include "io/archive.hpp"
#include "io/array/npy.hpp"
#include "support/meshes.hpp"
#include "support/support.hpp"

namespace taskdict {
namespace {

class Cache : public testing::Test {
 protected:
  MeshDescription cached() const { return describe(mesh, options, folder.path()); }
  std::vector<Path> entries() const {
    return {std::filesystem::directory_iterator(folder.path()), {}};
  }

  ScratchFolder folder;
  TriangleMesh mesh = potato(2);
  DescribeOptions options = brief_options();
};

TEST_F(Cache, GivesTheBitsOfAFreshResult) {
  mesh.vertices.push_back({9, 9, 9});
  options.spectrum.max_faces = 200;
  options.scale = 20;
  const MeshDescription fresh = describe(mesh, options);
  EXPECT_TRUE(same_bits(cached(), fresh));
  EXPECT_TRUE(same_bits(cached(), fresh));
}

TEST_F(Cache, IsReadInPlaceOfSolving) {
  cached();
  Archive entry = read_archive(entries().at(0));
  entry["eigenvalues.npy"] = encode_npy<double>(std::vector<double>(60, options.area));
  write_archive(entries().at(0), entry);
  EXPECT_THAT(cached().eigenvalues, testing::Each(1));
}

TEST_F(Cache, OnlyTheMeshAndTheSpectrumOptionsMakeAnEntry) {
  cached();
  options.area = 7;
  options.descriptor.kind = DescriptorKind::wks;
  EXPECT_TRUE(same_bits(cached(), describe(mesh, options)));
  EXPECT_EQ(entries().size(), 1);

  options.spectrum.eigenpairs = 20;
  cached();
  options.spectrum.max_faces = 100;
  cached();
  mesh.vertices.back()[2] += 1e-9;
  cached();
  mesh.triangles.pop_back();
  cached();
  EXPECT_EQ(entries().size(), 5);
}

TEST_F(Cache, DamagedEntryIsComputedAgain) {
  const MeshDescription fresh = cached();
  const Path path = entries().at(0);
  const std::string sound = read_bytes(path);
  for (std::size_t place = 0; place < sound.size(); place += sound.size() / 16) {
    write_bytes(path, sound.substr(0, place));
    EXPECT_TRUE(same_bits(cached(), fresh));
    EXPECT_TRUE(read_bytes(path) == sound);

    std::string altered = sound;
    altered[place] ^= 0x10;
    write_bytes(path, altered);
    EXPECT_TRUE(same_bits(cached(), fresh));
  }
}

TEST_F(Cache, AnotherMeshsEntryIsNotBelieved) {
  const ScratchFolder elsewhere;
  describe(icosphere(2), options, elsewhere.path());
  const MeshDescription fresh = cached();
  write_bytes(entries().at(0), read_bytes(*std::filesystem::directory_iterator(elsewhere.path())));
  EXPECT_TRUE(same_bits(cached(), fresh));
}

}  // namespace
}  // namespace taskdict
