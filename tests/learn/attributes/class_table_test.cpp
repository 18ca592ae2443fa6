#include "learn/attributes/relatedness/class_table.hpp"

#include "io/dataset/fixture.hpp"

namespace taskdict {
namespace {

class ClassMatrix : public FolderTest {
 protected:
  Matrix<double> read(std::string_view text, const Strings& all = {"a", "b", "c"}) const {
    return read_class_table(folder.write("s.csv", text), all, {all[0], all[2]});
  }
  auto reading(const char* text) const {
    return [=, this] { read(text); };
  }

  const Matrix<double> expected{2, 2, {1, 0.5, 0.5, 3}};
};

TEST_F(ClassMatrix, TakesNamesFromEitherSideOrNone) {
  for (const char* text : {
           "1 0 0.5\n0 2 0\n0.5 0 3",
           ",c,a\na,0.5,1\nc,3,0.5",
           "Similarity\n\nclass;c;x;a\nc;3;0;0,5\nx;0;1;0\na;0,5;0;1",
           "\"c\" \"a\"\n\"c\" 3 0.5\n\"a\" 0.5 1",
           "A title\nc b a x\n3 0 0.5 0\n0 1 0 0\n0.5 0 1 0\n0 0 0 1",
           "c,a\n3,0.5\n0.5,1",
           "c\t3\t0.5\na\t0.5\t1",
       }) {
    EXPECT_EQ(read(text), expected) << text;
  }
  const Path array = folder.write("s.npy", encode_npy(expected));
  EXPECT_EQ(read_class_table(array, {"a", "c"}, {"c"}), Matrix<double>(1, 1, {3}));
}

TEST_F(ClassMatrix, TellsNumbersThatAreNames) {
  for (const char* text :
       {",2,0\n2,3,0.5\n0,0.5,1", "0,1,2\n1,0,0.5\n0,2,0\n0.5,0,3", "1,0,0.5\n0,2,0\n0.5,0,3"}) {
    EXPECT_EQ(read(text, {"0", "1", "2"}), expected) << text;
  }
}

TEST_F(ClassMatrix, NamesTheFault) {
  EXPECT_THAT(reading("1 0\n0 1\n1 1"), IsRefusedWith("s.csv: is 3 x 2", "square"));
  EXPECT_THAT(reading(",a,c\na,1,0\nb,0,0\nc,0,1"), IsRefusedWith("not square", "4 rows"));
  EXPECT_THAT(reading("1 0\n0 1"), IsRefusedWith("3 classes: a, b, c"));
  EXPECT_THAT(reading("a,c\n1,0.2\n0.3,1"), IsRefusedWith("not symmetric", "a and c have 0.2"));
  EXPECT_THAT(reading("a,c\n1,-1\n-1,1"), IsRefusedWith("a and c is -1", "negative"));
  EXPECT_THAT(reading("a,b\n1,0\n0,1"), IsRefusedWith("no column for c"));
  EXPECT_THAT(reading("a,a\n1,0\n0,1"), IsRefusedWith("two columns for 'a'"));
  EXPECT_THAT(reading(",a,c\na,1\nc,0,1"), IsRefusedWith("line 2 ends at column 2"));
  EXPECT_THAT(reading(",a,c\na,1,x\nc,0,1"), IsRefusedWith("line 2, column 3"));
}

}  // namespace
}  // namespace taskdict
