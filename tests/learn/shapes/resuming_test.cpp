#include "backend/cpu/cpu_backend.hpp"
#include "learn/shapes/model.hpp"
#include "support/every_offer.hpp"
#include "support/support.hpp"
#include "support/synthetic.hpp"

namespace taskdict {

class ShapeResuming : public testing::Test {
 protected:
  TrainedBagModel train(Checkpoint& checkpoint) {
    Monitor quiet;
    return train_shape_model(shapes.set, options, Random(1),
                             {*make_cpu_backend(), quiet, alone(), checkpoint});
  }

  /// Returns the number of snapshots.
  std::size_t resume_from_every_snapshot() {
    options.training.vertices = 20;
    options.training.shapes = 8;
    options.training.resample_every = 4;
    const TrainedBagModel expected = train(no_checkpoint());
    EveryOffer unbroken;
    train(unbroken);
    for (std::size_t i = 0; i < unbroken.moments.size(); ++i) {
      SCOPED_TRACE(i);
      EveryOffer resumed;
      resumed.stages = unbroken.moments[i];
      const auto [model, history] = train(resumed);
      EXPECT_TRUE(to_stored(model).arrays == to_stored(expected.model).arrays);
      EXPECT_EQ(model.sigma, expected.model.sigma);
      EXPECT_TRUE(
          std::ranges::equal(history, expected.history, {}, &StepRecord::loss, &StepRecord::loss));
      EXPECT_LE(resumed.moments.size(), unbroken.moments.size() - i - 1) << "work was repeated";
    }
    return unbroken.moments.size();
  }

  const SyntheticShapes shapes{3, 4, 40, Random(2)};
  ShapeOptions options = brief_training(ShapeMethod::supervised);
};

TEST_F(ShapeResuming, GivesTheSameCentres) {
  options.dictionary.method = ShapeMethod::vq;
  options.dictionary.softness = 1;
  EXPECT_EQ(resume_from_every_snapshot(), 5);
}

TEST_F(ShapeResuming, GivesTheSameDictionaryWithEitherOptimiser) {
  EXPECT_EQ(resume_from_every_snapshot(), 5 + 7);
  options.training.optimiser = Optimiser::sgd;
  EXPECT_EQ(resume_from_every_snapshot(), 5 + 7);
}

TEST_F(ShapeResuming, GivesTheSameDictionaryWhenCodesDependOnTheirStart) {
  options.coding = {.lambda = 0.8, .solver = Solver::ista, .iterations = 20};
  EXPECT_EQ(resume_from_every_snapshot(), 5 + 7);
}

TEST_F(ShapeResuming, GivesTheSameFiltersWeightsAndEncoder) {
  options = brief_training_of_every_part();
  EXPECT_EQ(resume_from_every_snapshot(), 5 + 7 + 4);
}

TEST_F(ShapeResuming, RefusesASnapshotOfAnotherShape) {
  EveryOffer checkpoint;
  train(checkpoint);
  ++options.dictionary.atoms;
  EXPECT_THAT([&] { train(checkpoint); }, IsRefusedWith("checkpoint is damaged", "dictionary"));
}

}  // namespace taskdict
