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
  std::string wide = "\xFF\xFE";
  for (const char unit : std::string("coding.lambda = 0.125\r\ndata.labels = '\xE9/new.csv'\r\n")) {
    wide += {unit, '\0'};
  }
  for (const std::string& text : Words{
           wide,
           "\uFEFF# It’s “mine\r\n  coding.lambda =\t0.125 # 1,000\r\ndata.labels = 'é\\new.csv'",
           "coding.lambda = 0.125\ndata.labels = \"\\u00E9\\\\new.csv\"",
           "coding.lambda = 0.125\ndata.labels = '''é\\new.csv'''",
       }) {
    EXPECT_EQ(resolved(text), clean) << text;
  }
  EXPECT_EQ(resolved("coding.lambda = 0.125", {"data.labels=é\\new.csv"}), clean);
  folder.write("users/a.toml", clean);
  EXPECT_EQ(resolved("base = 'users\\a.toml'"), clean);
  EXPECT_THAT(resolved("data.labels = \"“a” 1,5\""), testing::HasSubstr("\"“a” 1,5\""));
}

TEST_F(SavedConfig, IsNeverRepairedAndItsErrorQuotesTheLine) {
  EXPECT_THAT(reading("\ndata.labels = '\xE9'"), IsRefusedWith("my.toml: line 2", "as UTF-8"));
  EXPECT_THAT(reading("\ncoding.lambda = 0,5"),
              IsRefusedWith("my.toml:2", "'coding.lambda = 0,5'", "decimal point"));
  EXPECT_THAT(reading("data.labels = \"a\\users.csv\""), IsRefusedWith("users.csv", "with /"));
  EXPECT_THAT(reading("data.labels = \"a\\new.csv\""), IsRefusedWith("my.toml:1", "with /"));
  EXPECT_THAT(reading("My settings\nseed = 1"), IsRefusedWith("my.toml:1", "'My settings'", "#"));
  EXPECT_THAT(reading("seed;1"), IsRefusedWith("key = value"));
  EXPECT_THAT(reading("seed = 1;"), IsRefusedWith("no semicolon"));
  EXPECT_THAT(reading("coding.nonnegative = TRUE"), IsRefusedWith("lower case"));
  EXPECT_THAT(reading("coding.solver = fista"), IsRefusedWith("put text in quotes"));
  EXPECT_THAT(reading("\n\ncoding.solver = “fista”"),
              IsRefusedWith("my.toml:3", "'coding.solver = “fista”'", "straight quotes"));
}

TEST_F(SavedConfig, IsRefusedPastTheLimits) {
  std::string key;
  for (int i = 0; i < 50'000; ++i) key += "a.";
  EXPECT_THAT(reading(key + "a = 1"), IsRefusedWith("my.toml:1", "limit of 32"));
  EXPECT_THAT(reading("", {"seed={" + key + "a = 1}"}), IsRefusedWith("limit of 32"));
  EXPECT_THAT(reading("title = '''a'''' # '\n\"\\\",\"." + key + "a = 1"),
              IsRefusedWith("my.toml:2", "limit of 32"));
  EXPECT_NO_THROW(resolved("data.labels = '" + key + "' # " + key));
  EXPECT_THAT(reading("a = " + std::string(50'000, '[')), IsRefusedWith("limit of 32"));
  EXPECT_THAT(reading(std::string(2'000'000, '#')), IsRefusedWith("limit of 1 MiB"));

  folder.write("0", "seed = 5");
  for (int i = 1; i <= 15; ++i) folder.write(std::to_string(i), fmt::format("base = '{}'", i - 1));
  EXPECT_EQ(resolved("base = '14'"), resolved("seed = 5"));
  EXPECT_THAT(reading("base = '15'"), IsRefusedWith("limit of 16 files"));
}

}  // namespace
}  // namespace taskdict
