#include "devices/self_check.hpp"

#include "core/vectors.hpp"
#include "cpu/cpu_backend.hpp"
#include "shapes/batch.hpp"

namespace taskdict {
namespace {

// The default sizes, so that the check meets the kernels that a run will use.
constexpr Index dimension = 16;
constexpr Index atoms = 32;

Matrix<float> unit_rows(Index rows, Index cols, Random& random) {
  Matrix<float> matrix(rows, cols);
  for (float& entry : matrix.values()) entry = static_cast<float>(random.normal());
  for (Index i = 0; i < rows; ++i) scale_to_unit_norm(matrix.row(i));
  return matrix;
}

std::vector<std::pair<std::string, Matrix<float>>> take_a_step(Backend& backend) {
  Random random(1);
  std::vector<Shape> shapes;
  for (const Index vertices : {37, 64, 91}) {
    shapes.push_back(
        make_shape(unit_rows(vertices, dimension, random), std::vector<double>(vertices, 1)));
  }
  DeviceMatrix<> dictionary(backend, unit_rows(atoms, dimension, random));
  DeviceMatrix<> gradient(backend, atoms, dimension);
  Batch batch(backend, pointers_to(shapes), atoms, CodingOptions(), Pooling::atan);

  std::vector<std::pair<std::string, Matrix<float>>> results;
  batch.quantise(dictionary.view(), 0.5F);
  results.emplace_back("quantisation", batch.codes().download());
  batch.code(dictionary.view());
  results.emplace_back("codes", batch.codes().download());
  results.emplace_back("bags", batch.pool().cast<float>());
  batch.back_propagate(unit_rows(std::ssize(shapes), atoms, random).cast<double>(),
                       dictionary.view(), gradient.view());
  results.emplace_back("gradient", gradient.download());
  backend.descend(gradient.view(), 1, nullptr, dictionary.view());
  results.emplace_back("update", dictionary.download());
  return results;
}

}  // namespace

std::vector<Comparison> check_against_cpu(Backend& backend) {
  const auto expected = take_a_step(*make_cpu_backend());
  const auto actual = take_a_step(backend);
  std::vector<Comparison> comparisons;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const auto& [subject, right] = expected[i];
    const double square = squared_distance(actual[i].second.values(), right.values());
    comparisons.push_back({subject, std::sqrt(square / squared_norm(right.values()))});
  }
  return comparisons;
}

}  // namespace taskdict
