// `task = "classifier"`, from the folder to the answers and the report.
#include "cli/blobs.hpp"

namespace taskdict {

class TaskDrivenCommands : public Blobs {
 protected:
  TaskDrivenCommands() { write_folder(blobs(60, 1)); }

  const std::string brief = " --set dictionary.atoms=8 --set training.epochs=3 ";
  const std::string teach = "train classifier --data d --out model --overwrite" + brief;
};

TEST_F(TaskDrivenCommands, TrainsPredictsExplainsAndEncodes) {
  const auto told = ask(teach);
  EXPECT_LT(told["losses"].back(), told["losses"].front());
  EXPECT_EQ(ask("inspect model")["settings"]["coding.lambda"], told["lambda"]);
  const std::string first = read_bytes(folder / "model");
  ask(teach + "--threads 1");
  EXPECT_EQ(read_bytes(folder / "model"), first);

  write_folder(blobs(60, 2), "new");
  EXPECT_EQ(predictions("new"), blob_labels(60));
  EXPECT_THAT(predictions("new --probabilities"), testing::StartsWith("0,1,2\n0.9"));
  EXPECT_LT(ask("encode model new --out z.npy")["optimality_residual"], 1e-6);
  ask("code new/features.npy --dictionary model --out z.npz");
  const Matrix<double> codes = matrix("z.npy");
  EXPECT_EQ(matrix("z.npz"), codes);

  std::istringstream lines(predictions("new --explain 99"));
  std::string line;
  std::getline(lines, line);
  EXPECT_EQ(line, "row,prediction,atom,share");
  std::vector<double> totals(60);
  while (std::getline(lines, line)) {
    std::ranges::replace(line, ',', ' ');
    std::istringstream cells(line);
    Index row = 0;
    Index label = 0;
    std::string atom;
    double share = 0;
    cells >> row >> label >> atom >> share;
    EXPECT_EQ(label, row / 20);
    EXPECT_TRUE(atom == "linear" || codes(row, std::stol(atom)) > 0) << line;
    totals[row] += std::abs(share);
  }
  EXPECT_THAT(totals, testing::Each(testing::DoubleNear(1, 1e-3)));
}

TEST_F(TaskDrivenCommands, ReportsImagesBesideItsBaselines) {
  Matrix<double> bars(60, 36);
  Random random(1);
  for (Index i = 0; i < bars.size(); ++i) {
    const Index row = i / 36;
    const bool is_lit = row < 20 ? i % 6 / 2 == 1 : row < 40 ? i % 36 / 12 == 1 : i % 36 < 12;
    bars.data()[i] = (is_lit ? 1 : 0) + 0.1 * random.normal();
  }
  write_folder(bars);
  const auto metrics =
      ask("run classifier --data d --out run --set split.count=1 --set "
          "image.shape=[6,6] --set image.shift=true" +
          brief);
  for (const char* method : {"logistic", "unsupervised", "classifier"})
    EXPECT_EQ(mean_of(metrics, method, "accuracy"), 1) << method;
  EXPECT_THAT(read_bytes(folder / "run/report.html"),
              Says("Atoms: classifier", "Atoms: unsupervised", "data:image/png", "Training loss"));
  EXPECT_THAT(read_bytes(folder / "run/tables/confusion-matrix-classifier.csv"),
              testing::EndsWith(",0,0,2\n"));
}

TEST_F(TaskDrivenCommands, RefusesWhatCannotBeDone) {
  EXPECT_THAT(refusal(teach + "--set dictionary.atoms=61"), Says("60 samples", "atoms = 61"));
  EXPECT_THAT(refusal(teach + "--set data.labels="), Says("needs data.labels or data.scores"));
  EXPECT_THAT(refusal(teach + "--set image.shift=true"), Says("image.shape"));
  EXPECT_THAT(refusal(teach + "--set image.shape=[4,2]"), Says("8 entries", "6 features"));
  folder.write("d/more.npy", encode_npy(Matrix<float>(9, 5)));
  EXPECT_THAT(refusal(teach + "--set data.unlabelled=more.npy"), Says("more.npy", "5"));
  ask(teach + "--set data.scores=labels.txt");
  EXPECT_THAT(refusal("predict model d --probabilities --out p"), Says("model: predicts scores"));
  EXPECT_THAT(refusal("predict model d/more.npy --out p"), Says("more.npy", "5"));
  EXPECT_THAT(refusal("encode model d --packed --out z.npy"), Says("not bits"));
  ask(train());
  EXPECT_THAT(refusal("predict model d --explain 3 --out p"), Says("not a classifier model"));
}

}  // namespace taskdict
