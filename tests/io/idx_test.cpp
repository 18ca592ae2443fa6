#include "fixture.hpp"
#include "io/array/npy.hpp"
#include "io/dataset/labels.hpp"

namespace taskdict {
namespace {

class Idx : public FileTest {
 protected:
  static std::string header(char type, std::initializer_list<std::uint32_t> sizes) {
    return std::string{0, 0, type, static_cast<char>(sizes.size())} +
           packed(sizes, std::endian::big);
  }
};

TEST_F(Idx, FlattensFurtherDimensionsUnderAnyOfItsNames) {
  for (const char* name : {"train-images-idx3-ubyte", "t10k.IDX3-ubyte", "a.idx"}) {
    EXPECT_EQ(matrix(name, header(8, {2, 3, 1}) + "\1\2\3\4\5\6"), one_to_six()) << name;
  }
  EXPECT_EQ(matrix("idx3-copy.csv", "1,2,3\n4,5,6"), one_to_six());
  EXPECT_THAT(read_labels(folder.write("a.idx", header(8, {2}) + "\7\xFF")),
              ElementsAre("7", "255"));
}

TEST_F(Idx, ReadsEveryType) {
  constexpr std::endian big = std::endian::big;
  const Matrix<double> expected(2, 1, {-2, 100});
  EXPECT_EQ(matrix("a.idx", header(0x09, {2}) + packed<std::int8_t>({-2, 100})), expected);
  EXPECT_EQ(matrix("a.idx", header(0x0B, {2}) + packed<std::int16_t>({-2, 100}, big)), expected);
  EXPECT_EQ(matrix("a.idx", header(0x0C, {2}) + packed<std::int32_t>({-2, 100}, big)), expected);
  EXPECT_EQ(matrix("a.idx", header(0x0D, {2}) + packed<float>({-2, 100}, big)), expected);
  EXPECT_EQ(matrix("a.idx", header(0x0E, {2}) + packed<double>({-2, 100}, big)), expected);
}

TEST_F(Idx, NamesTheFault) {
  EXPECT_REFUSED(matrix("a.idx", "1 2 3"), "a.idx: not an IDX file");
  EXPECT_REFUSED(matrix("a.idx", header(7, {1}) + "x"), "unknown IDX type 0x07");
  EXPECT_REFUSED(matrix("a.idx", header(8, {2, 3}) + "12345"), "2 x 3", "5 follow");
  EXPECT_REFUSED(matrix("a.idx", header(8, {2, 3}) + "1234567"), "7 follow");
  EXPECT_REFUSED(matrix("a.idx", header(8, {1U << 31, 1U << 31, 4})), "0 follow");
  EXPECT_REFUSED(matrix("a.idx", header(8, {0, 3})), "empty");
}

using Gzip = Idx;

TEST_F(Gzip, UnpacksArraysAndText) {
  EXPECT_EQ(matrix("a-idx2-ubyte.gz", gzipped(header(8, {2, 3}) + "\1\2\3\4\5\6")), one_to_six());
  EXPECT_EQ(matrix("a.npy.GZ", gzipped(encode_npy(one_to_six()))), one_to_six());
  EXPECT_EQ(matrix("joined.csv.gz", gzipped("1,2,3\n") + gzipped("4,5,6\n")), one_to_six());
  EXPECT_EQ(matrix("misnamed.csv", gzipped("1,2,3\n4,5,6")), one_to_six());
  EXPECT_EQ(matrix("unpacked-by-a-browser.csv.gz", "1,2,3\n4,5,6"), one_to_six());
  EXPECT_THAT(read_labels(folder.write("a.txt.gz", gzipped("cat\ndog"))),
              ElementsAre("cat", "dog"));
}

TEST_F(Gzip, NamesTheFault) {
  std::string bytes = gzipped("1,2,3\n4,5,6\n");
  EXPECT_REFUSED(matrix("a.csv.gz", bytes.substr(0, bytes.size() - 3)), "a.csv.gz", "cut short");
  EXPECT_REFUSED(matrix("a.csv.gz", bytes + "7,8,9\n"), "damaged");
  bytes[bytes.size() - 6] ^= 1;
  EXPECT_REFUSED(matrix("a.csv.gz", bytes), "damaged");
  EXPECT_REFUSED(read_matrix<float>(folder / "b.npy.gz"), "b.npy.gz: cannot read: No such file");
}

}  // namespace
}  // namespace taskdict
