#include <cmath>
#include <numeric>

#include "backend/cpu/gram.hpp"
#include "backend/cpu/operations.hpp"
#include "backend/cpu/workspaces.hpp"

namespace taskdict::cpu {

void quantise(ConstView signals, ConstView centres, float sigma, View codes) {
  const Gram gram(centres, 0);
  // −½‖x − d‖² is x · d − ½‖d‖², but for a term that all centres share.
  std::vector<double> offsets(centres.rows);
  for (Index j = 0; j < centres.rows; ++j) {
    for (const double entry : std::span(centres.row(j), centres.cols)) {
      offsets[j] += entry * entry / 2;
    }
  }

  const auto task = [&](Correlation& correlation, Index i) {
    correlation.compute(signals.row(i));
    const auto closeness = [&](Index j) { return correlation[j] - offsets[j]; };
    Index nearest = 0;
    double best = closeness(0);
    for (Index j = 1; j < centres.rows; ++j) {
      nearest = closeness(j) > best ? j : nearest;
      best = std::max(best, closeness(j));
    }

    const std::span code(codes.row(i), codes.cols);
    if (sigma == 0) {
      std::ranges::fill(code, 0.0F);
      code[nearest] = 1;
      return;
    }
    for (Index j = 0; j < centres.rows; ++j) {
      code[j] = std::exp(static_cast<float>((closeness(j) - best) / sigma / sigma));
    }
    const float total = std::accumulate(code.begin(), code.end(), 0.0F);
    for (float& share : code) share /= total;
  };
  for_each_row<Correlation>(signals.rows, task, gram);
}

}  // namespace taskdict::cpu
