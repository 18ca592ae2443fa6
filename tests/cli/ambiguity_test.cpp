// Feature and label files whose meaning is open, through the program.
#include "cli/program.hpp"

namespace taskdict {

TEST_F(Program, LearnsFromLibsvmAndPredictsForANarrowerFile) {
  std::string samples;
  for (int i = 0; i < 30; ++i) samples += fmt::format("+1 1:{}\n-1 2:{} 3:0.1\n", 50 + i, 50 + i);
  folder.write("data/train", samples + "7 4:60\n");
  folder.write("my.toml", "task = 'attributes'\ndata.features = 'train'\ndictionary.max_atoms = 8");
  EXPECT_EQ(ask("train my.toml --data data --out model")["samples"], 61);

  folder.write("narrow", "0 2:60\n0 1:60\n0 1:70\n0 2:70\n");
  ask("predict model narrow --out answers");
  EXPECT_EQ(read_bytes(folder / "answers"), "-1\n+1\n+1\n-1\n");
  folder.write("wide", "0 2:60 9:500\n0 1:60 5:1\n");
  EXPECT_THAT(run("predict model wide --out answers --overwrite").err, Says("5 index(es)"));
  EXPECT_EQ(read_bytes(folder / "answers"), "-1\n+1\n");

  folder.write("atoms.csv", "1,0,0\n0,0,1\n");
  EXPECT_THAT(refusal("code narrow --dictionary atoms.csv --out codes.npy"),
              Says("from 0 or from 1"));
  folder.write("narrow", "# Column indices are one-based\n" + read_bytes(folder / "narrow"));
  EXPECT_EQ(ask("code narrow --dictionary atoms.csv --out codes.npy")["rows"], 4);
  EXPECT_EQ(ask("evaluate data/train --labels data/train --metric l2")["queries"], 60);
}

TEST_F(Program, WarnsThatASquareMatrixMayBeTurned) {
  folder.write("data/x.csv", "1,0,0,0\n2,0,0,1\n0,3,0,0\n0,4,1,0\n");
  folder.write("data/labels.txt", "a\na\nb\nb\n");
  folder.write("my.toml", "task = 'attributes'\ndata.features = 'x.csv'\ndictionary.max_atoms = 8");
  const Finished finished = run("train my.toml --data data --out model");
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.err, Says("x.csv: the matrix is square", "rows are taken"));
}

TEST_F(Program, StopsAtClassesThatMayBeSlips) {
  folder.write("data/x.csv", "1,0\n2,0\n0,3\n0,4\n1,1\n2,2\n3,1\n");
  folder.write("data/labels.txt", "cat\ncat\ndog\ndog\nNaN\nNaN\nCat\n");
  folder.write("my.toml", "task = 'attributes'\ndata.features = 'x.csv'\ndictionary.max_atoms = 8");
  const std::string train = "train my.toml --data data --out model --overwrite";
  EXPECT_THAT(refusal(train), Says("'Cat' and 'cat'", "data.label_case"));
  EXPECT_THAT(refusal(train + " --set data.label_case=same"),
              Says("NaN may be a class or a missing"));
  EXPECT_EQ(ask(train + " --set data.label_case=same --set data.classes=cat,dog")["samples"], 5);
  EXPECT_THAT(run(train + " --set data.label_case=distinct --set data.classes=cat,dog,Cat").err,
              Says("labels.txt: 1 class(es) have only one sample: Cat"));
  folder.write("a.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
  EXPECT_THAT(refusal("encode model a.off --out x.npy"), Says("a.off: is a mesh"));
}

TEST_F(Program, WarnsOfEmptyCellsAmongTheRowsThatItAnswers) {
  folder.write("atoms.csv", "1,0,0\n0,0,1\n");
  const std::string command = "code x.csv --dictionary atoms.csv --out codes.npy --overwrite";
  folder.write("x.csv", ",,\n1,2,3\n\n4,5,6\n,,\n");
  EXPECT_THAT(run(command).err, testing::Not(Says("empty cells")));
  folder.write("x.csv", "1,2,3\n,,\n4,5,6\n");
  EXPECT_THAT(run(command).err, Says("x.csv: 1 row(s) of empty cells", "line 2"));
  EXPECT_EQ(matrix("codes.npy").rows(), 2);
}

TEST_F(Program, KeepsTheCommasInTheLabelOfAShape) {
  folder.write("x.csv", "1,0\n2,0\n0,1\n0,2\n");
  folder.write("labels.csv",
               "file,label\na.off,\"Li, A\"\nb.off,\"Li, A\"\nc.off,\"Wu, A\"\nd.off,Wu\n");
  EXPECT_EQ(ask("evaluate x.csv --labels labels.csv")["queries"], 2);
}

}  // namespace taskdict
