#include "backend/cpu/updated_system.hpp"

#include <cmath>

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

}  // namespace taskdict::cpu
