#include <nlohmann/json.hpp>
#include <numbers>
#include <numeric>

#include "contract/fixture.hpp"
#include "learn/shapes/batch.hpp"
#include "learn/shapes/triplets.hpp"

namespace taskdict {

class Gradient : public BackendTest {
 protected:
  struct Result {
    double loss;
    Matrix<float> gradient;
  };

  /// For `shapes` as anchor, positive and negative; from `given` codes, or else from our own.
  Result differentiate(const std::vector<DescriptorSet>& shapes, const Matrix<float>& dictionary,
                       const CodingOptions& coding, Pooling pooling, const LossOptions& options,
                       const Matrix<float>* given = nullptr) {
    const auto device_dictionary = upload(dictionary);
    ShapeBatch batch(*backend, pointers_to(shapes), dictionary.rows(), coding, pooling);
    given != nullptr ? batch.codes().upload(*given) : batch.code(device_dictionary.view());
    const TripletLoss loss = triplet_loss(batch.pool(), std::vector<Triplet>{{0, 1, 2}}, options);
    auto gradient = poisoned(dictionary.rows(), dictionary.cols());
    batch.back_propagate(loss.bag_slopes, device_dictionary.view(), gradient.view());
    return {loss.value, gradient.download()};
  }
};

TEST_F(Gradient, SolvesOnEachSupportAndIsZeroOffIt) {
  for (const Index atoms : {5, 32, 70}) {
    const Matrix<float> dictionary = random_unit_rows(atoms, 9, random);
    const Matrix<float> slopes = random_matrix(21, atoms, random);
    Matrix<float> codes(21, atoms);
    for (Index i = 0; i < 21; ++i) {
      for (float& entry : codes.row(i)) entry = random.uniform() < i / 20.0 ? -1 : 0;
    }
    const Matrix<float> beta = solve_on_supports(dictionary, 0.1, codes, slopes);

    // On the support, (DDᵀ + λ₂I)β gives the slopes back.
    Matrix<double> recovered = slopes.cast<double>();
    for (Index i = 0; i < 21; ++i) {
      for (Index k = 0; k < atoms; ++k) {
        if (codes(i, k) == 0) {
          EXPECT_EQ(beta(i, k), 0);
          continue;
        }
        recovered(i, k) = 0.1 * beta(i, k);
        for (Index l = 0; l < atoms; ++l) {
          for (Index j = 0; j < 9; ++j) {
            recovered(i, k) += 1.0 * dictionary(k, j) * dictionary(l, j) * beta(i, l);
          }
        }
      }
    }
    EXPECT_LT(relative_error(recovered, slopes), 1e-4) << atoms;
  }
}

TEST_F(Gradient, MatchesItsDefinitionOnUnevenSegments) {
  for (const Index atoms : {1, 32, 43}) {
    for (const Activation activation : {Activation::identity, Activation::atan}) {
      GradientProblem problem{.signals = random_matrix(333, 7, random),
                              .dictionary = random_unit_rows(atoms, 7, random),
                              .lambda2 = 0.1,
                              .codes = random_matrix(333, atoms, random),
                              .offsets = {0, 0, 1, 1, 298, 333, 333},
                              .weights = random_matrix(333, 1, random),
                              .activation = activation,
                              .sum_slopes = random_matrix(6, atoms, random)};
      for (float& entry : problem.codes.values()) entry = random.uniform() < 0.15 ? entry : 0;
      const PlainSlopes expected = plain_slopes(problem);
      Matrix<float> signal_slopes;
      const Matrix<float> gradient = problem.solve(*backend, &signal_slopes);
      EXPECT_LT(relative_error(gradient, expected.dictionary), 1e-5) << atoms;
      EXPECT_LT(relative_error(signal_slopes, expected.signals), 1e-5) << atoms;
    }
  }
}

TEST_F(Gradient, OfNoSignalsIsZero) {
  const Matrix<float> dictionary = random_unit_rows(5, 3, random);
  GradientProblem problem{{0, 3}, dictionary, 0.1, {0, 5}, {0, 0}, {}, Activation::atan, {1, 5}};
  EXPECT_EQ(problem.solve(*backend), Matrix<float>(5, 3));
  problem.sum_slopes = {1, 4};
  EXPECT_THROW(problem.solve(*backend), std::invalid_argument);
}

TEST_F(Gradient, AndLossMatchTheReference) {
  REQUIRE_SHARED_DATA();
  const Matrix<float> signals = reference("coding/signals");
  const Matrix<double> areas = reference("coding/areas").cast<double>();
  std::vector<DescriptorSet> shapes;
  for (const Index first : {0, 500, 1000}) {
    std::vector<Index> rows(500);
    std::iota(rows.begin(), rows.end(), first);
    shapes.push_back(make_shape(signals.select_rows(rows), areas.values().subspan(first, 500)));
  }
  const Matrix<float> dictionary = reference("coding/dictionary");
  const Matrix<float> codes = reference("coding/codes");
  const auto losses = nlohmann::json::parse(read_bytes(shared_path("reference/coding/loss.json")));

  for (const Pooling pooling : {Pooling::mean, Pooling::atan}) {
    const std::string name = pooling == Pooling::mean ? "mean" : "atan";
    const Matrix<float> expected = reference("coding/gradient-" + name);
    const Result given =
        differentiate(shapes, dictionary, {0.25, 0.005}, pooling, {0.5, 0.2}, &codes);
    const Result own = differentiate(shapes, dictionary, {0.25, 0.005}, pooling, {0.5, 0.2});
    EXPECT_NEAR(given.loss / losses.at(name).get<double>(), 1, 1e-4);
    EXPECT_NEAR(own.loss / losses.at(name).get<double>(), 1, 1e-4);
    EXPECT_LT(relative_error(given.gradient, expected), 1e-3);
    EXPECT_LT(relative_error(own.gradient, expected), 5e-2);
    RecordProperty(name,
                   fmt::format("loss {:.1e}, gradient {:.1e} from given and {:.1e} from own codes",
                               std::abs(own.loss / losses.at(name).get<double>() - 1),
                               relative_error(given.gradient, expected),
                               relative_error(own.gradient, expected)));
  }
}

TEST_F(Gradient, MatchesFiniteDifferences) {
  std::vector<DescriptorSet> shapes;
  shapes.reserve(3);
  for (int s = 0; s < 3; ++s) {
    shapes.push_back(make_shape(random_unit_rows(4, 3, random), std::vector<double>{1, 2, 3, 4}));
  }
  const Matrix<float> dictionary = random_unit_rows(5, 3, random);
  for (const Pooling pooling : {Pooling::mean, Pooling::atan}) {
    for (const bool nonnegative : {false, true}) {
      const auto at = [&](const Matrix<float>& point) {
        return differentiate(shapes, point, {0.1, 0.1, nonnegative}, pooling, {0.3, 5});
      };
      const Matrix<double> differences = central_differences(
          dictionary, 3e-4F, [&](const Matrix<float>& point) { return at(point).loss; });
      EXPECT_LT(relative_error(at(dictionary).gradient, differences), 5e-3);
    }
  }
}

TEST_F(Gradient, InTheSignalsMatchesFiniteDifferences) {
  for (const Index atoms : {4, 33}) {
    const Index length = 37 - atoms;  // More entries than a warp has lanes, and then more atoms.
    GradientProblem problem{.signals = random_unit_rows(3, length, random),
                            .dictionary = random_unit_rows(atoms, length, random),
                            .lambda2 = 0.1,
                            .codes = {},
                            .offsets = {0, 0, 3},
                            .weights = random_matrix(3, 1, random),
                            .activation = Activation::identity,
                            .sum_slopes = random_matrix(2, atoms, random)};
    for (const bool nonnegative : {false, true}) {
      const CodingOptions options{0.1, 0.1, nonnegative};
      problem.codes = code(problem.signals, problem.dictionary, options);
      for (const Activation activation : {Activation::identity, Activation::atan}) {
        const auto loss = [&](const Matrix<float>& point) {
          const Matrix<double> codes = code(point, problem.dictionary, options).cast<double>();
          double sum = 0;
          for (Index i = 0; i < codes.size(); ++i) {
            const double z = codes.data()[i];
            sum += (activation == Activation::atan ? 2 / std::numbers::pi * std::atan(z) : z) *
                   problem.weights(i / atoms, 0) * problem.sum_slopes(1, i % atoms);
          }
          return sum;
        };
        problem.activation = activation;
        Matrix<float> slopes;
        problem.solve(*backend, &slopes);
        EXPECT_LT(relative_error(slopes, central_differences(problem.signals, 3e-4F, loss)), 2e-3)
            << atoms;
      }
    }
  }
}

}  // namespace taskdict
