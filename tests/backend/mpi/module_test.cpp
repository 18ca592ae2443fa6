// The MPI module itself. Each test is a job of three ranks, since MPI starts once in a process.
#include "backend/cluster.hpp"
#include "core/installation.hpp"
#include "support/support.hpp"

#include <dlfcn.h>

namespace taskdict {

class Module : public testing::Test {
 protected:
  // Pieces of 64 bytes take the paths that otherwise only gigabytes would.
  const std::unique_ptr<Cluster> cluster{reinterpret_cast<decltype(&taskdict_join_mpi)>(
      plugin_symbol("libtaskdict_mpi.so", "taskdict_join_mpi", RTLD_GLOBAL))(64)};
  const Index own = cluster->own();

  static std::string text_of(Index rank) {
    std::string text;
    for (Index i = 0; i < 100 * rank; ++i) text += static_cast<char>(i + rank);
    return text;
  }

  template <class T>
  void expect_sums(double tolerance) {
    const auto terms_of = [](Index rank) {
      Random random(rank);
      return random_matrix(1, 101, random).cast<T>();
    };
    Matrix<double> expected(1, 101);
    for (Index rank = 0; rank < 3; ++rank) {
      const Matrix<T> terms = terms_of(rank);
      for (Index i = 0; i < terms.size(); ++i) expected(0, i) += terms(0, i);
    }
    Matrix<T> sums = terms_of(own);
    cluster->sum(sums.values());
    EXPECT_LT(relative_error(sums, expected), tolerance);
    const std::string bits(reinterpret_cast<const char*>(sums.data()), sums.values().size_bytes());
    EXPECT_THAT(cluster->gather(bits), testing::Each(bits));
  }
};

TEST_F(Module, MovesDataInPiecesAndThenAnErrorToEveryRank) {
  ASSERT_EQ(cluster->count(), 3);
  EXPECT_EQ(cluster->own_on_machine(), own);
  EXPECT_EQ(cluster->sharing_cores(), 3);
  expect_sums<float>(1e-6);
  expect_sums<double>(1e-15);
  cluster->sum(std::span<float>());
  EXPECT_THAT(cluster->gather(text_of(own)), testing::ElementsAre("", text_of(1), text_of(2)));
  std::string bytes = text_of(own);
  cluster->broadcast(bytes, 1);
  EXPECT_EQ(bytes, text_of(1));

  // Rank 0 works on without end, and rank 1 waits for a sum.
  const auto go_on = [&] {
    while (own == 0) cluster->check();
    if (own == 1) expect_sums<float>(1);
    cluster->end(std::make_exception_ptr(input_error("cat.off: is cut short")));
  };
  EXPECT_THAT(go_on, IsRefusedWith("cat.off: is cut short"));
  EXPECT_THAT([&] { cluster->end(nullptr); }, IsRefusedWith("cat.off: is cut short"));
}

TEST_F(Module, EndsRanksThatAreOutOfStep) {
  std::vector<float> values(own == 1 ? 5 : 4);
  EXPECT_THAT([&] { cluster->sum(values); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("out of step")));
}

}  // namespace taskdict
