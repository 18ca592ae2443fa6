// A shape stays itself under any path, spelling or order, and no output harms an input.
#include "cli/rings.hpp"

namespace taskdict {

TEST_F(Rings, VectorsMeetTheirLabelsByName) {
  write_classes();
  folder.write("d/1/bad.off", "OFF\n");
  ask("encode model d --skip-bad --out bags.npy");
  ask("encode model d/*/8.off d/*/[0-7].off --out mixed.npy");
  std::string table = "file,label\n1/bad.off,1\n";
  for (const int i : {4, 0, 8, 1, 7, 2, 6, 3, 5}) table += fmt::format("{}.off,{}\n", i, i % 3);
  folder.write("labels.csv", table);
  for (const char* vectors : {"bags.npy", "mixed.npy"}) {
    for (const char* labels : {"d", "labels.csv"})
      EXPECT_EQ(ask(fmt::format("evaluate {} --labels {}", vectors, labels))["map"], 1);
  }
  folder.write("labels.csv", table.substr(0, table.rfind("5.off")));
  EXPECT_THAT(refusal("evaluate bags.npy --labels labels.csv"),
              Says("no entry for 1 of the rows", "2/5.off"));
}

TEST_F(Rings, AccentsMayBeComposedOrNot) {
  std::string table = "file,label\n";
  for (int i = 0; i < 6; ++i) {
    write_ring(fmt::format("d/be\u0301b{}.off", i), i);
    table += fmt::format("b\u00E9b{}.off,{}\n", i,
                         std::array{"ch\u00E8vre", "che\u0300vre", "ox"}[i % 3]);
  }
  folder.write("d/labels.csv", table);
  EXPECT_EQ(ask(train("d"))["shapes"], 6);
  ask("index model d --out index");
  EXPECT_THAT(indexed_labels("d/b\u00E9b0.off"), testing::ElementsAre("ch\u00E8vre", "ox"));
  folder.write("d/labels.csv", table + "b\u00E9b0.off,ox,\u00FCber\n");
  EXPECT_THAT(refusal(train("d")), Says("labels.csv: line 8"));
  folder.write("x.csv", "1,2\n3,\u00FCber\n");
  EXPECT_THAT(refusal("inspect x.csv"), Says("'\u00FCber' is not a number"));
}

TEST_F(Rings, AnIndexHoldsAFileOnceAndTakesItsNewLabel) {
  write_classes();
  ask("index model d --out index");
  std::filesystem::create_directory_symlink("d", folder / "link");
  for (const char* path : {"\"$PWD/d\"", "link", "d/0/../1/1.off"})
    EXPECT_EQ(ask(fmt::format("index model {} --out index --add", path))["entries"], 9) << path;
  shell(fmt::format("(cd d && '{}' index ../model . --out ../index --add)", TASKDICT_PROGRAM));
  EXPECT_EQ(ask("inspect index")["entries"], 9);
  std::filesystem::rename(folder / "d/2", folder / "d/two");
  const auto update = ask("index model d --out index --add");
  EXPECT_EQ(update["entries"], 9);
  EXPECT_EQ(update["relabelled"].size(), 3);
  EXPECT_THAT(indexed_labels("d"), testing::ElementsAre("0", "1", "two"));
}

TEST_F(Rings, DescriptorsMustFitTheSettingsOfTheModel) {
  write_classes();
  ask("describe d --config small.toml --out same");
  ask("describe d --config small.toml --out other --set mesh.area=100");
  EXPECT_EQ(run("encode model same --out bags.npy").err, "");
  const auto mismatch = Says("descriptors were made with", "mesh.area = 100");
  EXPECT_THAT(refusal("encode model other --out x.npy"), mismatch);
  ask(train("same"));
  EXPECT_THAT(refusal("encode model other --out x.npy"), mismatch);
  std::filesystem::rename(folder / "other/2/8.npz", folder / "same/2/8.npz");
  EXPECT_THAT(refusal(train("same")), mismatch);
}

TEST_F(Rings, MethodsWithoutSupervisionNeedNoLabels) {
  for (int i = 0; i < 4; ++i) write_ring(fmt::format("d/{}.off", i), i);
  for (const char* method : {"vq", "unsupervised"})
    EXPECT_EQ(ask(train("d") + " --set dictionary.method=" + method)["shapes"], 4);
}

TEST_F(Rings, NoOutputReplacesAnInput) {
  write_classes();
  folder.write("top.toml", "base = 'small.toml'");
  folder.write("r/config.toml", read_bytes(config));
  folder.write("over.toml", "base = 'r/config.toml'");
  folder.write("f/features.npy",
               read_bytes(Path(TASKDICT_SOURCE_DIR) / "tests/stored/data/features/features.csv"));
  folder.write("f/labels.txt", "a\n");
  folder.write("names.txt", "a\n");
  write_ring("e/a.off", 0);
  write_ring("e/a-noise1.off", 1);
  for (const char* command :
       {"train top.toml --data d --out small.toml", "run over.toml --data d --out r",
        "train small.toml --data d --out d/0/0.off", "index model f --out f/labels.txt",
        "index model f --names names.txt --out ./names.txt", "encode model d --out model",
        "perturb e/a.off e/a-noise1.off --out e"}) {
    EXPECT_THAT(refusal(std::string(command) + " --overwrite"), Says("is also an input"))
        << command;
  }
}

TEST_F(Rings, AFileThatAppearsMeanwhileIsKept) {
  write_classes();
  for (const char* command : {"encode", "index"}) {
    // The command waits at the pipe, after it has checked its output.
    const Finished finished =
        shell(fmt::format("rm -f slow.off new; mkfifo slow.off; ( (exec 3>slow.off; echo mine "
                          ">new; rm slow.off; cp d/0/0.off slow.off; "
                          "cat d/0/0.off >&3) &) ; '{}' {} model slow.off --out new",
                          TASKDICT_PROGRAM, command));
    EXPECT_EQ(finished.status, 2) << finished.err;
    EXPECT_EQ(read_bytes(folder / "new"), "mine\n");
  }
}

TEST_F(Rings, OutputAmongTheClassesIsNoClass) {
  write_classes();
  ask("describe d --config small.toml --out d/described --cache d/cache");
  ask("perturb d/0 --out d/copies --transformations noise");
  EXPECT_EQ(ask(train("d"))["shapes"], 9);
  EXPECT_EQ(ask("index model d --out index")["entries"], 9);
}

}  // namespace taskdict
