// Files that earlier versions wrote still open, and still give what they gave. See make.sh.
#include <sstream>

#include "cli/program.hpp"

namespace taskdict {
namespace {

constexpr double stored_tolerance = 1e-3;

Path stored_folder() {
  return Path(TASKDICT_SOURCE_DIR) / "tests/stored";
}

std::vector<std::string> stored_cases() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(stored_folder() / "cases"))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

void expect_same_words(const std::string& actual, const std::string& expected) {
  std::istringstream got(actual);
  std::istringstream wanted(expected);
  for (std::string word; wanted >> word;) {
    std::string other;
    got >> other;
    char* rest = nullptr;
    const double number = std::strtod(word.c_str(), &rest);
    if (rest == word.c_str()) {
      EXPECT_EQ(other, word);
    } else {
      EXPECT_NEAR(std::stod(other), number, stored_tolerance * std::max(1.0, std::abs(number)));
    }
  }
  EXPECT_TRUE((got >> std::ws).eof()) << actual;
}

}  // namespace

class Stored : public Program, public testing::WithParamInterface<std::string> {};

TEST_P(Stored, GivesWhatItGave) {
  namespace fs = std::filesystem;
  fs::copy(stored_folder() / "cases" / GetParam(), folder.path(), fs::copy_options::recursive);
  fs::copy(stored_folder() / "data", folder / "data", fs::copy_options::recursive);
  fs::create_directory(folder / "out");
  const Finished finished = shell(
      fmt::format("PATH='{}':\"$PATH\" sh -e use", Path(TASKDICT_PROGRAM).parent_path().string()));
  ASSERT_EQ(finished.status, 0) << finished.err;

  ASSERT_FALSE(fs::is_empty(folder / "expected"));
  for (const Path& expected : fs::directory_iterator(folder / "expected")) {
    SCOPED_TRACE(expected.filename());
    const Path actual = folder / "out" / expected.filename();
    if (expected.extension() == ".npy") {
      EXPECT_LT(relative_error(matrix(actual), matrix(expected)), stored_tolerance);
    } else {
      expect_same_words(read_bytes(actual), read_bytes(expected));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Files, Stored, testing::ValuesIn(stored_cases()),
                         [](const auto& named) { return named.param; });

}  // namespace taskdict
