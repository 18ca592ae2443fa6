#include "backend/cpu/cpu_backend.hpp"
#include "geometry/descriptors/description_file.hpp"
#include "io/archive.hpp"
#include "io/array/npy.hpp"
#include "pipeline/shapes/inputs.hpp"
#include "support/support.hpp"

namespace taskdict {

TEST(Loading, NormalisesOwnDescriptorsUnlessAskedAndNeedsNoAreas) {
  const ScratchFolder folder;
  const Matrix<float> descriptors(2, 2, {3, 4, 0, 0});
  write_archive(folder / "own.npz", {{"descriptors.npy", encode_npy(descriptors)}});
  const ShapeRef file = {{folder / "own.npz", "", ""}};
  ShapeLoader loader;
  const auto backend = make_cpu_backend();
  const DescriptorSet shape = loader.load({&file, 1}, {*backend}).at(0).shape;
  EXPECT_EQ(shape.descriptors, Matrix<float>(2, 2, {0.6F, 0.8F, 0, 0}));
  EXPECT_THAT(shape.weights, testing::ElementsAre(0.5, 0.5));
  loader.options.normalise_files = false;
  EXPECT_EQ(loader.load({&file, 1}, {*backend}).at(0).shape.descriptors, descriptors);
}

TEST(Loading, NamesWhatIsWrongWithADescriptorFile) {
  const ScratchFolder folder;
  const auto error = [&](const std::vector<double>& areas, float entry) {
    write_bytes(folder / "own.npz", encode_description({{0}, areas, {2, 1, {1, entry}}}));
    return check_shape({{folder / "own.npz", "", ""}}).error;
  };
  using testing::ContainsRegex;
  EXPECT_EQ(error({1, 2}, 1), "");
  EXPECT_THAT(error({1, 2, 3}, 1), ContainsRegex("own.npz.*3 areas for 2 rows"));
  EXPECT_THAT(error({1, -2}, 1), ContainsRegex("own.npz.*negative"));
  EXPECT_THAT(error({0, 0}, 1), ContainsRegex("own.npz.*every area is 0"));
  EXPECT_THAT(error({1, 2}, NAN), ContainsRegex("own.npz.*row 2.*NaN"));
}

TEST(Loading, ScalesACollectionToItsMeanArea) {
  // Right triangles of areas 1 and 7.
  const Matrix<double> small(3, 3, {0, 0, 0, 2, 0, 0, 0, 1, 0});
  const Matrix<double> large(3, 3, {0, 0, 0, 2, 0, 0, 0, 7, 0});
  const Matrix<Index> triangle(1, 3, {0, 1, 2});
  const auto backend = make_cpu_backend();
  const ShapeInputs inputs({{{}, MeshView{small, triangle}}, {{}, MeshView{large, triangle}}}, {},
                           {*backend});
  ShapeOptions options;
  options.scaling = Scaling::collection;
  options.describe.area = 100;
  EXPECT_DOUBLE_EQ(inputs.settled(options).describe.scale, 5);
}

}  // namespace taskdict
