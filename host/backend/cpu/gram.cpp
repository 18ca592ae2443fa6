#include "backend/cpu/gram.hpp"

#include <cmath>
#include <numeric>

#include "core/random.hpp"

namespace taskdict::cpu {
namespace {

// With λ₂ = 0, a support of dependent atoms has no inverse. This much ridge, relative to an atom's
// squared norm, turns such a step into a pivot, and is far below what float32 codes can show.
constexpr double least_ridge = 1e-10;

}  // namespace

template <class T>
Gram::Gram(MatrixView<T> dictionary, double lambda2)
    : atoms_(dictionary.rows),
      dimension_(dictionary.cols),
      transposed_(dimension_ * width()),
      matrix_(atoms_ * width()),
      by_atom_(atoms_ * atom_stride()),
      by_entry_(dimension_ * entry_stride()) {
  for (Index i = 0; i < atoms_; ++i) {
    for (Index j = 0; j < dimension_; ++j) {
      transposed_[j * width() + i] = dictionary(i, j);
      by_atom_[i * atom_stride() + j] = by_entry_[j * entry_stride() + i] =
          static_cast<float>(dictionary(i, j));
    }
  }
  Correlation row(*this);
  for (Index i = 0; i < atoms_; ++i) {
    row.compute(dictionary.row(i));
    std::copy_n(row.data(), width(), &matrix_[i * width()]);
    if (row[i] > 0) shortest_atom_ = std::min(shortest_atom_, std::sqrt(row[i]));
    longest_atom_ = std::max(longest_atom_, std::sqrt(row[i]));
  }
  if (shortest_atom_ == HUGE_VAL) shortest_atom_ = 1;
  for (Index i = 0; i < atoms_; ++i) {
    double& diagonal = matrix_[i * width() + i];
    diagonal += std::max(lambda2, least_ridge * diagonal);
    // A zero atom is in no code, so any positive value serves.
    if (diagonal == 0) diagonal = shortest_atom_ * shortest_atom_;
  }
}

template Gram::Gram(MatrixView<float>, double);
template Gram::Gram(MatrixView<double>, double);

double Gram::lipschitz_constant() const {
  Random random(0);
  AlignedDoubles vector(width());
  AlignedDoubles image(width());
  for (Index i = 0; i < atoms_; ++i) vector[i] = random.normal();
  double norm = 0;
  for (int iteration = 0; iteration < 100; ++iteration) {
    simd().combine(matrix(), vector.data(), atoms_, image.data());
    norm = std::sqrt(std::inner_product(image.begin(), image.end(), image.begin(), 0.0));
    for (Index i = 0; i < atoms_; ++i) vector[i] = image[i] / norm;
  }
  return 1.02 * norm;
}

}  // namespace taskdict::cpu
