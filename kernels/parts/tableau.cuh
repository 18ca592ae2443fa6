// A factor of H_ΛΛ for a dictionary of at most 32 atoms, in which lane j looks after atom j.
//
// The i-th atom to join Λ brings a direction dᵢ over itself and the earlier atoms, with dᵢᵀHdₗ =
// δᵢₗ. Column i holds −dᵢ for those atoms and Hdᵢ for all others: L⁻ᵀ and L of a Cholesky factor in
// one array. A new column then takes no substitution, and one pass over the columns both solves on
// Λ and finds the slopes off it.
#pragma once

#include "parts/elastic_net.cuh"

namespace taskdict::kernels {

class Tableau {
 public:
  static constexpr Index doubles(Index atoms) { return atoms * warp_size; }

  __device__ Tableau(const Hessian& hessian, Arena& arena)
      : atoms_(hessian.atoms()),
        products_(hessian.matrix.data + own_atom()),
        ridge_(hessian.ridges[own_atom()]),
        columns_(arena.take<double>(doubles(atoms_))) {}

  /// Lanes past the last atom repeat it, and must never join.
  __device__ int own_atom() const { return min(lane(), atoms_ - 1); }
  /// The entry of H for `atom` and this lane's.
  __device__ double product(int atom) const { return products_[atom * atoms_]; }

  __device__ int size() const { return size_; }
  __device__ int atom_at(int place) const { return __shfl_sync(all_lanes, order_, place); }
  /// Whether this lane's atom is in Λ.
  __device__ bool holds() const { return place_ != outside; }

  __device__ void clear() { keep(0); }

  /// Makes Λ the atoms of the lanes that want it. The columns before the first that leaves stay.
  __device__ void assign(bool wanted) {
    keep(warp_min(holds() && !wanted ? place_ : size_));
    for (unsigned rest = __ballot_sync(all_lanes, wanted && !holds()); rest != 0;
         rest &= rest - 1) {
      join(lowest_bit(rest));
    }
  }

  __device__ void join(int atom) {
    const double own_product = product(atom);
    double entry = holds() ? 0 : own_product;
    for (int i = 0; i < size_; ++i) {
      const double own = column(i)[lane()];
      entry -= (i >= place_ ? own : 0) * column(i)[atom];
    }
    // Only rounding can take a pivot below its atom's λ₂, since DDᵀ is semidefinite.
    const double scale = rsqrt(__shfl_sync(all_lanes, entry > ridge_ ? entry : ridge_, atom));
    column(size_)[lane()] = lane() == atom ? -scale : entry * scale;
    if (lane() == atom) place_ = size_;
    if (lane() == size_) order_ = atom;
    ++size_;
    __syncwarp();  // The column is whole.
  }

  /// From this lane's entries of b and p, its entry of z_Λ = H_ΛΛ⁻¹(b − p)_Λ, or off Λ of b − Hz.
  __device__ double solve(double value, double pull) const {
    for (int i = 0; i < size_; ++i) value = solve_further(value, pull, i, atom_at(i));
    return value;
  }

  /// From that answer for the atoms before a place, the one with the atom at that place too.
  __device__ double solve_further(double value, double pull, int place, int atom) const {
    const double entry = column(place)[lane()];
    const double distance = __shfl_sync(all_lanes, (pull - value) * entry, atom);
    return (place == place_ ? 0 : value) - distance * entry;
  }

 private:
  static constexpr int outside = -1;

  __device__ double* column(int place) const { return columns_ + place * warp_size; }

  __device__ void keep(int count) {
    size_ = count;
    if (place_ >= count) place_ = outside;
  }

  int atoms_;
  const double* products_;
  double ridge_;
  double* columns_;
  int size_ = 0;
  int place_ = outside;  ///< Of this lane's atom in Λ.
  int order_ = 0;        ///< In lane i, the atom at place i.
};

}  // namespace taskdict::kernels
