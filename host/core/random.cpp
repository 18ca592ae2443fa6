#include "core/random.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

namespace taskdict {

Random Random::fork(std::string_view purpose, Index number) const {
  std::uint64_t seed = Random(state_).bits();
  for (const char letter : purpose) seed = Random(seed ^ static_cast<unsigned char>(letter)).bits();
  return Random(Random(seed ^ static_cast<std::uint64_t>(number)).bits());
}

std::uint64_t Random::bits() {
  std::uint64_t mixed = state_ += 0x9E3779B97F4A7C15U;
  mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9U;
  mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EBU;
  return mixed ^ (mixed >> 31);
}

double Random::uniform() {
  return static_cast<double>(bits() >> 11) * 0x1p-53;
}

double Random::normal() {
  const double radius = std::sqrt(-2 * std::log(1 - uniform()));
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

Index Random::below(Index bound) {
  return static_cast<Index>(bits() % static_cast<std::uint64_t>(bound));
}

Index Random::weighted(std::span<const double> weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (total <= 0) return below(std::ssize(weights));
  const double target = uniform() * total;
  double sum = 0;
  Index index = 0;
  while (index + 1 < std::ssize(weights) && (sum += weights[index]) <= target) ++index;
  return index;
}

}  // namespace taskdict
