#include "cli/program.hpp"

namespace taskdict {

class Reproduction : public Program {
 protected:
  Finished reproduce(const std::string& arguments) const {
    return shell(fmt::format("TASKDICT_BUILD='{}' '{}/experiments/reproduce.sh' {}",
                             Path(TASKDICT_PROGRAM).parent_path().string(), TASKDICT_SOURCE_DIR,
                             arguments));
  }
};

TEST_F(Reproduction, RunsWhatTheDataAllowAndResumes) {
  std::filesystem::create_directory(folder / "data");
  EXPECT_EQ(reproduce("data out").status, 2);

  ask("figures --identities 2 --poses 4 --out data/shrec11-500");
  const std::string brief =
      "data out --set split.count=1 --set training.adam.steps=3 --set dictionary.iterations=2 "
      "--set mesh.eigenpairs=60";
  const Finished first = reproduce(brief);
  ASSERT_EQ(first.status, 0) << first.err;
  EXPECT_THAT(first.out, Says("litman2014/shrec11/report.html", "there is no data/awa"));
  EXPECT_THAT(read_bytes(folder / "out/litman2014/shrec11/report.html"),
              Says("stand-in", "Top matches"));

  std::filesystem::remove(folder / "out/litman2014/shrec11/trials/vq-split1.json");
  EXPECT_THAT(reproduce(brief).err, Says("4 trial(s) kept"));
  const Finished changed = reproduce(brief + " --seed 1");
  EXPECT_EQ(changed.status, 1);
  EXPECT_THAT(changed.err, Says("other settings", "FAILED"));
}

}  // namespace taskdict
