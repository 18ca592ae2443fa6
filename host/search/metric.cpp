#include "search/metric.hpp"

#include <numeric>

#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

double contrast(double a, double b) {
  return a == b ? 0 : (a - b) / (std::abs(a) + std::abs(b));
}

}  // namespace

double distance(std::span<const double> a, std::span<const double> b, Metric metric) {
  const auto sum = [&](const auto& term) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus(), term);
  };
  if (metric == Metric::l1) return l1_distance(a, b);
  if (metric == Metric::l2) return std::sqrt(squared_distance(a, b));
  if (metric == Metric::hamming) return sum(std::not_equal_to());
  return std::sqrt(sum([](double x, double y) { return (x - y) * contrast(x, y); }));
}

void add_distance_slopes(std::span<const double> a, std::span<const double> b, Metric metric,
                         double scale, std::span<double> slopes) {
  const double length = metric == Metric::l1 ? 1 : distance(a, b, metric);
  if (length == 0 || metric == Metric::hamming) return;
  for (std::size_t j = 0; j < a.size(); ++j) {
    if (metric == Metric::chi2) {
      const double ratio = contrast(a[j], b[j]);
      slopes[j] += scale * ratio * (1 - ratio * sign(a[j]) / 2) / length;
    } else {
      slopes[j] += scale * (metric == Metric::l1 ? sign(a[j] - b[j]) : (a[j] - b[j]) / length);
    }
  }
}

}  // namespace taskdict
