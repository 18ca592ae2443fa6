#include <matio.h>

#include "fixture.hpp"
#include "io/dataset/labels.hpp"

namespace taskdict {
namespace {

void expect_read_or_refused_when_damaged(const std::string& whole, const std::string& variable) {
  const ScratchFolder folder;
  Random random(1);
  for (int round = 0; round < 30; ++round) {
    std::string bytes = whole;
    for (int i = 0; i < 8; ++i)
      bytes[random.below(std::ssize(bytes))] = static_cast<char>(random.bits());
    try {
      EXPECT_GT(read_matrix<float>(folder.write("a.mat", bytes).string() + variable).size(), 0);
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("a.mat"));
    }
  }
}

class Matlab : public FileTest, public testing::WithParamInterface<mat_ft> {
 protected:
  /// The variables x, whole and sparse are [1 2 3; 4 5 6], and word and cube are not real matrices.
  std::string write_variables(matio_compression compression) const {
    const std::string path = folder / "a.mat";
    mat_t* file = Mat_CreateVer(path.c_str(), nullptr, GetParam());
    const auto add = [&](const char* name, matio_classes kind, matio_types type,
                         std::vector<std::size_t> shape, void* values) {
      matvar_t* variable = Mat_VarCreate(name, kind, type, shape.size(), shape.data(), values, 0);
      EXPECT_EQ(Mat_VarWrite(file, variable, compression), 0);
      Mat_VarFree(variable);
    };
    std::array<double, 6> reals = {1, 4, 2, 5, 3, 6};
    std::array<std::int16_t, 6> integers = {1, 4, 2, 5, 3, 6};
    std::array<mat_uint32_t, 6> rows = {0, 1, 0, 1, 0, 1};
    std::array<mat_uint32_t, 4> starts = {0, 2, 4, 6};
    mat_sparse_t sparse{6, rows.data(), 6, starts.data(), 4, 6, reals.data()};
    std::string word = "cat";
    add("word", MAT_C_CHAR, MAT_T_UINT8, {1, 3}, word.data());
    add("cube", MAT_C_DOUBLE, MAT_T_DOUBLE, {1, 2, 3}, reals.data());
    add("sparse", MAT_C_SPARSE, MAT_T_DOUBLE, {2, 3}, &sparse);
    add("whole", MAT_C_INT16, MAT_T_INT16, {2, 3}, integers.data());
    add("x", MAT_C_DOUBLE, MAT_T_DOUBLE, {2, 3}, reals.data());
    Mat_Close(file);
    return path;
  }
};

INSTANTIATE_TEST_SUITE_P(Versions, Matlab, testing::Values(MAT_FT_MAT5, MAT_FT_MAT73));

TEST_P(Matlab, KeepsRowsAsRows) {
  for (const auto compression : {MAT_COMPRESSION_NONE, MAT_COMPRESSION_ZLIB}) {
    const std::string path = write_variables(compression);
    for (const char* variable : {":x", ":whole", ":sparse"}) {
      EXPECT_EQ(read_matrix<double>(path + variable), one_to_six()) << variable;
    }
  }
}

TEST_P(Matlab, ReadsLogicalsIntegersAndFieldsGzippedOrNot) {
  for (const auto compression : {MAT_COMPRESSION_NONE, MAT_COMPRESSION_ZLIB}) {
    const std::string plain = write_mat_file(
        folder / "a.mat", GetParam(), compression,
        {mat::array<char>("flags", MAT_C_UINT8, MAT_T_UINT8, {1, 2}, {1, 0}, MAT_F_LOGICAL),
         mat::structure("s", {mat::structure("in", {mat::reals("x", 2, {1, 4, 2, 5, 3, 6})}),
                              mat::sparse("thin", 1)}),
         mat::array<Index>("big", MAT_C_INT64, MAT_T_INT64, {1, 1}, {-5'000'000'000})});
    const std::string gzip = folder.write("a.mat.gz", gzipped(read_bytes(plain)));
    for (const std::string& path : {plain, gzip}) {
      EXPECT_EQ(read_matrix<double>(path + ":flags"), Matrix<double>(1, 2, {1, 0}));
      EXPECT_EQ(read_matrix<double>(path + ":big")(0, 0), -5e9);
      EXPECT_EQ(read_matrix<double>(path + ":s.in.x"), one_to_six());
      EXPECT_EQ(read_matrix<double>(path + ":s.thin"), Matrix<double>(1, 2, {0, 5}));
      EXPECT_REFUSED(read_matrix<double>(path + ":s"), path, "flags, s.in.x, s.thin");
    }
  }
}

TEST_P(Matlab, GivesNamesAsLabels) {
  for (const auto compression : {MAT_COMPRESSION_NONE, MAT_COMPRESSION_ZLIB}) {
    const std::string path = write_mat_file(
        folder / "a.mat", GetParam(), compression,
        {mat::cells("cells", {mat::text("", 1, u"émeu"), mat::reals("", 1, {7})}),
         mat::cells("nested", {mat::text("", 1, u"a"), mat::reals("", 1, {1, 2})}),
         mat::text("rows", 2, u"é猫m e u "), mat::reals("x", 2, {1, 4, 2, 5, 3, 6})});
    EXPECT_THAT(read_labels(path + ":cells"), ElementsAre("émeu", "7"));
    EXPECT_REFUSED(read_labels(path + ":x"), "one row or one column");
    EXPECT_THAT(read_labels(path + ":rows"), ElementsAre("émeu", "猫"));
    EXPECT_EQ(read_matrix<double>(path), one_to_six());
    EXPECT_REFUSED(read_labels(path), "cells, nested, rows, x");
    EXPECT_REFUSED(read_labels(path + ":nested"), "a.mat:nested: cell 2");
    EXPECT_REFUSED(read_matrix<double>(path + ":cells"), "Not a real", "cells, nested, rows");
  }
}

TEST_P(Matlab, RefusesASparseMatrixThatIsTooLargeToFill) {
  const std::string path = write_mat_file(folder / "a.mat", GetParam(), MAT_COMPRESSION_NONE,
                                          {mat::sparse("x", 1'000'000'000)});
  EXPECT_REFUSED(read_matrix<float>(path), "a.mat:x", "1000000000 x 2", "limit");
}

TEST_P(Matlab, ListsTheMatricesWhenTheChoiceIsUnclear) {
  const std::string path = write_variables(MAT_COMPRESSION_NONE);
  EXPECT_REFUSED(read_matrix<float>(path), "several matrices: sparse, whole, x;");
  EXPECT_REFUSED(read_matrix<float>(path + ":cube"), "'cube'", "it has sparse, whole, x");
}

TEST_P(Matlab, RefusesDamagedFilesWithoutPrinting) {
  const std::string path = write_variables(MAT_COMPRESSION_NONE);
  const std::string whole = read_bytes(path);
  testing::internal::CaptureStderr();
  for (std::size_t size = 0; size < whole.size(); size += whole.size() / 20) {
    write_bytes(path, whole.substr(0, size));
    EXPECT_REFUSED(read_matrix<float>(path + ":x"), "a.mat");
  }
  EXPECT_REFUSED(matrix("a.mat", whole.substr(0, whole.size() - 8)), "damaged");
  EXPECT_REFUSED(matrix("a.mat", "# Created by Octave\n# name: x\n1 2 3\n"), "not a MAT file");
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

/// Version 5 files, on which matio makes no checks of its own.
using Matlab5 = Matlab;
INSTANTIATE_TEST_SUITE_P(Version, Matlab5, testing::Values(MAT_FT_MAT5));

TEST_P(Matlab5, RefusesAWrongChecksum) {
  const std::string path = write_variables(MAT_COMPRESSION_ZLIB);
  std::string bytes = read_bytes(path);
  bytes.back() ^= 1;
  write_bytes(path, bytes);
  EXPECT_REFUSED(read_matrix<float>(path + ":x"), "a.mat", "damaged");
}

TEST_P(Matlab5, RefusesAShapeThatCannotFit) {
  const std::string path = write_variables(MAT_COMPRESSION_NONE);
  std::string bytes = read_bytes(path);
  write_bytes(path, bytes.replace(bytes.rfind(packed({2, 3})), 8, packed({200, 300})));
  EXPECT_REFUSED(read_matrix<float>(path + ":x"), "200 x 300", "more than the file can hold");
}

/// Damage of this kind can crash matio 1.5.23 and HDF5 1.10.
TEST_P(Matlab, IsReadOrRefusedWhenDamaged) {
  expect_read_or_refused_when_damaged(read_bytes(write_variables(MAT_COMPRESSION_ZLIB)), ":x");
}

TEST(MatlabSamples, AreReadOrRefusedWhenDamaged) {
  REQUIRE_SHARED_DATA();
  expect_read_or_refused_when_damaged(read_bytes(shared_path("formats/features/matlab-7.3.mat")),
                                      ":secondvar");
}

TEST(MatlabSamples, AgreeWithSciPy) {
  REQUIRE_SHARED_DATA();
  const std::string features = shared_path("formats/features");
  const Matrix<double> attributes = read_matrix<double>(features + "/att_splits.mat:att");
  ASSERT_EQ(attributes.rows(), 85);
  ASSERT_EQ(attributes.cols(), 50);
  EXPECT_NEAR(attributes(0, 1), 0.120456177, 1e-9);
  EXPECT_EQ(read_matrix<float>(features + "/webcam_SURF_L10.mat:fts").cols(), 800);
  EXPECT_EQ(read_matrix<float>(features + "/matlab-7.3.mat"), Matrix<float>(1, 4, {1, 2, 3, 4}));
  const auto animals = read_labels(features + "/att_splits.mat:allclasses_names");
  ASSERT_EQ(animals.size(), 50U);
  EXPECT_EQ(animals[1], "grizzly+bear");
  EXPECT_EQ(read_matrix<float>(features + "/matlab-7.3.mat:data.int8_")(0, 0), 2);
}

}  // namespace
}  // namespace taskdict
