#include "backend/cpu/active_set.hpp"

#include <cmath>
#include <stdexcept>

namespace taskdict::cpu {

UpdatedSystem::UpdatedSystem(const Gram& gram)
    : gram_(gram), column_(gram.width()), image_(gram.width()) {}

void UpdatedSystem::assign(std::span<const int> support) {
  support_.clear();
  for (const int atom : support) add(atom);
}

void UpdatedSystem::grow() {
  const Index stride = 2 * stride_ + padded(1);
  AlignedDoubles larger(stride * stride);
  for (Index i = 0; i < size(); ++i) std::copy_n(row(i), size(), &larger[i * stride]);
  root_ = std::move(larger);
  stride_ = stride;
}

// With g the new column of G, l = Wg and d² = G_aa − ‖l‖², W gains the row (−Wᵀl, 1) / d.
void UpdatedSystem::add(int atom) {
  const Index k = size();
  if (k == stride_) grow();
  for (Index i = 0; i < k; ++i) column_[i] = gram_(atom, support_[i]);
  simd_.dots(root(), column_.data(), k, image_.data());

  const double diagonal = gram_(atom, atom);
  double pivot = diagonal;
  for (Index i = 0; i < k; ++i) pivot -= image_[i] * image_[i];
  const double scale = 1 / std::sqrt(std::max(pivot, 1e-14 * diagonal));
  for (Index i = 0; i < k; ++i) image_[i] *= -scale;

  simd_.combine(root(), image_.data(), k, row(k));
  if (k == padded(k)) {
    for (Index i = 0; i <= k; ++i) std::fill_n(row(i) + k, padded(1), 0.0);
  }
  row(k)[k] = scale;
  support_.push_back(atom);
}

// A Householder reflection of W's rows leaves WᵀW as it is. The one that gathers the atom's column
// in the last row makes the other rows, without that column, a root for the smaller support.
void UpdatedSystem::drop(Index position) {
  const Index last = size() - 1;
  double norm = 0;
  for (Index i = 0; i <= last; ++i) {
    column_[i] = row(i)[position];
    norm += column_[i] * column_[i];
  }
  norm = std::copysign(std::sqrt(norm), column_[last]);
  column_[last] += norm;
  simd_.combine(root(), column_.data(), size(), image_.data());
  const double scale = -1 / (norm * column_[last]);
  for (Index i = 0; i < last; ++i) {
    simd_.add_scaled(scale * column_[i], image_.data(), padded(size()), row(i));
    row(i)[position] = row(i)[last];
    row(i)[last] = 0;
  }
  support_[position] = support_[last];
  support_.pop_back();
}

void UpdatedSystem::solve(const double* right, double* solution) {
  simd_.dots(root(), right, size(), image_.data());
  simd_.combine(root(), image_.data(), size(), solution);
}

ActiveSet::ActiveSet(const Gram& gram, const CodingOptions& options)
    : gram_(gram),
      lambda_(options.lambda),
      nonnegative_(options.nonnegative),
      system_(gram),
      correlation_(gram),
      guessed_(gram.atoms()),
      code_(gram.width()),
      signs_(gram.width()),
      slopes_(gram.width()),
      right_(gram.width()),
      minimum_(gram.width()) {}

template <class T>
void ActiveSet::solve(const T* signal, const float* guess, T* code) {
  correlation_.compute(signal);
  const double threshold = gram_.entry_threshold(lambda_, correlation_.signal_norm());
  start_from(guess);

  int entered = -1;
  for (Index steps_left = 100 + 50 * gram_.atoms();; --steps_left) {
    if (steps_left == 0) throw std::runtime_error("code: the active-set method did not converge");
    if (const Index blocked = walk_towards_minimum(); blocked >= 0) {
      // An atom that has just entered moves away from zero, unless its slope was only rounding.
      const bool at_optimum = system_.support()[blocked] == entered;
      system_.drop(blocked);
      if (at_optimum) break;
      entered = -1;
      continue;
    }
    entered = steepest_atom(threshold);
    if (entered < 0) break;
    code_[entered] = 0;
    signs_[entered] = std::copysign(1.0, slopes_[entered]);
    system_.add(entered);
  }

  std::fill_n(code, gram_.atoms(), T{0});
  for (const int atom : system_.support()) code[atom] = static_cast<T>(code_[atom]);
}

template void ActiveSet::solve(const float*, const float*, float*);
template void ActiveSet::solve(const double*, const float*, double*);

void ActiveSet::start_from(const float* guess) {
  const Index found = guess == nullptr ? 0 : simd_.nonzeros(guess, gram_.atoms(), guessed_.data());
  Index size = 0;
  for (Index i = 0; i < found; ++i) {
    const int atom = guessed_[i];
    if (nonnegative_ && guess[atom] < 0) continue;
    code_[atom] = guess[atom];
    signs_[atom] = std::copysign(1.0, code_[atom]);
    guessed_[size++] = atom;
  }
  // A bad guess with a large support would take long to undo.
  std::span<const int> support(guessed_.data(), size);
  if (size > gram_.dimension() && is_worse_than_zero(support)) support = {};
  system_.assign(support);
}

// The objective is λ‖z‖₁ − ½zᵀ(c + slopes), and 0 at z = 0.
bool ActiveSet::is_worse_than_zero(std::span<const int> support) {
  std::ranges::transform(support, minimum_.begin(), [&](int atom) { return code_[atom]; });
  simd_.subtract(correlation_.data(), gram_.matrix(), support, minimum_.data(), slopes_.data());
  double objective = 0;
  for (const int atom : support) {
    objective += code_[atom] * (lambda_ * signs_[atom] - (correlation_[atom] + slopes_[atom]) / 2);
  }
  return objective > 0;
}

// Returns the position of the atom that reached zero first, or −1 at the minimum.
Index ActiveSet::walk_towards_minimum() {
  const std::span<const int> support = system_.support();
  const Index size = std::ssize(support);
  for (Index i = 0; i < size; ++i) {
    right_[i] = correlation_[support[i]] - lambda_ * signs_[support[i]];
  }
  system_.solve(right_.data(), minimum_.data());

  Index blocked = -1;
  double reach = 1;
  for (Index i = 0; i < size; ++i) {
    if (minimum_[i] * signs_[support[i]] > 0) continue;
    const double start = std::abs(code_[support[i]]);
    const double crossing = start == 0 ? 0 : start / (start + std::abs(minimum_[i]));
    if (crossing <= reach) {
      reach = crossing;
      blocked = i;
    }
  }
  for (Index i = 0; i < size; ++i) {
    code_[support[i]] = (1 - reach) * code_[support[i]] + reach * minimum_[i];
  }
  return blocked;
}

// At the minimum on the support: the other atom with the largest slope above the threshold, or −1.
int ActiveSet::steepest_atom(double threshold) {
  const std::span<const int> support = system_.support();
  simd_.subtract(correlation_.data(), gram_.matrix(), support, minimum_.data(), slopes_.data());
  // The support's own slopes are ±λ, and pass the threshold only by rounding.
  for (;;) {
    const int atom = simd_.largest_above(slopes_.data(), gram_.width(), !nonnegative_, threshold);
    if (atom < 0 || std::ranges::find(support, atom) == support.end()) return atom;
    slopes_[atom] = 0;
  }
}

}  // namespace taskdict::cpu
