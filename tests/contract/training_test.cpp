#include "backend/cpu/cpu_backend.hpp"
#include "backend/self_check.hpp"
#include "contract/fixture.hpp"
#include "support/synthetic.hpp"

namespace taskdict {

class Training : public BackendTest {
 protected:
  BagModel train(Backend& on, const ShapeOptions& options) {
    return train_shape_model(training.set, options, Random(1), {on}).model;
  }

  const SyntheticShapes training{3, 4, 30, Random(2)};
  const SyntheticShapes held_out{3, 6, 60, Random(3)};
  const std::unique_ptr<Backend> cpu = make_cpu_backend();
};

TEST_F(Training, PassesTheCheckThatPrecedesARun) {
  const std::vector<Comparison> comparisons = check_against_cpu(*backend);
  ASSERT_FALSE(comparisons.empty());
  for (const Comparison& comparison : comparisons) {
    EXPECT_TRUE(comparison.passed()) << comparison.subject << " " << comparison.error;
  }
}

TEST_F(Training, OneStepOfEachMethodIsTheCpus) {
  for (const ShapeMethod method :
       {ShapeMethod::vq, ShapeMethod::unsupervised, ShapeMethod::supervised}) {
    ShapeOptions options = brief_training(method);
    options.dictionary.iterations = 1;
    options.training.optimiser = Optimiser::sgd;
    options.training.sgd.steps = 1;
    EXPECT_LT(relative_error(train(*backend, options).dictionary, train(*cpu, options).dictionary),
              1e-3);
  }
}

// Training amplifies rounding, so whole runs are compared by their scores.
TEST_F(Training, AWholeRunBeatsItsStartAndScoresAsOnTheCpu) {
  const ShapeOptions options = brief_training(ShapeMethod::supervised);
  const double score = held_out.mean_average_precision(*backend, train(*backend, options));
  const BagModel start = train(*cpu, brief_training(ShapeMethod::unsupervised));
  EXPECT_GT(score, held_out.mean_average_precision(*cpu, start) + 0.1);
  EXPECT_NEAR(score, held_out.mean_average_precision(*cpu, train(*cpu, options)), 0.02);
}

}  // namespace taskdict
