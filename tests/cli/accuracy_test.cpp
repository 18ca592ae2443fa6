// The shipped config, as it is, on shapes that it did not train on.
#include "cli/program.hpp"

namespace taskdict {

using Accuracy = Program;

TEST_F(Accuracy, SupervisionVisiblyHelpsOnGeneratedFigures) {
  ask("figures --out figures");
  const auto metrics = ask("run \"$SHAPES\" --data figures --set split.count=1");
  EXPECT_GT(mean_map(metrics, "supervised"), mean_map(metrics, "unsupervised") + 0.08);
  EXPECT_GT(mean_map(metrics, "supervised"), mean_map(metrics, "vq") + 0.08);
}

TEST_F(Accuracy, OnFaust) {
  REQUIRE_SHARED_DATA();
  const auto metrics = ask("run \"$SHAPES\" --data \"$SHARED/data/faust-remeshed\"");
  EXPECT_GE(mean_map(metrics, "supervised"), 0.995);
  EXPECT_GT(mean_map(metrics, "supervised"), mean_map(metrics, "unsupervised"));
  EXPECT_GT(mean_map(metrics, "unsupervised"), mean_map(metrics, "vq"));
}

TEST_F(Accuracy, OnShrec11) {
  REQUIRE_SHARED_DATA();
  const auto metrics =
      ask("run \"$SHAPES\" --data \"$SHARED/data/shrec11-500\" --set run.methods=supervised");
  EXPECT_GE(mean_map(metrics, "supervised"), 0.99);
}

}  // namespace taskdict
