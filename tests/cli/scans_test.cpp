// Collections of meshes as users have them.
#include "cli/program.hpp"
#include "io/mesh/mesh_file.hpp"

namespace taskdict {

class Scans : public Program {
 protected:
  Scans() {
    ask("figures --out figures --identities 2 --poses 5");
    folder.write("brief.toml",
                 "mesh.eigenpairs = 12\ndictionary = {atoms = 4, samples = 300, iterations = 2}\n"
                 "training.adam.steps = 2\nsplit = {count = 1, train_per_class = 2}\n");
  }

  void save_as_pair(const std::string& from, const std::string& stem) const {
    const TriangleMesh mesh = read_mesh(folder / from);
    std::string text;
    for (const auto& [x, y, z] : mesh.vertices) text += fmt::format("{} {} {}\n", x, y, z);
    folder.write(stem + ".vert", text);
    text.clear();
    for (const auto& [a, b, c] : mesh.triangles) {
      text += fmt::format("{} {} {}\n", a + 1, b + 1, c + 1);
    }
    folder.write(stem + ".tri", text);
  }

  std::string contents(const std::string& name) const { return read_bytes(folder / name); }
};

TEST_F(Scans, EveryCommandListsAllBadFilesAndRecordsThoseLeftOut) {
  folder.write("figures/figure00-pose01.off", "OFF\n3 1 0\n0 0 0\n");
  std::filesystem::remove(folder / "figures/figure01-pose02.off");
  const auto names_both = Says("figure00-pose01.off", "figure01-pose02.off");
  for (const std::string command :
       {"train brief.toml --data figures --out model", "encode model figures --out bags.npy",
        "describe figures --config brief.toml --out described",
        "perturb figures --transformations noise --strengths 1 --out copies",
        "run brief.toml --data figures --out results"}) {
    SCOPED_TRACE(command);
    EXPECT_THAT(refusal(command), testing::AllOf(names_both, Says("2 of 10", "--skip-bad")));
    const auto skipped = ask(command + " --skip-bad").at("skipped");
    EXPECT_EQ(skipped.size(), 2);
    EXPECT_THAT(skipped.dump(), names_both);
  }
  EXPECT_THAT(contents("results/metrics.json"), names_both);
  EXPECT_THAT(contents("results/report.html"), names_both);
  EXPECT_THAT(run("encode model figures --out more.npy --skip-bad").out, Says("Left out 2"));
}

TEST_F(Scans, BadDistractorsAreListedWithTheOtherBadFiles) {
  folder.write("figures/figure00-pose01.off", "");
  folder.write("figures/others/torn.obj", "v 1 2");
  EXPECT_THAT(refusal("run brief.toml --data figures --set data.distractors=others"),
              Says("figure00-pose01.off", "torn.obj"));
}

TEST_F(Scans, APairIsOneShapeHoweverItIsNamed) {
  save_as_pair("figures/figure00-pose00.off", "mes scans/tête 1");
  folder.write("mes scans/LABELS.CSV", "\xEF\xBB\xBFtête 1.TRI,a\r\n");
  const std::string describe = "describe --config brief.toml ";
  ask(describe + "figures/figure00-pose00.off --out plain");
  EXPECT_EQ(ask(describe + "'mes scans' --out whole")["files"].size(), 1);
  EXPECT_EQ(ask(describe + "'mes scans'/t* --out each")["files"].size(), 1);
  EXPECT_TRUE(contents("whole/tête 1.npz") == contents("plain/figure00-pose00.npz"));
  EXPECT_TRUE(contents("each/tête 1.npz") == contents("plain/figure00-pose00.npz"));
  EXPECT_EQ(ask("inspect 'mes scans/tête 1.tri'")["vertices"], 1202);
  ask("perturb 'mes scans' --transformations noise --strengths 1 --out copies");
  EXPECT_TRUE(exists(folder / "copies/labels.csv"));
}

TEST_F(Scans, RepairsAreReportedForEachFile) {
  folder.write("scans/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 9 9 9\nf 1 2 3\n");
  folder.write("scans/b.obj", "v 0 0 0\nv 1e-200 0 0\nv 0 1e-200 0\nf 1 2 3\nf 3 2 1\n");
  const Finished finished = run("describe scans --out described");
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.err, Says("a.obj: 1 unreferenced vertex", "b.obj: 1 repeated triangle"));
  EXPECT_EQ(matrix("described/a.npz:descriptors").rows(), 4);
}

