// The commands that need no training.
#include "cli/program.hpp"

namespace taskdict {

TEST_F(Program, CodesSignalsAndKeepsEarlierOutput) {
  folder.write("signals.csv", "2,-1\n0,0.25\n");
  folder.write("atoms.csv", "1,0\n0,1\n");
  const std::string command =
      "code signals.csv --dictionary atoms.csv --lambda 0.5 --lambda2 1 --out z.npy";
  const auto report = ask(command);
  EXPECT_GT(report["solve_seconds"], 0);
  EXPECT_EQ(report["mean_nonzeros"], 1);
  EXPECT_THAT(refusal(command + " --nonnegative"), Says("z.npy", "--overwrite"));
  EXPECT_EQ(matrix("z.npy"), Matrix<double>(2, 2, {0.75, -0.25, 0, 0}));

  ask(command + " --nonnegative --solver fista --overwrite");
  EXPECT_LT(relative_error(matrix("z.npy"), Matrix<double>(2, 2, {0.75, 0, 0, 0})), 1e-5);
  EXPECT_THAT(run(command + " --solver ista --iterations 1 --overwrite").err,
              Says("warning", "coding.iterations"));
}

TEST_F(Program, CodeRefusesWhatItCannotSolve) {
  folder.write("signals.csv", "2,-1,3\n");
  folder.write("atoms.csv", "1,0\n0,1\n");
  const std::string command = "code signals.csv --dictionary atoms.csv --out z.npy";
  EXPECT_THAT(refusal(command), Says("signals.csv is 1 x 3", "atoms.csv is 2 x 2"));
  EXPECT_THAT(refusal(command + " --lambda -1"), Says("lambda", "at least 0"));
  EXPECT_FALSE(exists(folder / "z.npy"));
}

TEST_F(Program, EvaluatesVectorsInEitherOrientation) {
  folder.write("labels.txt", "cat\ndog\ncat\ndog\n");
  folder.write("rows.csv", "0,0\n1,0\n3,0\n9,0\n");
  folder.write("columns.csv", "0,1,3,9\n0,0,0,0\n");
  const auto scores = ask("evaluate rows.csv --labels labels.txt");
  EXPECT_EQ(scores["nn"], 0);
  EXPECT_NEAR(scores["map"], (3 / 2.0 + 1 / 3.0) / 4, 1e-12);
  EXPECT_EQ(ask("evaluate columns.csv --labels labels.txt --metric l2"), scores);

  EXPECT_THAT(refusal("evaluate rows.csv --labels labels.txt --metric hamming"),
              Says("rows.csv", "bit"));
  folder.write("few.txt", "cat\ndog\ncat\n");
  EXPECT_THAT(refusal("evaluate rows.csv --labels few.txt"), Says("4 x 2", "few.txt has 3"));
  folder.write("unique.txt", "a\nb\nc\nd\n");
  EXPECT_THAT(refusal("evaluate rows.csv --labels unique.txt"), Says("no query shares a label"));
}

TEST_F(Program, InspectsMeshesAndMatrices) {
  folder.write("square.off", "OFF\n5 1 0\n0 0 0\n2 0 0\n2 2 0\n0 2 0\n9 9 9\n4 0 1 2 3\n");
  const auto mesh = ask("inspect square.off");
  EXPECT_EQ(mesh["vertices"], 5);
  EXPECT_EQ(mesh["faces"], 1);
  EXPECT_NEAR(mesh["area"], 4, 1e-12);
  EXPECT_THAT(run("inspect square.off").out, Says("unreferenced"));

  folder.write("rows.csv", "0,0\n1,0\n3,0\n");
  EXPECT_EQ(ask("inspect rows.csv")["rows"], 3);
  EXPECT_THAT(refusal("inspect absent.npy"), Says("absent.npy"));
}

TEST_F(Program, DescribeNeverWritesTwoMeshesToOneFile) {
  for (const char* name : {"all/a/x.off", "all/b/x.off"}) {
    folder.write(name,
                 "OFF\n4 4 0\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n3 0 2 1\n3 0 1 3\n3 1 2 3\n3 0 3 2\n");
  }
  EXPECT_THAT(refusal("describe all/a/x.off all/b/x.off --out out"), Says("would both be written"));
  ask("describe all --out out --set descriptor.kind=hks");
  EXPECT_EQ(matrix("out/a/x.npz:descriptors").cols(), 31);
  EXPECT_EQ(matrix("out/b/x.npz:areas").rows(), 4);
}

}  // namespace taskdict
