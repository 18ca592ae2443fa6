#include "pipeline/config/config.hpp"
#include "support/support.hpp"

namespace taskdict {

class Designs : public testing::Test {
 protected:
  JobConfig load(const std::string& text, const Words& assignments = {}) {
    return load_config(scratch.write("config.toml", text), assignments);
  }

  static Words names(const Design& design) {
    Words listed;
    for (const Setting& setting : cross(design.variants, design.sweep))
      listed.push_back(setting.name());
    return listed;
  }

  ScratchFolder scratch;
  const std::string full = R"(title = "A \"title\""
[sweep]
loss.margin = [1, 0.5]
"coding.lambda,coding.lambda2" = [0.125]
[choose]
pooling.kind = ["mean", "atan"]
[variant.plain]
[variant."β, large"]
dictionary.atoms = 64
[[quoted]]
source = "A paper"
metric = "map"
columns = ["default", "holes"]
rows = { "Their method" = [51.4, 60], Another = [1, 2] }
)";
};

TEST_F(Designs, CrossVariantsWithAxesInTheOrderOfTheFile) {
  const JobConfig config = load(full);
  const std::string tied = ", coding.lambda,coding.lambda2=0.125";
  EXPECT_EQ(names(config.design),
            (Words{"plain, loss.margin=1" + tied, "plain, loss.margin=0.5" + tied,
                   "β, large, loss.margin=1" + tied, "β, large, loss.margin=0.5" + tied}));
  EXPECT_EQ(config.shapes.dictionary.atoms, 32);
  const ShapeOptions last =
      with_changes(config, cross(config.design.variants, config.design.sweep).back().changes())
          .shapes;
  EXPECT_EQ(last.dictionary.atoms, 64);
  EXPECT_EQ(last.loss.margin, 0.5);
  EXPECT_EQ(last.coding.lambda, 0.125);
  EXPECT_EQ(last.coding.lambda2, 0.125);
}

TEST_F(Designs, AreReadBackFromTheResolvedConfig) {
  const JobConfig config = load(full);
  const JobConfig again = load(to_toml(config));
  EXPECT_EQ(to_toml(again), to_toml(config));
  EXPECT_EQ(again.design.title, "A \"title\"");
  EXPECT_EQ(names(again.design), names(config.design));
  ASSERT_EQ(again.design.quoted.size(), 1);
  EXPECT_EQ(again.design.quoted[0].rows,
            (decltype(Quotation::rows){{"Their method", {51.4, 60}}, {"Another", {1, 2}}}));
}

TEST_F(Designs, AreChangedFromTheCommandLine) {
  const std::string sweep = "[sweep]\nloss.margin = [1, 2]\nloss.alpha = [0.5]";
  EXPECT_EQ(names(load(sweep, {"loss.margin=3"}).design), Words{"loss.alpha=0.5"});
  EXPECT_EQ(names(load(sweep, {"sweep.loss.margin=[.5]"}).design),
            Words{"loss.margin=0.5, loss.alpha=0.5"});
  EXPECT_EQ(names(load("", {"sweep.pooling.kind=mean,atan"}).design),
            (Words{"pooling.kind=mean", "pooling.kind=atan"}));
  const Design chosen = load(sweep, {"choose.loss.margin=1,2"}).design;
  EXPECT_EQ(names(chosen), Words{"loss.alpha=0.5"});
  EXPECT_EQ(chosen.choose.size(), 1);
}

TEST_F(Designs, AreNotInherited) {
  scratch.write("base.toml", "seed = 3\n[sweep]\nloss.margin = [1, 2]");
  const JobConfig config = load("base = 'base.toml'");
  EXPECT_EQ(config.seed, 3);
  EXPECT_EQ(names(config.design), Words{"default"});
}

TEST_F(Designs, NameTheLineOfEachMistake) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"[sweep]\nloss.margn = [1]", "loss.margin"},
      {"[sweep]\nloss.margin = 1", "needs a list"},
      {"[sweep]\nloss.margin = [1, 1.0]", "twice"},
      {"[choose]\nloss.alpha = [0.5, 7]", "loss.alpha must be"},
      {"[sweep]\nsplit.count = [1, 2]", "cannot vary"},
      {"sweep.seed = [1]\nchoose.seed = [2]", "varied twice"},
      {"sweep.seed = [1]\nvariant.a.seed = 2", "varied twice"},
      {"\nvariant = 3", "must be a table"},
      {"\n[[quoted]]\nsource = 'a'\nmetric = 'map'\ncolumns = ['a']\nrows.b = [1, 2]",
       "each of 1 column"},
      {"\n[[quoted]]\nsorce = 'a'", "no key sorce"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT([&] { load(mistake.first); }, IsRefusedWith("config.toml:2:", mistake.second));
  }
  EXPECT_THAT([&] { load("", {"sweep.seed=1,x"}); }, IsRefusedWith("--set sweep.seed=1,x"));
  EXPECT_THAT([&] { load("variant.a.seed = 2", {"sweep.seed=1,3"}); },
              IsRefusedWith("varied twice"));
  EXPECT_THAT([&] { load("", {"sweep.dictionary.method=vq"}); }, IsRefusedWith("run.methods"));
}

}  // namespace taskdict
