// The shape learners on several ranks, against themselves on one.
#include "backend/cpu/cpu_backend.hpp"
#include "core/partition.hpp"
#include "learn/dictionary/unsupervised.hpp"
#include "learn/shapes/batch.hpp"
#include "learn/shapes/filters.hpp"
#include "learn/shapes/lista.hpp"
#include "learn/shapes/model.hpp"
#include "support/support.hpp"
#include "support/synthetic.hpp"
#include "support/thread_ranks.hpp"

namespace taskdict {

class ShapeRanks : public testing::Test {
 protected:
  TrainingSet share_of(Communicator& ranks) const {
    TrainingSet set = {{9, &elsewhere}, all.set.labels};
    for (Index s = ranks.first_of(ranks.own(), 9); s < ranks.first_of(ranks.own() + 1, 9); ++s)
      set.shapes[s] = all.set.shapes[s];
    return set;
  }

  const SyntheticShapes all{3, 3, 150, Random(1)};
  const DescriptorSet elsewhere = shape_elsewhere(8);
  Monitor quiet;
};

TEST_F(ShapeRanks, AgreeInTheSumsOfOneStep) {
  const auto sums = [&](Communicator& ranks) {
    const std::unique_ptr<Backend> backend = make_cpu_backend();
    const TrainingSet set = share_of(ranks);
    Random random(2);
    const Matrix<float> samples = sample_descriptors(set.shapes, 3000, random);
    const Matrix<float> atoms = spread_seeds(samples, 12, random, ranks);
    AlternatingSolver solver(samples, 12, {*backend, quiet, ranks});
    solver.code(atoms, {});
    Matrix<float> reseeded = atoms;
    solver.reseed(numbers_between(3, 6), reseeded, random);
    std::vector found = {atoms, reseeded, solver.codes_by_codes(), solver.codes_by_samples(),
                         whitening(samples, 1e-4, 1, ranks)};

    const Matrix<double> slopes = random_matrix(9, 12, random).cast<double>();
    const DeviceMatrix<> dictionary(*backend, atoms);
    const DeviceMatrix<> filters(*backend, identity_matrix(8));
    const DeviceMatrix<> weights(*backend, unrolled_ista(atoms, {}, 2));
    DeviceMatrix<> in_atoms(*backend, 12, 8);
    DeviceMatrix<> in_filters(*backend, 8, 8);
    DeviceMatrix<> in_weights(*backend, weights.rows(), 12);
    ShapeBatch batch(*backend, set.shapes, 12, {}, Pooling::atan, ranks);
    batch.filter(filters.view());
    batch.code(dictionary.view());
    found.push_back(batch.pool().cast<float>());
    batch.back_propagate(slopes, dictionary.view(), in_atoms.view(), in_filters.view());
    const Network network = {weights.view(), 2, false};
    batch.unroll(network);
    found.push_back(batch.pool().cast<float>());
    batch.back_propagate(slopes, network, in_weights.view());
    found.insert(found.end(), {in_atoms.download(), in_filters.download(), in_weights.download()});
    return found;
  };
  for (const Index count : {2, 3, 11}) expect_as_on_one_rank(count, 1e-5, sums);
}

TEST_F(ShapeRanks, LearnTheModelOfOneRank) {
  std::vector cases = {brief_training(ShapeMethod::vq), brief_training(ShapeMethod::unsupervised),
                       brief_training(ShapeMethod::supervised), brief_training_of_every_part()};
  cases[0].dictionary.softness = 1;
  cases[1].weighting = Weighting::idf;
  cases[1].hash_bits = 4;
  cases[2].training = {
      .optimiser = Optimiser::sgd, .shapes = 4, .vertices = 60, .adam = {}, .sgd = {.steps = 8}};
  cases[3].dictionary.samples = 1200;
  cases[3].training.adam.steps = cases[3].encoder.steps = 4;
  for (const ShapeOptions& options : cases) {
    SCOPED_TRACE(&options - cases.data());
    const auto learn = [&](Communicator& ranks) {
      const std::unique_ptr<Backend> backend = make_cpu_backend();
      const TrainingSet set = share_of(ranks);
      BagModel model = train_shape_model(set, options, Random(1), {*backend, quiet, ranks}).model;
      std::vector<DescribedShape> described;
      std::vector<const DescribedShape*> shapes;
      shapes.reserve(set.shapes.size());
      described.reserve(set.shapes.size());
      for (const DescriptorSet* shape : set.shapes)
        shapes.push_back(&described.emplace_back(DescribedShape{*shape}));
      add_hash(shapes, set.labels, model, Random(1), {*backend, quiet, ranks});
      return std::vector{training_bags(set, model, {*backend, quiet, ranks}),
                         model.dictionary,
                         model.filters,
                         model.log_weights,
                         model.network,
                         model.hash.mean,
                         Matrix<float>(1, 1, {model.sigma})};
    };
    for (const Index count : {2, 11}) expect_as_on_one_rank(count, 1e-3, learn);
  }
}

TEST_F(ShapeRanks, SendOnlyBagsAndGradientsInAStep) {
  ThreadRanks::run(2, [&](ThreadRanks& ranks) {
    const auto bytes_for = [&](const ShapeOptions& options) {
      const std::size_t before = ranks.bytes_sent();
      train_shape_model(share_of(ranks), options, Random(1), {*make_cpu_backend(), quiet, ranks});
      return ranks.bytes_sent() - before;
    };
    ShapeOptions options = brief_training_of_every_part();
    options.encoder.imitation_steps = options.encoder.steps = options.training.adam.steps = 1;
    std::size_t bytes = bytes_for(options);
    const auto cost_of_another = [&](Index& steps) {
      ++steps;
      const std::size_t before = std::exchange(bytes, bytes_for(options));
      return bytes - before;
    };
    // 9 shapes, 12 atoms, 8 entries filtered to 6, and 2 layers.
    const std::size_t network = (6 + 2 + 12) * 12;
    EXPECT_EQ(cost_of_another(options.dictionary.iterations), 4 * 12 * (12 + 8));
    EXPECT_EQ(cost_of_another(options.training.adam.steps), 4 * (9 * 12 + 12 * 6 + 8 * 6));
    EXPECT_EQ(cost_of_another(options.encoder.imitation_steps), 4 * network);
    EXPECT_EQ(cost_of_another(options.encoder.steps), 4 * (9 * 12 + network));
  });
}

TEST(Dealing, BalancesItemsOfUnequalCost) {
  ThreadRanks::run(2, [](Communicator& ranks) {
    using Places = std::vector<Index>;
    const std::vector<double> costs = {1, 1, 6, 1, 1, 1, 1};
    const bool leads = ranks.own() == 0;
    EXPECT_EQ(partition_evenly(costs, ranks), leads ? Places({2}) : Places({0, 1, 3, 4, 5, 6}));
    EXPECT_EQ(partition_in_order(costs, ranks), leads ? Places({0, 1, 2}) : Places({3, 4, 5, 6}));
  });
}

}  // namespace taskdict
