#pragma once

#include <gtest/gtest.h>
// It needs GoogleTest first.
#include <rapidcheck/gtest.h>

#include <numeric>

#include "core/targets.hpp"
#include "io/array/npy.hpp"
#include "support/support.hpp"

namespace taskdict {

using testing::ElementsAre;
using Strings = std::vector<std::string>;
using LabelLists = std::vector<std::vector<int>>;

class FolderTest : public testing::Test {
 protected:
  ScratchFolder folder;
};

inline std::vector<Index> first_numbers(Index count) {
  std::vector<Index> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

}  // namespace taskdict
