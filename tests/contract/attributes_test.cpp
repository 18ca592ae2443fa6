#include "backend/cpu/cpu_backend.hpp"
#include "contract/fixture.hpp"
#include "learn/attributes/growth.hpp"
#include "support/planted.hpp"

namespace taskdict {

class AttributeTraining : public BackendTest {
 protected:
  AttributeTraining() {
    options.preprocess.embedding.enabled = false;
    options.objective = {
        .gamma = 0.05, .beta = 0.02, .min_atoms = 10, .max_atoms = 10, .passes = 3};
  }

  const FeatureSet set = noisy_classes(900, 5, 12, 0.3F, Random(2));
  const std::vector<Index> training = numbers_between(0, 200);
  const std::unique_ptr<Backend> cpu = make_cpu_backend();
  AttributeOptions options;
};

TEST_F(AttributeTraining, OnePassIsTheCpus) {
  Matrix<float> samples = set.features.select_rows(training);
  subtract_from_rows(samples, column_means(samples));
  const auto relatedness = make_relatedness({}, {}, set.targets, 900, training, samples);
  const Bits start = positive_entries(random_matrix(200, 6, random));
  const Matrix<float> classifier = random_matrix(6, 5, random);

  const auto pass = [&](Backend& on) {
    const Objective objective(on, samples, set.targets.select(training), relatedness.get(),
                              options.objective);
    const auto state_of = [&](const Bits& codes) {
      return objective.evaluate(codes.transposed(), objective.samples().sums(codes), classifier);
    };
    const Bits codes = objective.samples().assign(start, state_of(start).fit.dictionary, classifier,
                                                  objective.supervision());
    return propose_atoms(objective, state_of(codes), 3, true, Random(3));
  };
  const BinaryFactorisation expected = pass(*cpu);
  const BinaryFactorisation actual = pass(*backend);
  EXPECT_GT(expected.terms.atoms, 6);
  EXPECT_TRUE(actual.codes == expected.codes);
  EXPECT_LT(relative_error(actual.fit.dictionary.atoms, expected.fit.dictionary.atoms), 1e-4);
  EXPECT_NEAR(actual.terms.total() / expected.terms.total(), 1, 1e-5);
}

TEST_F(AttributeTraining, AWholeRunIsWithinAPointOfTheCpus) {
  const auto score = [&](Backend& on) {
    const BinaryModel model =
        train_attribute_model(set, training, {}, options, Random(1), {on}).model;
    return accuracy_on(on, model, set, numbers_between(200, 900));
  };
  const double expected = score(*cpu);
  EXPECT_GT(expected, 0.85);
  EXPECT_NEAR(score(*backend), expected, 0.01);
}

}  // namespace taskdict
