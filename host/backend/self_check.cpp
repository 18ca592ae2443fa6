#include "backend/self_check.hpp"

#include "backend/code_search.hpp"
#include "backend/cpu/cpu_backend.hpp"
#include "backend/device_matrix.hpp"
#include "core/random.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

// The default sizes, so that the check meets the kernels that a run will use.
constexpr Index dimension = 16;
constexpr Index atoms = 32;

using CheckedResults = std::vector<std::pair<std::string, Matrix<float>>>;

Matrix<float> unit_rows(Index rows, Index cols, Random& random) {
  Matrix<float> matrix(rows, cols);
  for (float& entry : matrix.values()) entry = static_cast<float>(random.normal());
  for (Index i = 0; i < rows; ++i) scale_to_unit_norm(matrix.row(i));
  return matrix;
}

// From −2 to 2. Float32 sums of their products are exact in any order.
Matrix<float> small_integers(Index rows, Index cols, Random& random) {
  Matrix<float> matrix(rows, cols);
  for (float& entry : matrix.values()) entry = static_cast<float>(random.below(5) - 2);
  return matrix;
}

void take_a_shape_step(Backend& backend, CheckedResults& results) {
  Random random(1);
  constexpr Index shapes = 3;
  constexpr Index rows = 192;
  const DeviceMatrix<> signals(backend, unit_rows(rows, dimension, random));
  const DeviceMatrix<Index> offsets(backend, Matrix<Index>(shapes + 1, 1, {0, 37, 101, rows}));
  const DeviceMatrix<> weights(backend, Matrix<float>(rows, 1, std::vector(rows, 1.0F / 64)));
  const Segments segments = {offsets.data(), weights.data(), shapes};
  const CodingOptions coding;
  DeviceMatrix<> dictionary(backend, unit_rows(atoms, dimension, random));
  DeviceMatrix<> codes(backend, rows, atoms);
  DeviceMatrix<> bags(backend, shapes, atoms);
  DeviceMatrix<> gradient(backend, atoms, dimension);

  backend.quantise(signals.view(), dictionary.view(), 0.5F, codes.view());
  results.emplace_back("quantisation", codes.download());
  backend.code(signals.view(), dictionary.view(), coding, Start::cold, codes.view());
  results.emplace_back("codes", codes.download());
  backend.pool(codes.view(), segments, Activation::atan, bags.view());
  results.emplace_back("bags", bags.download());
  const DeviceMatrix<> bag_slopes(backend, unit_rows(shapes, atoms, random));
  backend.back_propagate(
      {signals.view(), dictionary.view(), coding.lambda2, codes.view(), segments, Activation::atan},
      bag_slopes.view(), gradient.view(), {});
  results.emplace_back("gradient", gradient.download());
  backend.descend(gradient.view(), 1, nullptr, dictionary.view());
  results.emplace_back("update", dictionary.download());
  backend.code(signals.view(), dictionary.view(), coding, Start::warm, codes.view());
  results.emplace_back("warm codes", codes.download());
}

// On gradients of its own, since Adam magnifies the rounding in an entry near 0.
void take_adam_steps(Backend& backend, CheckedResults& results) {
  Random random(2);
  DeviceMatrix<> dictionary(backend, unit_rows(atoms, dimension, random));
  DeviceMatrix<> mean(backend, atoms, dimension);
  DeviceMatrix<> square(backend, atoms, dimension);
  for (AdamState adam{mean.view(), square.view()}; adam.step <= 2; ++adam.step) {
    const DeviceMatrix<> gradient(backend, unit_rows(atoms, dimension, random));
    backend.descend(gradient.view(), 0.1F, &adam, dictionary.view());
  }
  results.emplace_back("Adam steps", dictionary.download());
}

// The network works in whole numbers, so rounding cannot move an input across its threshold.
void take_filter_and_network_steps(Backend& backend, CheckedResults& results) {
  constexpr Index count = 70;
  Random random(4);
  DeviceMatrix<> signals(backend, small_integers(count, dimension, random));
  const DeviceMatrix<Index> offsets(backend, {1, 3, {0, 29, count}});
  const DeviceMatrix<> areas(backend, unit_rows(1, count, random));
  const Segments segments{offsets.data(), areas.data(), 2};
  const DeviceMatrix<> sum_slopes(backend, unit_rows(2, atoms, random));
  DeviceMatrix<> codes(backend, count, atoms);

  const DeviceMatrix<> weights(
      backend, small_integers(Network::rows_for(dimension, atoms, 2), atoms, random));
  const Network network{weights.view(), 2};
  DeviceMatrix<> gradient(backend, weights.rows(), atoms);
  backend.unroll(signals.view(), network, codes.view());
  results.emplace_back("fast codes", codes.download());
  backend.unroll_adjoint({signals.view(), network, segments}, sum_slopes.view(), gradient.view());
  results.emplace_back("weight slopes", gradient.download());

  const DeviceMatrix<> dictionary(backend, unit_rows(atoms, dimension, random));
  DeviceMatrix<> norms(backend, count, 1);
  DeviceMatrix<> slopes(backend, count, dimension);
  const CodingOptions coding;
  backend.normalise(signals.view(), norms.view());
  backend.code(signals.view(), dictionary.view(), coding, Start::cold, codes.view());
  backend.back_propagate(
      {signals.view(), dictionary.view(), coding.lambda2, codes.view(), segments},
      sum_slopes.view(), DeviceMatrix<>(backend, atoms, dimension).view(), slopes.view());
  backend.normalise_adjoint(signals.view(), norms.view(), slopes.view());
  results.emplace_back("signal slopes", slopes.download());
}

