#include "io/array/sparse_npz.hpp"
#include "io/array/array_writers.hpp"
#include "io/array/open_matrix.hpp"
#include "support/support.hpp"

namespace taskdict {

class SparseNpz : public testing::Test {
 protected:
  using Members = std::map<std::string, std::vector<double>>;

  std::string file_of(const std::string& format, const Members& members) const {
    Archive archive = {{"format.npy", npy_header("|S3", "") + format}};
    for (const auto& [name, values] : members) archive[name + ".npy"] = encode_npy<double>(values);
    write_archive(folder / "a.npz", archive);
    return folder / "a.npz";
  }

  ScratchFolder folder;
  const Matrix<float> expected{3, 4, {0, 5, 0, 7, 0, 0, 0, 0, 1, 0, 0, 2}};
  const Members csr = {{"shape", {3, 4}},
                       {"indptr", {0, 3, 3, 5}},
                       {"indices", {3, 1, 3, 0, 3}},
                       {"data", {3, 5, 4, 1, 2}}};
};

TEST_F(SparseNpz, ReadsEachFormatInAnyOrderAndAddsRepeatedEntries) {
  const Members csc = {{"shape", {3, 4}},
                       {"indptr", {0, 1, 2, 2, 4}},
                       {"indices", {2, 0, 2, 0}},
                       {"data", {1, 5, 2, 7}}};
  const Members coo = {{"shape", {3, 4}},
                       {"row", {2, 0, 0, 2, 0}},
                       {"col", {3, 3, 1, 0, 3}},
                       {"data", {2, 8, 5, 1, -1}}};
  for (const auto& [format, members] : {std::pair("csr", csr), {"csc", csc}, {"coo", coo}}) {
    const std::string file = file_of(format, members);
    EXPECT_EQ(read_matrix<float>(file), expected) << format;
    OpenMatrix open(file);
    EXPECT_EQ(open.take(1, 2), expected.select_rows(numbers_between(1, 3))) << format;
    EXPECT_EQ(open(0, 3), 7);
    open.turn();
    EXPECT_EQ(open.take(0, 4), expected.transposed()) << format;
  }
}

TEST_F(SparseNpz, RefusesDamageByName) {
  const auto refuses = [&](const std::string& member, std::vector<double> values,
                           const char* cause) {
    Members changed = csr;
    changed[member] = std::move(values);
    EXPECT_THAT([&] { OpenMatrix(file_of("csr", changed)).take(0, 3); },
                IsRefusedWith("a.npz", cause));
  };
  refuses("indices", {3, 1, 4, 0, 3}, "entry 3 of its indices is 4, and not from 0 to 3");
  refuses("indptr", {0, 3, 2, 5}, "entry 3 of its indptr is 2");
  refuses("indptr", {0, 3, 3, 4}, "entry 4 of its indptr is 4");
  refuses("shape", {3e12, 4}, "its indptr is 4 x 1");
  refuses("shape", {3, 2e9}, "past the limit");
  refuses("data", {3, 5, 4, NAN, 2}, "row 3, column 1 (counting from 1) is NaN");
  EXPECT_THAT([&] { read_matrix<float>(file_of("dia", csr)); },
              IsRefusedWith("a.npz", "dia", "tocsr"));
}

TEST_F(SparseNpz, GivesRowsOfAMatrixThatIsTooLargeToFill) {
  const std::string file =
      file_of("coo", {{"shape", {1e6, 1e6}}, {"row", {999'999}}, {"col", {5}}, {"data", {2}}});
  EXPECT_THAT([&] { read_matrix<float>(file); }, IsRefusedWith("a.npz", "past the limit"));
  EXPECT_EQ(OpenMatrix(file).take(999'999, 1)(0, 5), 2);
}

TEST_F(SparseNpz, WritersJoinTheirBlocksAndLeaveNothingUntilTheyFinish) {
  SparseWriter sparse(folder / "new/a.npz", 4);
  DenseWriter<float> dense(folder / "new/a.npy", 4);
  sparse.append({4, {0, 2, 2}, {1, 3}, {5, 7}});
  sparse.append({4, {0, 2}, {0, 3}, {1, 2}});
  dense.append(expected.view().slice(0, 2));
  dense.append(expected.view().slice(2, 1));
  EXPECT_TRUE(is_empty(folder.path()));
  write_bytes(folder / "new/a.npz", sparse.finish());
  EXPECT_TRUE(create_bytes(folder / "new/a.npy", dense.finish()));
  EXPECT_FALSE(create_bytes(folder / "new/a.npz", dense.finish()));
  EXPECT_EQ(read_matrix<float>(folder / "new/a.npz"), expected);
  EXPECT_EQ(read_bytes(folder / "new/a.npy"), encode_npy(expected));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / "new"), {}), 2);
}

}  // namespace taskdict
