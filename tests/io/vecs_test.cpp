#include "fixture.hpp"

namespace taskdict {
namespace {

using Vecs = FileTest;

template <class T>
std::string vectors_of_three() {
  return packed({3}) + packed<T>({1, 2, 3}) + packed({3}) + packed<T>({4, 5, 6});
}

TEST_F(Vecs, HoldFloatsIntegersOrBytes) {
  EXPECT_EQ(matrix("a.fvecs", vectors_of_three<float>()), one_to_six());
  EXPECT_EQ(matrix("a.IVECS", vectors_of_three<int>()), one_to_six());
  EXPECT_EQ(matrix("a.bvecs.gz", gzipped(vectors_of_three<char>())), one_to_six());
  EXPECT_EQ(matrix("a.bvecs", packed({1}) + "\xFF")(0, 0), 255);
}

TEST_F(Vecs, NameTheFault) {
  const std::string whole = vectors_of_three<float>();
  EXPECT_REFUSED(matrix("a.fvecs", whole + packed({1, 0})), "a.fvecs: byte 36", "vector 3",
                 "has 3");
  EXPECT_REFUSED(matrix("a.fvecs", whole.substr(0, 30)), "byte 20", "cut short");
  EXPECT_REFUSED(matrix("a.fvecs", packed({2'000'000'000, 0})), "promises 2000000000 values");
  EXPECT_REFUSED(matrix("a.fvecs", packed({-1})), "negative");
  EXPECT_REFUSED(matrix("a.fvecs", packed({1}) + packed({NAN})), "row 1, column 1", "NaN");
  EXPECT_REFUSED(matrix("a.fvecs", ""), "empty");
}

TEST_F(Vecs, ComeFromTexmex) {
  REQUIRE_SHARED_DATA();
  const auto sift = read_matrix<float>(shared_path("formats/features/siftsmall_query.fvecs"));
  ASSERT_EQ(std::pair(sift.rows(), sift.cols()), (std::pair<Index, Index>(100, 128)));
  EXPECT_THAT(std::vector(sift.data(), sift.data() + 4), ElementsAre(1, 3, 11, 110));
}

}  // namespace
}  // namespace taskdict
