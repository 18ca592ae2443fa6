#include "learn/attributes/learner.hpp"

#include <rapidcheck.h>

#include "backend/cpu/cpu_backend.hpp"
#include "learn/attributes/growth.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"
#include "support/planted.hpp"

namespace taskdict {
namespace {

Matrix<float> reconstruct(const BinaryDictionary& dictionary, const Bits& codes) {
  Matrix<float> sums = product_of(codes.unpacked(), dictionary.atoms);
  for (Index i = 0; i < sums.rows(); ++i) {
    for (Index j = 0; j < sums.cols(); ++j) sums(i, j) += dictionary.offset(0, j);
  }
  return sums;
}

// Each term from its definition, for samples that are related when their classes are equal.
ObjectiveTerms terms_by_definition(const FeatureSet& set, const BinaryFactorisation& state,
                                   const ObjectiveOptions& options) {
  const Index count = set.features.rows();
  const Matrix<float> z = state.codes.unpacked();
  const Matrix<float> scores = product_of(z, state.classifier);
  const std::vector<int> labels = set.targets.classes();
  ObjectiveTerms terms;
  terms.reconstruction = squared_distance(set.features.values(),
                                          reconstruct(state.fit.dictionary, state.codes).values());
  terms.atom_norm = options.ridge * count * squared_norm(state.fit.dictionary.atoms.values());
  terms.atom_price = options.lambda * options.lambda * z.cols();
  terms.classifier_norm = squared_norm(state.classifier.values());
  double pairs = 0;
  for (Index i = 0; i < count; ++i) {
    double hinge = 0;
    for (Index c = 0; c < scores.cols(); ++c) {
      if (c != labels[i]) hinge = std::max<double>(hinge, 1 + scores(i, c) - scores(i, labels[i]));
    }
    terms.classifier_loss += options.gamma * hinge;
    for (Index j = 0; j < count; ++j) {
      if (i == j || labels[i] != labels[j]) continue;
      terms.relatedness += squared_distance(z.row(i), z.row(j));
      ++pairs;
    }
  }
  terms.relatedness *= options.beta / (pairs / count);
  return terms;
}

}  // namespace

class DictionaryLearner : public testing::Test {
 protected:
  LearntDictionary learn(const Matrix<float>& samples, const TargetSet& targets,
                         const ObjectiveOptions& options) {
    const auto relatedness = make_relatedness({}, {}, targets, samples.rows(),
                                              numbers_between(0, samples.rows()), samples);
    return learn_dictionary(samples, targets, relatedness.get(), options, Random(1), {*backend});
  }

  static FeatureSet centred_classes(Index count, Random random) {
    FeatureSet set = noisy_classes(count, 5, 12, 0.3F, random);
    subtract_from_rows(set.features, column_means(set.features));
    return set;
  }

