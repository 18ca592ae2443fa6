#include "fixture.hpp"
#include "io/archive.hpp"
#include "io/array/npy.hpp"

namespace taskdict {
namespace {

using MatrixFile = FileTest;

TEST_F(MatrixFile, ChoosesAnArrayOfAnArchive) {
  const std::string path = folder / "a.NPZ";
  write_archive(path, {{"x.npy", encode_npy(one_to_six())}, {"notes.json", "{}"}});
  EXPECT_EQ(read_matrix<double>(path), one_to_six());

  write_archive(path, {{"x.npy", encode_npy(one_to_six())}, {"y.npy", "damaged"}});
  EXPECT_EQ(read_matrix<double>(path + ":x"), one_to_six());
  EXPECT_REFUSED(read_matrix<double>(path), "several matrices: x, y", "a.NPZ:x");
  EXPECT_REFUSED(read_matrix<double>(path + ":z"), "'z'", "it has x, y");
  EXPECT_REFUSED(read_matrix<double>(path + ":y"), "a.NPZ:y", "not a NumPy");
}

TEST_F(MatrixFile, ReadsPathsThatHoldAColon) {
  EXPECT_EQ(matrix("12:30/a.npz:x.npy", encode_npy(one_to_six())), one_to_six());
  const std::string path = folder / "12:30.npz";
  write_archive(path, {{"x.npy", encode_npy(one_to_six())}});
  EXPECT_EQ(read_matrix<double>(path), one_to_six());
  EXPECT_EQ(read_matrix<double>(path + ":x"), one_to_six());
}

TEST_F(MatrixFile, RefusesEmptyAndNonFiniteMatrices) {
  Matrix<double> values = one_to_six();
  values(1, 2) = 1e300;
  EXPECT_EQ(matrix("a.npy", encode_npy(values)), values);
  EXPECT_REFUSED(read_matrix<float>(folder / "a.npy"), "a.npy: row 2, column 3", "32 bits");
  values(0, 1) = std::nan("");
  EXPECT_REFUSED(matrix("a.npy", encode_npy(values)), "row 1, column 2", "NaN");
  EXPECT_REFUSED(matrix("a.npy", encode_npy(Matrix<float>(0, 3))), "empty: 0 x 3");
}

}  // namespace
}  // namespace taskdict
