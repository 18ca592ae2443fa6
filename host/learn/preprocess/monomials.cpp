#include "learn/preprocess/monomials.hpp"

#include <cmath>
#include <queue>

#include "core/parallel.hpp"

namespace taskdict {
namespace {

constexpr int highest_degree = 16;

// Its variables are taken in rising order, so each monomial has one parent.
struct Monomial {
  double energy = 0;  ///< Its multinomial weight, times the variances of its variables.
  Index parent = 0;
  Index variable = 0;
  int degree = 1;
  int power = 1;  ///< Of that last variable.

  auto operator<=>(const Monomial&) const = default;
};

}  // namespace

// Of one parent's children, each but the first is weaker than the one before, and so is offered
// only when that has been taken.
Matrix<float> strongest_monomials(std::span<const double> variances, Index count) {
  const Index variables = std::ssize(variances);
  std::vector<Monomial> taken;
  std::priority_queue<Monomial> offered;
  const auto offer = [&](Index parent, Index variable) {
    const Monomial& base = taken[parent];
    if (variable == variables || base.degree == highest_degree) return;
    const int power = variable == base.variable ? base.power + 1 : 1;
    offered.push({base.energy * variances[variable] * (base.degree + 1) / power, parent, variable,
                  base.degree + 1, power});
  };
  const auto take = [&](const Monomial& monomial) {
    taken.push_back(monomial);
    offer(std::ssize(taken) - 1, monomial.variable);
    offer(std::ssize(taken) - 1, monomial.variable + 1);
  };
  for (Index j = 0; j < variables; ++j) take({variances[j], j, j});
  while (std::ssize(taken) < variables + count && !offered.empty()) {
    const Monomial next = offered.top();
    offered.pop();
    take(next);
    if (next.power == 1) offer(next.parent, next.variable + 1);
  }

  std::vector<Index> order = numbers_between(0, std::ssize(taken));
  std::ranges::stable_sort(order, {}, [&](Index t) { return taken[t].degree; });
  std::vector<Index> places(order.size());
  for (Index t = 0; t < std::ssize(order); ++t) places[order[t]] = t;
  Matrix<double> table(std::ssize(taken) - variables, 3);
  for (Index t = 0; t < table.rows(); ++t) {
    const Monomial& monomial = taken[order[variables + t]];
    table(t, 0) = static_cast<double>(places[monomial.parent]);
    table(t, 1) = static_cast<double>(monomial.variable);
    table(t, 2) = std::sqrt(static_cast<double>(monomial.degree) / monomial.power);
  }
  return table.cast<float>();
}

bool are_monomials(const Matrix<float>& monomials, Index variables) {
  const auto is_below = [](float number, Index end) {
    return number >= 0 && number < static_cast<float>(end);
  };
  for (Index t = 0; t < monomials.rows(); ++t) {
    if (!is_below(monomials(t, 0), variables + t) || !is_below(monomials(t, 1), variables))
      return false;
  }
  return true;
}

std::vector<int> degrees_of(const Matrix<float>& monomials, Index variables) {
  std::vector<int> degrees(monomials.rows());
  for (Index t = 0; t < monomials.rows(); ++t) {
    const auto parent = static_cast<Index>(monomials(t, 0));
    degrees[t] = parent < variables ? 2 : degrees[parent - variables] + 1;
  }
  return degrees;
}

void evaluate_monomials(const Matrix<float>& monomials, ConstView variables, View values) {
  // Products of three such entries would be denormal, which is slow, and they count for nothing.
  constexpr float negligible = 1e-12F;
  parallel_blocks(variables.cols, 128, [&](Index first, Index count) {
    for (Index t = 0; t < monomials.rows(); ++t) {
      const auto parent = static_cast<Index>(monomials(t, 0));
      const float* base =
          parent < variables.rows ? variables.row(parent) : values.row(parent - variables.rows);
      const float* variable = variables.row(static_cast<Index>(monomials(t, 1)));
      const float factor = monomials(t, 2);
      float* product = values.row(t);
      for (Index i = first; i < first + count; ++i) {
        const float value = factor * base[i] * variable[i];
        product[i] = std::abs(value) < negligible ? 0 : value;
      }
    }
  });
}

}  // namespace taskdict
