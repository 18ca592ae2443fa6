#include "contract/fixture.hpp"

namespace taskdict {

using Memory = BackendTest;

TEST_F(Memory, CopiesKeepEveryBit) {
  const Matrix<float> host = random_matrix(597, 43, random);
  auto copy = poisoned(597, 43);
  copy.copy_from(upload(host));
  EXPECT_EQ(copy.download(), host);
}

TEST_F(Memory, CanBeEmpty) {
  EXPECT_EQ(backend->allocate(0), nullptr);
  EXPECT_EQ(upload(Matrix<float>(0, 5)).download(), Matrix<float>(0, 5));
}

}  // namespace taskdict
