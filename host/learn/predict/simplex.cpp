#include "learn/predict/simplex.hpp"

#include <numeric>

namespace taskdict {
namespace {

// Whether any value went. Unlike std::erase_if, it has no branch to mispredict.
bool keep_above(std::vector<double>& values, double bound) {
  const std::size_t before = values.size();
  std::size_t kept = 0;
  for (const double value : values) {
    values[kept] = value;
    kept += value > bound ? 1 : 0;
  }
  values.resize(kept);
  return kept < before;
}

}  // namespace

// Michelot's method: the values above a lower bound give a better one.
double simplex_threshold(std::vector<double> values, double total, double bound) {
  keep_above(values, bound);
  while (!values.empty()) {
    bound = (std::reduce(values.begin(), values.end()) - total) / std::ssize(values);
    if (!keep_above(values, bound)) break;
  }
  return bound;
}

}  // namespace taskdict
