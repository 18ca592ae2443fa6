#include <cmath>
#include <numeric>

#include "backend/cpu/operations.hpp"

namespace taskdict::cpu {
namespace {

float adam_direction(const AdamState& adam, Index atom, Index entry, float slope) {
  constexpr float beta1 = AdamState::beta1;
  constexpr float beta2 = AdamState::beta2;
  float& mean = adam.mean(atom, entry);
  float& square = adam.square(atom, entry);
  if (adam.step == 1) mean = square = 0;
  mean = beta1 * mean + (1 - beta1) * slope;
  square = beta2 * square + (1 - beta2) * slope * slope;
  const auto step = static_cast<float>(adam.step);
  return mean / (1 - std::pow(beta1, step)) /
         (std::sqrt(square / (1 - std::pow(beta2, step))) + AdamState::epsilon);
}

}  // namespace

void descend(ConstView gradient, float rate, const AdamState* adam, View dictionary) {
  const Index dimension = dictionary.cols;
  for (Index i = 0; i < dictionary.rows; ++i) {
    float* atom = dictionary.row(i);
    const float radial = std::inner_product(atom, atom + dimension, gradient.row(i), 0.0F);
    for (Index j = 0; j < dimension; ++j) {
      const float slope = gradient(i, j) - radial * atom[j];
      atom[j] -= rate * (adam == nullptr ? slope : adam_direction(*adam, i, j, slope));
    }
    const float norm = std::sqrt(std::inner_product(atom, atom + dimension, atom, 0.0F));
    if (norm == 0) continue;
    for (Index j = 0; j < dimension; ++j) atom[j] /= norm;
  }
}

}  // namespace taskdict::cpu
