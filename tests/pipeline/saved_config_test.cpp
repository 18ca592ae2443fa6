// Configs as Windows, word processors and people save them.
#include "pipeline/config/config.hpp"
#include "support/support.hpp"

namespace taskdict {
namespace {

class SavedConfig : public testing::Test {
 protected:
  std::string resolved(const std::string& text, const Words& assignments = {}) const {
    return to_toml(load_config(folder.write("my.toml", text), assignments));
  }
  auto reading(const std::string& text, const Words& assignments = {}) const {
    return [=, this] { resolved(text, assignments); };
  }

  ScratchFolder folder;
};

TEST_F(SavedConfig, GivesTheSameAsACleanOne) {
  const std::string clean = resolved("coding.lambda = 0.125\ndata.labels = \"é/new.csv\"");
  const std::string latin = "coding.lambda = 0.125\r\ndata.labels = \"\xE9/new.csv\"\r\n";
  std::string wide = "\xFF\xFE";
  for (const char letter : latin) wide += {letter, '\0'};
  for (const std::string& text : Words{
           latin,
           wide,
           "\uFEFF# It’s “mine\r\r  coding.lambda\u00A0=\t0,125 # 1,000\rdata.labels = “é/new.csv”",
           "coding.lambda = 0.125\ndata.labels = ‘é\\new.csv’",
           "coding.lambda = 0.125\ndata.labels = \"é\\new.csv\"",
           "coding.lambda = 0.125\ndata.labels = \"\\u00E9\\\\new.csv\"",
           "coding.lambda = 0.125\ndata.labels = '''é\\new.csv'''",
       }) {
    EXPECT_EQ(resolved(text), clean) << text;
  }
  EXPECT_EQ(resolved("coding.lambda = 0.125", {"data.labels=é\\new.csv"}), clean);
  folder.write("users/a.toml", clean);
  EXPECT_EQ(resolved("base = \"users\\a.toml\""), clean);
  EXPECT_THAT(resolved("data.distractors = \"others\\\""), testing::HasSubstr("\"others/\""));
  EXPECT_THAT(resolved("data.labels = \"“a” 1,5\""), testing::HasSubstr("\"“a” 1,5\""));
}

TEST_F(SavedConfig, NamesTheCauseWhereItWouldHaveToGuess) {
  EXPECT_THAT(reading("\ndictionary.samples = 10,000"), IsRefusedWith("my.toml:2", "thousands"));
  EXPECT_THAT(reading("sweep.coding.lambda = [0,1, 0,5]"), IsRefusedWith("one number or two"));
  EXPECT_THAT(reading("My settings\nseed = 1"), IsRefusedWith("my.toml:1", "'My settings'", "#"));
  EXPECT_THAT(reading("seed;1"), IsRefusedWith("key = value"));
  EXPECT_THAT(reading("seed = 1;"), IsRefusedWith("no semicolon"));
  EXPECT_THAT(reading("coding.nonnegative = TRUE"), IsRefusedWith("lower case"));
  EXPECT_THAT(reading("coding.solver = fista"), IsRefusedWith("put text in quotes"));
  EXPECT_THAT(reading("\n\ncoding.solver = “fista"), IsRefusedWith("my.toml:3", "not closed"));
}

TEST_F(SavedConfig, IsRefusedPastTheLimits) {
  std::string key;
  for (int i = 0; i < 50'000; ++i) key += "a.";
  EXPECT_THAT(reading(key + "a = 1"), IsRefusedWith("my.toml:1", "limit of 32"));
  EXPECT_THAT(reading("", {"seed={" + key + "a = 1}"}), IsRefusedWith("limit of 32"));
  EXPECT_THAT(reading("a = " + std::string(50'000, '[')), IsRefusedWith("limit of 32"));
  EXPECT_THAT(reading(std::string(2'000'000, '#')), IsRefusedWith("limit of 1 MiB"));

  folder.write("0", "seed = 5");
  for (int i = 1; i <= 15; ++i) folder.write(std::to_string(i), fmt::format("base = '{}'", i - 1));
  EXPECT_EQ(resolved("base = '14'"), resolved("seed = 5"));
  EXPECT_THAT(reading("base = '15'"), IsRefusedWith("limit of 16 files"));
}

}  // namespace
}  // namespace taskdict
