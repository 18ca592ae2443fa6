#include "pipeline/shapes/loading.hpp"

#include "geometry/descriptors/description_file.hpp"
#include "io/archive.hpp"
#include "io/array/npy.hpp"
#include "support/support.hpp"

namespace taskdict {

TEST(Loading, NormalisesOwnDescriptorsUnlessAskedAndNeedsNoAreas) {
  const ScratchFolder folder;
  const Matrix<float> descriptors(2, 2, {3, 4, 0, 0});
  write_archive(folder / "own.npz", {{"descriptors.npy", encode_npy(descriptors)}});
  ShapeOptions options;
  const DescriptorSet shape = load_shape(folder / "own.npz", options, {});
  EXPECT_EQ(shape.descriptors, Matrix<float>(2, 2, {0.6F, 0.8F, 0, 0}));
  EXPECT_THAT(shape.weights, testing::ElementsAre(0.5, 0.5));
  options.normalise_files = false;
  EXPECT_EQ(load_shape(folder / "own.npz", options, {}).descriptors, descriptors);
}

TEST(Loading, NamesWhatIsWrongWithADescriptorFile) {
  const ScratchFolder folder;
  const auto error = [&](const std::vector<double>& areas, float entry) {
    write_description(folder / "own.npz", {{0}, areas, {2, 1, {1, entry}}});
    return check_shape_file(folder / "own.npz").error;
  };
  using testing::ContainsRegex;
  EXPECT_EQ(error({1, 2}, 1), "");
  EXPECT_THAT(error({1, 2, 3}, 1), ContainsRegex("own.npz.*3 areas for 2 rows"));
  EXPECT_THAT(error({1, -2}, 1), ContainsRegex("own.npz.*negative"));
  EXPECT_THAT(error({0, 0}, 1), ContainsRegex("own.npz.*every area is 0"));
  EXPECT_THAT(error({1, 2}, NAN), ContainsRegex("own.npz.*row 2.*NaN"));
}

TEST(Loading, ScalesACollectionToItsMeanArea) {
  std::vector<FileCheck> checks(3);
  checks[0].report.area = 1;
  checks[1].report.area = 7;
  EXPECT_EQ(collection_scale(checks, 100), 5);
}

}  // namespace taskdict
