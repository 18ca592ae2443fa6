#include "learn/shapes/validation.hpp"
#include "linalg/algebra.hpp"
#include "search/retrieval.hpp"
#include "support/support.hpp"

namespace taskdict {
namespace {

/// Six classes, which differ in ten entries by `gap`, under a loud nuisance that all entries share.
std::vector<DescribedShape> noisy_vectors(Index count, double gap, Random random) {
  Random of_centres(1);
  const Matrix<float> centres = random_matrix(6, 10, of_centres);
  std::vector<DescribedShape> shapes(count);
  for (Index i = 0; i < count; ++i) {
    const double nuisance = 10 * random.normal();
    for (const float centre : centres.row(i % 6))
      shapes[i].sizes.push_back(static_cast<float>(gap * centre + nuisance + random.normal()));
  }
  return shapes;
}

std::vector<const DescribedShape*> addresses(const std::vector<DescribedShape>& shapes) {
  std::vector<const DescribedShape*> pointers(shapes.size());
  std::ranges::transform(shapes, pointers.begin(),
                         [](const DescribedShape& shape) { return &shape; });
  return pointers;
}

std::vector<int> cycle(int count, int period) {
  std::vector<int> numbers(count);
  for (int i = 0; i < count; ++i) numbers[i] = i % period;
  return numbers;
}

const ShapeView ten_entries = {ViewKind::size, 0, 10};

Matrix<float> noisy_rows(Index count, double gap, std::uint64_t seed) {
  return view_rows(ten_entries, addresses(noisy_vectors(count, gap, Random(seed))), {});
}

}  // namespace

TEST(SecondMoments, OfTwoDirectionsAreTheRootsOfTheirShares) {
  const Whitening none = {{1, 2}, {2, 2, {1, 0, 0, 1}}};
  const std::vector<float> root =
      second_moments({{2, 2, {3, 3, 1, -1}}, {1.0F / 16, 15.0F / 16}}, none);
  const double sum = std::pow(1.0 / 16, 0.25);
  const double difference = std::pow(15.0 / 16, 0.25);
  EXPECT_NEAR(root[0], (sum + difference) / 2, 1e-5);
  EXPECT_NEAR(root[1], (sum - difference) / 2 * std::sqrt(2), 1e-5);
}

TEST(LearntMetric, RemovesWhatVariesWithinClassesAndSurvivesItsFile) {
  const Matrix<float> rows = noisy_rows(30, 2, 2);
  const std::vector<DescribedShape> fresh = noisy_vectors(60, 2, Random(3));
  const auto score = [](const Matrix<float>& vectors) {
    return leave_one_out(vectors.cast<double>(), cycle(60, 6), Metric::l2).scores.map;
  };
  EXPECT_LT(score(noisy_rows(60, 2, 3)), 0.5);
  for (const bool draws_in : {false, true}) {
    const ShapeMetric metric =
        fit_metric({&ten_entries, 1}, {&rows, 1}, cycle(30, 6), {{1}, 1e-2, draws_in, 0.9}, 12);
    const Matrix<float> vectors = apply_metric(metric, addresses(fresh), {});
    EXPECT_EQ(vectors.cols(), 12);
    EXPECT_GT(score(vectors), 0.95);
    StoredModel stored;
    store_metric(metric, stored);
    EXPECT_EQ(apply_metric(restore_metric(stored), addresses(fresh), {}), vectors);
  }
}

TEST(MetricValidation, FindsTheViewThatTellsAndIsNotFooledByCopies) {
  std::vector<Index> twice(60);
  for (Index i = 0; i < 60; ++i) twice[i] = i % 30;
  MetricValidation validation(cycle(60, 6), cycle(60, 30), Random(0));
  Random random(5);
  const Matrix<float> noise = random_matrix(30, 200, random).select_rows(twice);
  for (const Matrix<float>& rows : {noise, noisy_rows(30, 2, 2).select_rows(twice)})
    validation.add({&rows, 1});
  EXPECT_LT(validation.score({1, 0}), 0.35);
  const std::vector<std::vector<double>> starts = {{1, 0}, {0, 1}};
  const std::vector<std::vector<Index>> additions = {{0}};
  const std::optional<MetricChoice> choice =
      validation.choose(starts, additions, noise, Metric::l2);
  ASSERT_TRUE(choice);
  EXPECT_EQ(choice->weights, starts[1]);
  EXPECT_GT(choice->map, 0.9);

  // Given vectors that are perfect already, no metric of noise replaces them.
  Matrix<float> perfect(60, 1);
  std::ranges::copy(cycle(60, 6), perfect.data());
  EXPECT_FALSE(validation.choose(std::span(starts).first(1), {}, perfect, Metric::l1));
}

}  // namespace taskdict
