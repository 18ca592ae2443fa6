#pragma once

#include "parts/batch.cuh"

namespace taskdict::kernels {

/// A sparse code, kept by one warp. Lane l looks after the entries l, l + 32 …, and every lane may
/// read all of them once a member function has returned.
struct Support {
  int* atoms;
  double* values;
  int capacity;
  int size = 0;

  static constexpr Index doubles(Index room) { return Arena::doubles_for<int>(room) + room; }

  __device__ Support(Arena& arena, int room)
      : atoms(arena.take<int>(room)), values(arena.take<double>(room)), capacity(room) {}

  /// Takes the non-zero entries of a dense code, or only the positive ones. False if they do not
  /// fit.
  template <class T>
  __device__ bool gather(const T* code, int length, bool only_positive = false) {
    __syncwarp();  // Other lanes may still be reading the old entries.
    size = 0;
    for (int first = 0; first < length; first += warp_size) {
      const int atom = first + lane();
      const T value = atom < length ? code[atom] : 0;
      const bool kept = only_positive ? value > 0 : value != 0;
      const unsigned keepers = __ballot_sync(all_lanes, kept);
      if (size + __popc(keepers) > capacity) return false;
      if (kept) {
        const int place = size + count_below(keepers);
        atoms[place] = atom;
        values[place] = value;
      }
      size += __popc(keepers);
    }
    __syncwarp();
    return true;
  }

  template <class T>
  __device__ void scatter(T* code, int length) const {
    for (int atom = lane(); atom < length; atom += warp_size) code[atom] = 0;
    __syncwarp();
    for (int i = lane(); i < size; i += warp_size) code[atoms[i]] = static_cast<T>(values[i]);
    __syncwarp();
  }

  __device__ void push(int atom, double value) {
    if (lane() == 0) {
      atoms[size] = atom;
      values[size] = value;
    }
    ++size;
    __syncwarp();
  }

  __device__ void erase(int place) {
    --size;
    for (int first = place; first < size; first += warp_size) {
      const int i = first + lane();
      const int atom = i < size ? atoms[i + 1] : 0;
      const double value = i < size ? values[i + 1] : 0;
      __syncwarp();
      if (i < size) {
        atoms[i] = atom;
        values[i] = value;
      }
    }
    __syncwarp();
  }
};

}  // namespace taskdict::kernels
