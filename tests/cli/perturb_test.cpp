#include "cli/program.hpp"

namespace taskdict {

TEST_F(Program, PerturbWritesAShapeFolderWhoseCopiesDependOnNoOtherInput) {
  const auto bytes = [&](const std::string& name) { return read_bytes(folder / name); };
  const std::string corners = "OFF\n4 4 0\n0 0 0\n1 0 0\n0 1 0\n0 0 0.12345678901234566\n";
  for (const char* name : {"all/a/x.off", "all/b,c/x.off"}) {
    folder.write(name, corners + "3 0 2 1\n3 0 1 3\n3 1 2 3\n3 0 3 2\n");
  }
  const std::string some = "perturb all --out some --transformations holes,noise --strengths 2";
  EXPECT_EQ(ask(some + " --threads 1")["files"].size(), 4);
  EXPECT_EQ(bytes("some/labels.csv"),
            "file,label,source,transformation,strength\n"
            "a/x-noise2.off,a,a/x.off,noise,2\n"
            "a/x-holes2.off,a,a/x.off,holes,2\n"
            "\"b,c/x-noise2.off\",\"b,c\",\"b,c/x.off\",noise,2\n"
            "\"b,c/x-holes2.off\",\"b,c\",\"b,c/x.off\",holes,2\n");
  EXPECT_THAT(bytes("some/a/x-holes2.off"), Says("\n0 0 0.12345678901234566\n"));
  EXPECT_NE(bytes("some/a/x-noise2.off"), bytes("some/b,c/x-noise2.off"));
  EXPECT_EQ(ask("describe some --out described")["files"].size(), 4);

  folder.write("all/a/bad.off", "OFF\n3 1 0\n");
  EXPECT_THAT(refusal("perturb all --out every"), Says("bad.off", "--skip-bad"));
  const auto every = ask("perturb all --out every --skip-bad --threads 3");
  EXPECT_EQ(every["files"].size(), 60);
  EXPECT_EQ(every["skipped"].size(), 1);
  EXPECT_EQ(bytes("every/b,c/x-noise2.off"), bytes("some/b,c/x-noise2.off"));

  EXPECT_THAT(refusal(some + " --skip-bad"), Says("--overwrite"));
  ask(some + " --skip-bad --overwrite --seed 1");
  EXPECT_NE(bytes("every/b,c/x-noise2.off"), bytes("some/b,c/x-noise2.off"));
}

TEST_F(Program, PerturbReportsUnchangedCopiesAndRefusesBadUsage) {
  for (const char* name : {"all/a/x.off", "all/b/x.off"}) {
    folder.write(name, "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
  }
  const auto flat = ask("perturb --transformations topology,holes all/a/x.off --out flat");
  EXPECT_EQ(flat["unchanged"].size(), 5);
  EXPECT_EQ(flat["unchanged"][0], "flat/x-topology1.off");
  EXPECT_FALSE(exists(folder / "flat/labels.csv"));

  EXPECT_THAT(refusal("perturb all/a/x.off all/b/x.off --out out"), Says("would both be written"));
  EXPECT_THAT(refusal("perturb all --out all/. --overwrite"), Says("also an input"));
  EXPECT_THAT(refusal("perturb all --out out --strengths 1,6"), Says("--strengths", "6"));
  EXPECT_THAT(refusal("perturb all --out out --transformations hole"), Says("holes"));
  EXPECT_FALSE(exists(folder / "out"));
}

}  // namespace taskdict
