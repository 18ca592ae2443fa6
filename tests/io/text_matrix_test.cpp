#include "fixture.hpp"

namespace taskdict {
namespace {

using TextMatrix = FileTest;

TEST_F(TextMatrix, ReadsOneMatrixInManySpellings) {
  for (const char* text : {
           "1,2,3\n4,5,6\n",
           "  1.0e+00   2  +3\n  4 5 6  ",
           "# a, b\n1 2 3\n# c\n4 5 6",
           "Scores of 2024\n\n1 2 3\n4 5 6",
           "Scores, final\nx;y;z\n1,0;2,0;3\n4;5,00;6",
           "\"1,0\",\"2\",\"3\"\n4,5,6",
           ",0,1,2\n0,1,2,3\n1,4,5,6",
           "\"\",\"x\",\"y\",\"z\"\n\"a\",1,2,3\n\"b\",4,5,6",
       }) {
    EXPECT_EQ(matrix("a.txt", text), one_to_six()) << text;
  }
}

TEST_F(TextMatrix, NeverTakesABadFirstRowForAHeader) {
  for (const char* text : {"NA,NA\n1,2", "x,1\n1,2", "x 1\n1 2", "#N/A,1\n1,2", "1.5x\n2"}) {
    EXPECT_REFUSED(matrix("a.txt", text), "line 1, column 1", "not a number");
  }
}

TEST_F(TextMatrix, DoesNotGuess) {
  EXPECT_REFUSED(matrix("a.txt", "1,234;2\n3;4"), "line 1, column 1", "decimals or thousands");
  EXPECT_REFUSED(matrix("a.txt", "1,5;2\n3;4.5"), "decimals or thousands");
  EXPECT_REFUSED(matrix("a.txt", "0,1,2\n0.5,1,1"), "line 1", "column names or data");
  EXPECT_EQ(matrix("a.txt", "1,250;0,125"), Matrix<double>(1, 2, {1.25, 0.125}));
}

TEST_F(TextMatrix, NamesThePlaceAndTheCause) {
  EXPECT_REFUSED(matrix("a.txt", "1,2,3\n\n4,5\n"), "a.txt: line 3 ends at column 2", "line 1");
  EXPECT_REFUSED(matrix("a.txt", "x,y,z\n1,2,\n4,5,\n"), "line 2 ends at column 2");
  EXPECT_REFUSED(matrix("a.txt", "1,2,3\n4,,6\n"), "line 2, column 2", "empty");
  EXPECT_REFUSED(matrix("a.txt", "x,y\n1,nan\n"), "row 1, column 2", "NaN");
  EXPECT_REFUSED(matrix("a.txt", "x,y\n"), "no numbers");
}

}  // namespace
}  // namespace taskdict