TEST_F(Scans, AModelKeepsItsLaplacian) {
  const std::string delaunay = " --set mesh.laplacian=delaunay";
  ask("train brief.toml --data figures --out model" + delaunay);
  const auto bags_of = [&](const std::string& input) {
    ask(fmt::format("encode model {} --out bags.npy --overwrite", input));
    return matrix("bags.npy");
  };
  const std::string mesh = "figures/figure00-pose00.off";
  ask("describe --config brief.toml --out plain " + mesh);
  ask("describe --config brief.toml --out flipped " + mesh + delaunay);
  EXPECT_EQ(bags_of(mesh), bags_of("flipped"));
  EXPECT_THAT(refusal("encode model plain --out x.npy"), Says("cotangent", "delaunay"));
}

TEST_F(Scans, TwoRunsShareACache) {
  const std::string describe =
      fmt::format("'{}' describe figures --config brief.toml --cache cache", TASKDICT_PROGRAM);
  EXPECT_EQ(shell(fmt::format("({0} --out a & {0} --out b && wait $!)", describe)).status, 0);
  ask("describe figures --config brief.toml --out alone");
  EXPECT_EQ(shell("(diff -r a alone && diff -r b alone)").status, 0);
  EXPECT_EQ(shell("ls -A cache | wc -l").out, "10\n");
}

TEST_F(Scans, AReportsMeshesNeverBecomeData) {
  const std::string command = "run brief.toml --data figures --out ";
  ask(command + "figures/runs/first");
  ASSERT_FALSE(is_empty(folder / "figures/runs/first/meshes"));
  const Finished again = run("describe figures/runs/first --out described");
  EXPECT_THAT(again.err, Says("holds no meshes"));
  EXPECT_THAT(refusal(command + "figures"), Says("figures: ", "among the data"));
  std::filesystem::rename(folder / "figures", folder / "meshes");
  EXPECT_THAT(refusal("run brief.toml --data meshes --out ."), Says("among the data"));
}

TEST_F(Scans, AMeshInOtherUnitsGetsAWarningWhereSizeCounts) {
  const std::string train = "train brief.toml --data figures --overwrite --out ";
  const std::string by_size = " --set mesh.scaling=collection";
  EXPECT_THAT(run(train + "model" + by_size).err, testing::Not(Says("one unit")));
  TriangleMesh mesh = read_mesh(folder / "figures/figure00-pose01.off");
  for (Point& point : mesh.vertices) {
    for (double& coordinate : point) coordinate *= 1000;
  }
  write_bytes(folder / "figures/figure00-pose01.off", encode_off(mesh));
  const auto warns = Says("one unit", "1 mesh(es)", "figure00-pose01.off");
  EXPECT_THAT(run("encode model figures/figure00-pose01.off --out bags.npy").err, warns);
  EXPECT_THAT(run(train + "other" + by_size).err, warns);
  EXPECT_THAT(run(train + "other").err, testing::Not(Says("one unit")));
}

TEST_F(Scans, KeysWithNoEffectGetAWarning) {
  ask("describe figures --config brief.toml --out described");
  folder.write("described/labels.csv", contents("figures/labels.csv"));
  const Finished finished =
      run("train brief.toml --data described --out model --set dictionary.method=vq "
          "--set encoder.layers=2 --set filters.count=3 --set 'descriptor.join=[\"wks\"]'");
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.err, Says("encoder.layers has no effect", "filters.count has no effect",
                                 "descriptor.join has no effect"));
}

}  // namespace taskdict
