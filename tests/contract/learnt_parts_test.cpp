// The whole path from descriptors to bags, through learnt filters and the fast encoder.
#include "backend/cpu/cpu_backend.hpp"
#include "contract/fixture.hpp"
#include "learn/shapes/batch.hpp"
#include "learn/shapes/filters.hpp"
#include "learn/shapes/lista.hpp"
#include "support/synthetic.hpp"

namespace taskdict {

class WholePath : public BackendTest {
 protected:
  /// Expects `gradient` to be that of Σ slopes ⊙ bags(point), entry by entry.
  void expect_gradient(const Matrix<float>& point, const Matrix<float>& gradient,
                       const std::function<Matrix<double>(ConstView)>& bags) {
    constexpr float step = 2e-4F;
    const auto loss = [&](Index i, float change) {
      Matrix<float> moved = point;
      moved.data()[i] += change;
      const Matrix<double> h = bags(DeviceMatrix<>(*backend, moved).view());
      return std::inner_product(h.data(), h.data() + h.size(), slopes.data(), 0.0);
    };
    Matrix<double> differences(point.rows(), point.cols());
    for (Index i = 0; i < point.size(); ++i)
      differences.data()[i] = (loss(i, step) - loss(i, -step)) / (2 * step);
    EXPECT_LT(relative_error(gradient, differences), 0.01);
  }

  ShapeBatch make_batch() {
    return {*backend, pointers_to(shapes), dictionary.rows(), coding, Pooling::atan};
  }

  const CodingOptions coding{.lambda = 0.1, .lambda2 = 0.05};
  const std::vector<DescriptorSet> shapes = {
      make_shape(random_unit_rows(3, 4, random), std::vector<double>{1, 2, 3}),
      make_shape(random_unit_rows(2, 4, random), std::vector<double>{2, 1})};
  const Matrix<float> filters = random_matrix(4, 3, random);
  const Matrix<float> dictionary = random_unit_rows(5, 3, random);
  const Matrix<double> slopes = random_matrix(2, 5, random).cast<double>();
};

TEST_F(WholePath, GradientInTheFiltersMatchesFiniteDifferences) {
  ShapeBatch batch = make_batch();
  const DeviceMatrix<> atoms(*backend, dictionary);
  const auto bags = [&](ConstView at) {
    batch.filter(at);
    batch.code(atoms.view());
    return batch.pool();
  };
  bags(DeviceMatrix<>(*backend, filters).view());
  auto in_atoms = poisoned(5, 3);
  auto in_filters = poisoned(4, 3);
  batch.back_propagate(slopes, atoms.view(), in_atoms.view(), in_filters.view());
  expect_gradient(filters, in_filters.download(), bags);
}

TEST_F(WholePath, GradientInTheEncoderMatchesFiniteDifferences) {
  ShapeBatch batch = make_batch();
  batch.filter(DeviceMatrix<>(*backend, filters).view());
  const auto bags = [&](ConstView at) {
    batch.unroll({at, 2});
    return batch.pool();
  };
  const DeviceMatrix<> weights(*backend, unrolled_ista(dictionary, coding, 2));
  bags(weights.view());
  auto gradient = poisoned(weights.rows(), weights.cols());
  batch.back_propagate(slopes, Network{weights.view(), 2}, gradient.view());
  expect_gradient(weights.download(), gradient.download(), bags);
}

TEST_F(WholePath, AnUntrainedEncoderOfManyLayersGivesTheExactCodes) {
  for (const bool nonnegative : {false, true}) {
    BagModel model;
    model.options.coding = {.lambda = 0.1, .lambda2 = 0.5, .nonnegative = nonnegative};
    model.filters = filters;
    model.dictionary = dictionary;
    const Matrix<float>& rows = shapes.front().descriptors;
    const Matrix<float> exact = HostCoder(*backend, model.dictionary, model.options.coding)
                                    .dense_codes(filtered(rows, filters));
    model.options.encoder.layers = 80;
    model.network = unrolled_ista(dictionary, model.options.coding, 80);
    EXPECT_LT(relative_error(vertex_codes(*backend, model, rows), exact), 1e-4);
  }
}

TEST_F(WholePath, AFewStepsOfEveryPartAreTheCpus) {
  const SyntheticShapes training(2, 2, 15, Random(2));
  ShapeOptions options = brief_training_of_every_part();
  options.dictionary = {.atoms = 6, .samples = 60, .iterations = 1};
  options.training.adam = {.steps = 2, .rate = 1e-3};
  options.encoder = {.layers = 2, .imitation_steps = 2, .steps = 2};
  const auto bags = [&](Backend& on) {
    return encode_shapes(on, train_shape_model(training.set, options, Random(1), {on}).model,
                         training.set.shapes);
  };
  EXPECT_LT(relative_error(bags(*backend), bags(*make_cpu_backend())), 0.01);
}

}  // namespace taskdict
