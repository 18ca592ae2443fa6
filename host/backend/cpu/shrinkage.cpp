// ISTA, and FISTA (Beck and Teboulle 2009) with the restart of O'Donoghue and Candès (2015).
#include <cmath>

#include "backend/cpu/gram.hpp"
#include "backend/cpu/memory.hpp"
#include "backend/cpu/operations.hpp"

namespace taskdict::cpu {
namespace {

class Shrinkage {
 public:
  Shrinkage(const Gram& gram, const CodingOptions& options, double step)
      : gram_(gram),
        options_(options),
        step_(step),
        correlation_(gram),
        code_(gram.atoms()),
        point_(gram.atoms()),
        slopes_(gram.width()),
        support_(gram.atoms()),
        values_(gram.atoms()) {}

  void solve(const float* signal, Start start, float* code) {
    correlation_.compute(signal);
    for (Index j = 0; j < gram_.atoms(); ++j) {
      code_[j] = point_[j] = start == Start::warm ? code[j] : 0;
    }
    double t = 1;
    for (Index iteration = 0; iteration < options_.iterations; ++iteration) {
      const double next_t = (1 + std::sqrt(1 + 4 * t * t)) / 2;
      const Move move = advance(options_.solver == Solver::fista ? (t - 1) / next_t : 0);
      if (move.largest <= options_.tolerance * step_) break;
      t = next_t;
      if (move.is_uphill) {
        point_ = code_;
        t = 1;
      }
    }
    std::ranges::transform(code_, code, [](double value) { return static_cast<float>(value); });
  }

 private:
  struct Move {
    double largest;
    bool is_uphill;
  };

  // z′ = shrink(y + step · (c − Gy), step · λ), and y = z′ + momentum · (z′ − z).
  Move advance(double momentum) {
    std::size_t size = 0;
    for (int j = 0; j < gram_.atoms(); ++j) {
      support_[size] = j;
      values_[size] = point_[j];
      size += point_[j] != 0 ? 1 : 0;
    }
    simd_.subtract(correlation_.data(), gram_.matrix(), {support_.data(), size}, values_.data(),
                   slopes_.data());

    const double cut = step_ * options_.lambda;
    const double lowest_cut = options_.nonnegative ? -HUGE_VAL : -cut;
    double largest = 0;
    double ascent = 0;
    for (Index j = 0; j < gram_.atoms(); ++j) {
      const double moved = point_[j] + step_ * slopes_[j];
      const double next = moved - std::min(std::max(moved, lowest_cut), cut);
      largest = std::max(largest, std::abs(next - point_[j]));
      ascent += (point_[j] - next) * (next - code_[j]);
      point_[j] = next + momentum * (next - code_[j]);
      code_[j] = next;
    }
    return {largest, ascent > 0};
  }

  const Simd& simd_ = simd();
  const Gram& gram_;
  CodingOptions options_;
  double step_;
  Correlation correlation_;
  AlignedDoubles code_;   // z
  AlignedDoubles point_;  // y
  AlignedDoubles slopes_;
  std::vector<int> support_;
  AlignedDoubles values_;
};

}  // namespace

void code_by_shrinkage(ConstView signals, const Gram& gram, const CodingOptions& options,
                       double step, Start start, View codes) {
  const auto task = [&](Shrinkage& solver, Index i) {
    solver.solve(signals.row(i), start, codes.row(i));
  };
  for_each_row<Shrinkage>(signals.rows, task, gram, options, step);
}

}  // namespace taskdict::cpu