  const std::unique_ptr<Backend> backend = make_cpu_backend();
};

TEST_F(DictionaryLearner, LogsEachTermAsItIsDefined) {
  const FeatureSet set = centred_classes(200, Random(2));
  const ObjectiveOptions options{.lambda = 0.5, .ridge = 0.02, .gamma = 0.1, .beta = 0.01};
  const LearntDictionary learnt = learn(set.features, set.targets, options);
  const ObjectiveTerms expected = terms_by_definition(set, learnt.state, options);
  for (const auto& [name, term] : objective_terms) {
    EXPECT_GT(expected.*term, 0) << name;
    EXPECT_NEAR(learnt.history.back().*term / expected.*term, 1, 1e-4) << name;
  }
}

// The learner discards a step that raises the objective, so its log alone would prove nothing.
TEST_F(DictionaryLearner, AssignmentAndPruningLowerTheObjectiveByThemselves) {
  const FeatureSet set = centred_classes(120, Random(3));
  const ObjectiveOptions options{.lambda = 1.5, .ridge = 0.02, .gamma = 0.2, .beta = 0.02};
  const auto relatedness =
      make_relatedness({}, {}, set.targets, 120, numbers_between(0, 120), set.features);
  Objective objective(*backend, set.features, set.targets, relatedness.get(), options);
  for (int i = 0; i < 4; ++i) objective.samples().shrink_blocks();  // Down to one sample.

  Random random(4);
  Matrix<float> classifier = random_matrix(9, 5, random);
  for (float& weight : classifier.values()) weight *= 0.05F;
  const auto state_of = [&](const Bits& codes) {
    return objective.evaluate(codes.transposed(), objective.samples().sums(codes), classifier);
  };
  const auto total = [&](const BinaryFactorisation& state) {
    return terms_by_definition(set, state, options).total();
  };
  BinaryFactorisation state = state_of(positive_entries(random_matrix(120, 9, random)));
  for (int pass = 0; pass < 3; ++pass) {
    const double before = total(state);
    state = state_of(objective.samples().assign(state.codes, state.fit.dictionary, classifier,
                                                objective.supervision()));
    EXPECT_LT(total(state), before);
  }
  const BinaryFactorisation fresh = state_of(positive_entries(random_matrix(120, 9, random)));
  const BinaryFactorisation pruned = prune_atoms(objective, fresh, 1);
  EXPECT_LT(pruned.terms.atoms, 9);
  EXPECT_LT(total(pruned), total(fresh));
}

TEST_F(DictionaryLearner, TheObjectiveNeverRisesAndEveryBitIsInformative) {
  EXPECT_TRUE(rc::check([&] {
    Random random(*rc::gen::arbitrary<std::uint64_t>());
    const FeatureSet set = centred_classes(10 + random.below(100), random);
    const auto weight = [&] {
      return random.below(3) == 0 ? 0 : std::pow(10, random.uniform(-3, 0));
    };
    const ObjectiveOptions options{random.uniform(0.3, 2), 0.02, weight(), weight(), 1, 20, 4};
    const LearntDictionary learnt = learn(set.features, set.targets, options);
    RC_ASSERT(std::ranges::is_sorted(learnt.history, std::greater(), &ObjectiveTerms::total));
    const double recomputed = terms_by_definition(set, learnt.state, options).total();
    RC_ASSERT(std::abs(learnt.history.back().total() / recomputed - 1) < 1e-4);
    RC_ASSERT(std::ssize(informative_atoms(learnt.state.by_atom)) == learnt.state.terms.atoms);
  }));
}

TEST_F(DictionaryLearner, RecoversPlantedAtomsAndTheirNumber) {
  for (const int seed : {1, 2, 3, 4, 5, 6}) {
    const PlantedAtoms planted(1500, 8, 30, 0.05F, Random(seed));
    const Matrix<float> found =
        learn(planted.samples, {}, {.lambda = 5, .ridge = 1e-4}).dictionary.atoms;
    EXPECT_EQ(found.rows(), 8) << seed;
    // A bit and its complement are the same attribute, with atoms of opposite signs.
    const Matrix<float> cosines = product_of(planted.atoms, found, {.b = Transpose::yes});
    for (Index k = 0; k < 8; ++k) {
      const auto [least, most] = std::ranges::minmax(cosines.row(k));
      EXPECT_NEAR(std::max(most, -least), 1, 0.02);
    }
  }
}

TEST_F(DictionaryLearner, ALargerLambdaGivesFewerAtomsAndMoreSamplesGiveMore) {
  const auto atoms = [&](Index samples, double lambda) {
    const FeatureSet set = centred_classes(samples, Random(5));
    return learn(set.features, set.targets, {.lambda = lambda, .max_atoms = 0}).state.terms.atoms;
  };
  const Index middle = atoms(400, 1);
  EXPECT_GT(atoms(400, 0.5), middle);
  EXPECT_LT(atoms(400, 2), middle);
  EXPECT_LT(atoms(100, 1), middle);
  EXPECT_GT(atoms(1600, 1), middle);
}

TEST_F(DictionaryLearner, KeepsToItsBounds) {
  const FeatureSet set = centred_classes(150, Random(6));
  EXPECT_EQ(learn(set.features, set.targets, {.lambda = 0, .max_atoms = 7}).state.terms.atoms, 7);
  EXPECT_EQ(learn(set.features, set.targets, {.lambda = 100, .min_atoms = 70}).state.terms.atoms,
            70);
  const Matrix<float> pair(2, 1, {-1, 1});
  EXPECT_EQ(learn(pair, {}, {.min_atoms = 5}).state.terms.atoms, 5);
  EXPECT_THAT([&] { learn(Matrix<float>(3, 2), {}, {}); }, IsRefusedWith("all equal"));
}

TEST(PassSchedule, ALargeProblemReachesItsAtomsExactlyInFewPasses) {
  const auto passes = [](Index samples) {
    Index count = 0;
    Index atoms = 0;
    for (; atoms < 1000; ++count)
      atoms +=
          pass_schedule(samples, 1000, atoms, {.min_atoms = 1000, .max_atoms = 1000}).proposals;
    EXPECT_EQ(atoms, 1000);
    return count;
  };
  EXPECT_LE(passes(50'000), 5);
  EXPECT_GE(passes(2000), 25);
}

TEST_F(DictionaryLearner, RelatednessBringsAClassesCodesTogether) {
  const FeatureSet set = centred_classes(200, Random(7));
  const auto spread = [&](double beta) {
    const BinaryFactorisation state =
        learn(set.features, set.targets, {.beta = beta, .min_atoms = 8, .max_atoms = 8}).state;
    return terms_by_definition(set, state, {.beta = 1}).relatedness;
  };
  EXPECT_LT(spread(0.2), spread(0) / 4);
}

TEST_F(DictionaryLearner, RegressionSpendsBitsOnTheScore) {
  // The score lies along a direction of little variance, which reconstruction alone passes over.
  Random random(8);
  Matrix<float> samples = random_matrix(400, 10, random);
  TargetSet targets{TargetKind::scores, {}, {}, {}};
  for (Index i = 0; i < 400; ++i) targets.scores.push_back(100 * (samples(i, 0) *= 0.3F));
  subtract_from_rows(samples, column_means(samples));
  const auto learnt = [&](double gamma) {
    return learn(samples, targets, {.gamma = gamma, .max_atoms = 4});
  };
  const auto reach = [](const LearntDictionary& result) {
    return squared_norm(first_columns(result.dictionary.atoms, 1).values());
  };
  const LearntDictionary supervised = learnt(5);
  EXPECT_GT(reach(supervised), 10 * reach(learnt(0)));
  EXPECT_EQ(supervised.dictionary.atoms.cols(), 10);
  // Scores count in their own variance, so predicting their mean would cost γN.
  EXPECT_LT(supervised.history.back().classifier_loss, 0.2 * 5 * 400);
}

}  // namespace taskdict
