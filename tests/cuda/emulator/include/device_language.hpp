// What nvcc adds to C++, as far as the kernels use it.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>

#define __global__
#define __device__
#define __host__
#define __launch_bounds__(...)

// These turn `extern __shared__ double dynamic_shared_memory[]` into the declaration of a function
// that returns the running block's memory. Static shared memory does not compile.
#define __shared__ __attribute__((const))
#define dynamic_shared_memory (*emulated_shared_memory())

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
};

namespace taskdict::emulator {

/// One of the built-in variables. Grids and blocks have one dimension.
template <unsigned (*read)()>
struct BuiltIn {
  struct {
    operator unsigned() const { return read(); }
  } x;
};

// Constant for as long as a thread lives, so the compiler may keep them in registers.
[[gnu::const]] unsigned thread_index();
[[gnu::const]] unsigned block_index();
[[gnu::const]] unsigned block_extent();
[[gnu::const]] unsigned grid_extent();

enum class Collective { block_barrier, warp_barrier, shuffle, shuffle_xor, ballot, minimum };

/// Waits for the rest of the warp or block, which must arrive at the same `line`.
std::uint64_t meet(Collective collective, int line, unsigned mask, std::uint64_t value = 0,
                   int lane = 0);

template <class T>
T shuffle(Collective collective, int line, unsigned mask, T value, int lane) {
  using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
  const std::uint64_t bits = meet(collective, line, mask, std::bit_cast<Bits>(value), lane);
  return std::bit_cast<T>(static_cast<Bits>(bits));
}

}  // namespace taskdict::emulator

constexpr taskdict::emulator::BuiltIn<taskdict::emulator::thread_index> threadIdx{};
constexpr taskdict::emulator::BuiltIn<taskdict::emulator::block_index> blockIdx{};
constexpr taskdict::emulator::BuiltIn<taskdict::emulator::block_extent> blockDim{};
constexpr taskdict::emulator::BuiltIn<taskdict::emulator::grid_extent> gridDim{};

inline void __syncthreads(int line = __builtin_LINE()) {
  meet(taskdict::emulator::Collective::block_barrier, line, ~0U);
}

inline void __syncwarp(unsigned mask = ~0U, int line = __builtin_LINE()) {
  meet(taskdict::emulator::Collective::warp_barrier, line, mask);
}

template <class T>
T __shfl_sync(unsigned mask, T value, int lane, int line = __builtin_LINE()) {
  return shuffle(taskdict::emulator::Collective::shuffle, line, mask, value, lane);
}

template <class T>
T __shfl_xor_sync(unsigned mask, T value, int distance, int line = __builtin_LINE()) {
  return shuffle(taskdict::emulator::Collective::shuffle_xor, line, mask, value, distance);
}

inline unsigned __ballot_sync(unsigned mask, int vote, int line = __builtin_LINE()) {
  return meet(taskdict::emulator::Collective::ballot, line, mask, vote != 0 ? 1 : 0);
}

inline int __any_sync(unsigned mask, int vote, int line = __builtin_LINE()) {
  return __ballot_sync(mask, vote, line) != 0 ? 1 : 0;
}

inline int __reduce_min_sync(unsigned mask, int value, int line = __builtin_LINE()) {
  return shuffle(taskdict::emulator::Collective::minimum, line, mask, value, 0);
}

inline int __double2hiint(double value) {
  return static_cast<int>(std::bit_cast<std::int64_t>(value) >> 32);
}

inline double rsqrt(double value) {
  return 1 / std::sqrt(value);
}

inline int __popc(unsigned bits) {
  return std::popcount(bits);
}

inline int __ffs(int bits) {
  return __builtin_ffs(bits);
}

inline int min(int a, int b) {
  return b < a ? b : a;
}

int atomicAdd(int* address, int value);
