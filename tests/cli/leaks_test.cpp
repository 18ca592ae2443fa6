// Nothing that is tested on is trained on.
#include "cli/blobs.hpp"
#include "cli/rings.hpp"

namespace taskdict {

TEST_F(Blobs, CopiesOfARowStayOnOneSide) {
  const Matrix<double> noise = blobs(150, 0, 0);
  std::vector<Index> thrice(450);
  for (Index i = 0; i < 450; ++i) thrice[i] = i / 3;
  write_folder(noise.select_rows(thrice));
  const auto metrics = ask("run attributes --data d --out out --set dictionary.max_atoms=8");
  EXPECT_EQ(metrics["copies"], 300);
  EXPECT_LT(mean_of(metrics, "attributes", "accuracy"), 0.5);
  for (const auto& split : nlohmann::json::parse(read_bytes(folder / "out/splits.json"))) {
    std::set<Index> tested;
    for (const Index row : split["test"]) tested.insert(row / 3);
    EXPECT_EQ(split["test"].size(), 3 * tested.size());
  }
  EXPECT_LT(ask("evaluate d/features.npy --labels d/labels.txt")["nn"], 0.5);
}

TEST_F(Blobs, FoldersOfPartsAreASplit) {
  write_folder(blobs(60, 0), "d/train");
  Matrix<double> test = blobs(30, 1);
  std::ranges::copy(blobs(60, 0).row(3), test.row(0).begin());
  write_folder(test, "d/Test");
  EXPECT_EQ(ask(train())["samples"], 60);
  EXPECT_EQ(ask(train("--set split.random=true"))["samples"], 90);
  ask("run attributes --data d --out out --set split.count=1 --set dictionary.max_atoms=8");
  const auto split = nlohmann::json::parse(read_bytes(folder / "out/splits.json"))[0];
  EXPECT_EQ(split["train"], all);
  EXPECT_EQ(split["test"], numbers_between(61, 90));
}

TEST_F(Rings, AGivenSplitIsKeptInEitherLayout) {
  for (const char* layout : {"a/{0}/{1}/{2}.off", "b/{1}/{0}/{2}.off"}) {
    const std::string data(1, layout[0]);
    for (int i = 0; i < 18; ++i)
      write_ring(fmt::format(fmt::runtime(layout), i % 3, i < 12 ? "train" : "test", i), i);
    EXPECT_EQ(ask(train(data))["shapes"], 12);
    EXPECT_EQ(ask(train(data) + " --set split.random=true")["shapes"], 18);
    ask(experiment(data));
    for (const char* part : {"train", "test"}) {
      const auto names = splits()[0][part].get<std::vector<std::string>>();
      EXPECT_THAT(names, testing::Each(Says(part)));
      EXPECT_EQ(names.size(), part[1] == 'r' ? 12 : 6);
    }
    ask("index model " + data + " --out index --overwrite");
    EXPECT_THAT(indexed_labels(data), testing::ElementsAre("0", "1", "2"));
  }
  write_ring("a/0/stray.off", 30);
  EXPECT_THAT(refusal(train("a")), Says("0/stray.off is in no part", "split.random"));
}

TEST_F(Rings, AClassMayBeCalledTrain) {
  for (int i = 0; i < 6; ++i)
    write_ring(fmt::format("d/{}/{}.off", i % 2 == 0 ? "train" : "car", i), i);
  ask(train("d"));
  ask("index model d --out index");
  EXPECT_THAT(indexed_labels("d"), testing::ElementsAre("car", "train"));
}

TEST_F(Rings, CopiesOfAShapeStayOnOneSideAndNeverMatch) {
  for (int i = 0; i < 12; ++i) {
    TriangleMesh mesh = ring(i);
    folder.write(fmt::format("d/{}/{}.off", i % 3, i), encode_off(mesh));
    std::ranges::reverse(mesh.triangles);
    folder.write(fmt::format("d/{}/{}-again.off", i % 3, i), encode_off(mesh));
  }
  EXPECT_EQ(ask(experiment("d") + " --set split.train_per_class=2")["copies"], 12);
  const auto original = [](std::string name) { return name.erase(name.find_first_of("-.")); };
  std::set<std::string> trained;
  const auto split = splits()[0];
  for (const std::string name : split["train"]) trained.insert(original(name));
  for (const std::string name : split["test"]) EXPECT_FALSE(trained.contains(original(name)));
  std::istringstream lines(read_bytes(folder / "out/rankings/vq-split1.csv"));
  std::string line;
  for (std::getline(lines, line); std::getline(lines, line);)
    EXPECT_NE(original(line), original(line.substr(line.find(',', line.find(',') + 1) + 1)))
        << line;
}

}  // namespace taskdict