// All that decides a row or a bit is exact, so rounding cannot tip a tie.
void take_a_binary_step(Backend& backend, CheckedResults& results) {
  constexpr Index count = 200;
  constexpr Index bits = 85;
  constexpr Index classes = 40;
  Random random(3);
  const auto integers = [&](Index rows, Index cols) {
    return DeviceMatrix<>(backend, small_integers(rows, cols, random));
  };
  const auto product = [&](const DeviceMatrix<>& a, const DeviceMatrix<>& b, Product how = {}) {
    DeviceMatrix<> c(backend, how.a == Transpose::yes ? a.cols() : a.rows(),
                     how.b == Transpose::yes ? b.rows() : b.cols());
    backend.multiply(a.view(), b.view(), how, c.view());
    return c;
  };

  const DeviceMatrix<> samples = integers(count, dimension);
  Matrix<float> points(bits, 1);
  for (float& point : points.values()) point = static_cast<float>(random.below(4096)) / 4096;
  DeviceMatrix<> dictionary(backend, bits, dimension);
  backend.draw_rows(samples.view(), DeviceMatrix<>(backend, points).data(), dictionary.view());
  results.emplace_back("drawn rows", dictionary.download());

  DeviceMatrix<Word> words(backend, count, words_for(bits));
  DeviceMatrix<> codes = integers(count, bits);
  backend.pack(codes.view(), words.view());
  backend.unpack(words.view(), codes.view());
  results.emplace_back("packed bits", codes.download());

  // Random codes have a well-conditioned ZᵀZ.
  DeviceMatrix<> fit = product(codes, samples, {.a = Transpose::yes});
  backend.solve_positive_definite(product(codes, codes, {.a = Transpose::yes}).view(), fit.view());
  backend.synchronise();
  results.emplace_back("least squares", fit.download());

  DeviceMatrix<> residuals(backend, count, dimension);
  residuals.copy_from(samples);
  backend.multiply(codes.view(), dictionary.view(), {.scale = -1, .keep = 1}, residuals.view());
  Matrix<int> host_labels(count, 1);
  for (int& label : host_labels.values()) label = static_cast<int>(random.below(classes));
  const DeviceMatrix<int> labels(backend, host_labels);
  const DeviceMatrix<> classifier = integers(bits, classes);
  const DeviceMatrix<> costs = integers(classes, bits);
  const DeviceMatrix<> own = integers(classes, 1);
  DeviceMatrix<> changes(backend, count, 1);
  backend.assign_bits({product(dictionary, dictionary, {.b = Transpose::yes}).view(),
                       product(residuals, dictionary, {.b = Transpose::yes}).view(),
                       {4, classifier.view(), labels.data(), product(codes, classifier).view()},
                       {costs.view(), own.data(), labels.data()}},
                      words.view(), changes.view());
  backend.unpack(words.view(), codes.view());
  results.emplace_back("assigned bits", codes.download());
  results.emplace_back("changes", changes.download());
}

void search_codes(Backend& backend, CheckedResults& results) {
  Random random(5);
  Matrix<std::uint8_t> codes(600, 8);
  for (std::uint8_t& byte : codes.values()) byte = static_cast<std::uint8_t>(random.bits());
  const Matrix<int> weights = small_integers(2, 65, random).cast<int>();
  const std::vector<float> scales(codes.rows(), 0.5F);
  results.emplace_back(
      "Hamming search",
      nearest_codes(backend, codes.view().slice(0, 2), codes, 5).rows.cast<float>());
  results.emplace_back(
      "table search",
      nearest_codes(backend, {weights, scales.data()}, codes, 5).rows.cast<float>());
}

// So few pairs that none lies within rounding of a bin's edge.
void describe_points(Backend& backend, CheckedResults& results) {
  Random random(6);
  DeviceMatrix<> statistics(backend, 3, PointPairs::columns);
  backend.count_pairs(DeviceMatrix<>(backend, unit_rows(40, 6, random)).view(), statistics.view());
  results.emplace_back("point pairs", statistics.download());
}

CheckedResults take_steps(Backend& backend) {
  CheckedResults results;
  take_a_shape_step(backend, results);
  take_adam_steps(backend, results);
  take_filter_and_network_steps(backend, results);
  take_a_binary_step(backend, results);
  search_codes(backend, results);
  describe_points(backend, results);
  return results;
}

}  // namespace

std::vector<Comparison> check_against_cpu(Backend& backend) {
  const auto expected = take_steps(*make_cpu_backend());
  const auto actual = take_steps(backend);
  std::vector<Comparison> comparisons;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const auto& [subject, right] = expected[i];
    const double square = squared_distance(actual[i].second.values(), right.values());
    comparisons.push_back({subject, std::sqrt(square / squared_norm(right.values()))});
  }
  return comparisons;
}

}  // namespace taskdict
