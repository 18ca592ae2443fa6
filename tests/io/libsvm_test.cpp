#include "fixture.hpp"

namespace taskdict {
namespace {

class Libsvm : public FileTest {
 protected:
  Array<double> read(std::string_view text) const {
    return read_array<double>(folder.write("samples", text));
  }
};

TEST_F(Libsvm, IsKnownByItsContentsInManySpellings) {
  for (const std::string& text : std::vector<std::string>{
           "1 1:1 3:2.5\n-1\n1 2:-3\n",
           "\uFEFF1\t1:1\t3:25e-1 \r\n\r\n-1 \r\n+1.0 2:-3",
           "# A comment\n1 qid:4 3:2.5 1:1 # 9:9\n-1 qid:4\n1 qid:5 2:-3 3:0",
           "1 0:1 2:2.5\n-1\n1 1:-3",
           gzipped("1 1:1 3:2.5\n-1\n1 2:-3\n"),
       }) {
    const auto [numbers, labels, notes] = read(text);
    EXPECT_EQ(numbers, Matrix<double>(3, 3, {1, 0, 2.5, 0, 0, 0, 0, -3, 0})) << text;
    EXPECT_THAT(labels, ElementsAre("1", "-1", "1")) << text;
  }
  EXPECT_EQ(read("# Column indices are zero-based\n1 1:7").numbers, Matrix<double>(1, 2, {0, 7}));
}

TEST_F(Libsvm, GivesASampleAnyNumberOfLabels) {
  EXPECT_THAT(read("1,2 1:1\n 1:1 2:1\n3, 1 2:1\n2,3\nsky 1:1 2:1").labels,
              ElementsAre("1,2", "", "3,1", "2,3", "sky"));
}

TEST_F(Libsvm, IsNotATableWithATimeInItsTitle) {
  EXPECT_EQ(matrix("a.txt", "Saved at 12:30\n1 2 3\n4 5 6"), one_to_six());
  EXPECT_REFUSED(matrix("a.txt", "Saved 12:30\n1\n2"), "'Saved' is not a number");
}

TEST_F(Libsvm, NamesTheFault) {
  EXPECT_REFUSED(read("1 1:1\n1 1:1 2"), "samples: line 2", "index:value, found '2'");
  EXPECT_REFUSED(read("1 1:1 -2:1"), "line 1", "'-2:1'");
  EXPECT_REFUSED(read("1 1:0,5"), "'1:0,5' is not a number");
  EXPECT_REFUSED(read("1 2:1 1:1 2:3"), "index 2 has two values");
  EXPECT_REFUSED(read("1 1:1\n1 2:nan"), "row 2, column 2", "NaN");
  EXPECT_REFUSED(read("1 1:1\n1 1000000000:1"), "line 2 has index 1000000000", "limit");
  EXPECT_REFUSED(read("1 99999999999999999999:1"), "line 1", "limit");
}

TEST_F(Libsvm, ComesFromLiblinear) {
  REQUIRE_SHARED_DATA();
  const auto [numbers, labels, notes] =
      read_array<double>(shared_path("formats/features/heart_scale"));
  ASSERT_EQ(std::pair(numbers.rows(), numbers.cols()), (std::pair<Index, Index>(270, 13)));
  EXPECT_EQ(numbers(0, 10), 0);
  EXPECT_EQ(numbers(1, 7), 0.358779);
  EXPECT_EQ(std::ranges::count(labels, "+1"), 120);
}

}  // namespace
}  // namespace taskdict
