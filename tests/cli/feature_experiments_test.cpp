// The configs of Feng et al.'s data sets, on small folders of the same layout.
#include "cli/program.hpp"
#include "io/array/npy.hpp"

namespace taskdict {

class FeatureExperiments : public Program {
 protected:
  // Sample i lies near centre i % `centres`, and has the labels of that centre.
  void write_set(const std::string& name, int centres, int each,
                 const std::function<std::string(int)>& labels_of) const {
    Random random(1);
    const Matrix<float> places = random_matrix(centres, 12, random);
    Matrix<float> features = random_matrix(Index{centres} * each, 12, random);
    std::string labels;
    for (int i = 0; i < features.rows(); ++i) {
      for (Index j = 0; j < 12; ++j) features(i, j) += 6 * places(i % centres, j);
      labels += labels_of(i % centres) + "\n";
    }
    folder.write(name + "/features.npy", encode_npy(features));
    folder.write(name + "/labels.txt", labels);
  }

  const std::string small =
      " --out out --set split.count=1 --set dictionary.min_atoms=32 --set dictionary.max_atoms=32";
};

TEST_F(FeatureExperiments, Ilsvrc2010) {
  const auto synset = [](int c) { return fmt::format("n{:08}", c); };
  write_set("ilsvrc2010", 62, 30, synset);
  std::string hierarchy;
  for (int c = 0; c < 62; ++c) hierarchy += synset(100 + c % 4) + " " + synset(c) + "\n";
  for (int c = 100; c < 104; ++c) hierarchy += synset(200) + " " + synset(c) + "\n";
  folder.write("wordnet.is_a.txt", hierarchy);
  const auto metrics = ask("run \"$CONFIGS/feng2014/ilsvrc2010.toml\" --data ilsvrc2010" + small +
                           " --set split.train=15 --set split.validation=5 --set split.test=10");
  for (const char* method : {"attributes", "features", "cca-itq", "designed-attributes"}) {
    EXPECT_GT(mean_of(metrics, method, "accuracy", "default, split.novel_train=0.8, novel"), 0.6);
  }
  EXPECT_GT(
      mean_of(metrics, "attributes", "accuracy", "the paper's objective, split.novel_train=0.8"),
      0.9);
  EXPECT_THAT(read_bytes(folder / "out/report.html"),
              Says("Classemes (950)", "64.55", "50 novel classes", "nearest to each atom",
                   "Size of the dictionary"));
}

TEST_F(FeatureExperiments, Voc2007) {
  write_set("voc2007", 6, 150, [](int c) {
    return std::array{"cat", "cat,sofa", "person,sofa", "dog,person,sofa", "bus,car", "car"}.at(c);
  });
  const auto metrics = ask("run \"$CONFIGS/feng2014/voc2007.toml\" --data voc2007" + small);
  for (const char* method : {"attributes", "cca-itq", "designed-attributes"}) {
    EXPECT_GT(mean_of(metrics, method), 0.8) << method;  // Chance is about 0.3.
  }
  EXPECT_GT(mean_of(metrics, "attributes", "map", "the paper's objective"), 0.8);
  EXPECT_THAT(read_bytes(folder / "out/report.html"),
              Says("Precision and recall", "Precision at N"));
}

}  // namespace taskdict
