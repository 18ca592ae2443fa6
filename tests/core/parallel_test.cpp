#include "core/parallel.hpp"

#include "support/support.hpp"

namespace taskdict {

TEST(Parallel, VisitsEachItemOnceAlsoWhenNested) {
  Matrix<int> visits(7, 1001);
  parallel_for(visits.rows(), [&](Index i) {
    parallel_blocks(visits.cols(), 64, [&](Index first, Index count) {
      for (Index j = first; j < first + count; ++j) ++visits(i, j);
    });
  });
  EXPECT_THAT(visits.values(), testing::Each(1));
}

TEST(Parallel, RethrowsTheFailureOfTheFirstTask) {
  const auto task = [](Index i) {
    if (i >= 40) throw input_error("task {}.", i);
  };
  EXPECT_THAT([&] { parallel_for(100, task); }, IsRefusedWith("task 40."));
}

}  // namespace taskdict
