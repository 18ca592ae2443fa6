#pragma once

#include <cstddef>
#include <cstdint>

namespace taskdict::emulator {

/// Who touched a word, and when.
struct Stamp {
  static constexpr std::int16_t several = -1;

  std::uint32_t time;  ///< 0 for never.
  std::int16_t warp;
  std::int16_t lane;
};

struct History {
  Stamp write;
  Stamp read;
};

/// One allocation of global memory, or a block's shared memory, with a history for every 4 bytes.
class Region {
 public:
  static constexpr std::size_t word = 4;

  /// Full of NaN, as float32 or as float64, and closed.
  Region(const char* kind, std::size_t bytes);
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;
  ~Region();

  const char* kind() const { return kind_; }
  char* data() const { return data_; }
  std::size_t size() const { return size_; }

  std::size_t offset(const void* address) const {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(data_);
  }
  bool holds(const void* address, std::size_t bytes) const {
    return offset(address) < size_ && bytes <= size_ - offset(address);
  }
  History* history(const void* address) const { return history_ + offset(address) / word; }

  /// Any access to a closed region is a segmentation fault.
  void set_open(bool open) const;
  /// Makes an open region as new.
  void wipe() const;
  /// For what the runtime and the libraries write between kernels.
  void mark_written(const void* address, std::size_t bytes) const;

 private:
  std::size_t words() const { return size_ / word + 1; }
  /// With a gap at the end, so that an overrun cannot land in a neighbour.
  std::size_t mapped_bytes() const { return size_ + (std::size_t{1} << 20); }

  const char* kind_;
  std::size_t size_;
  char* data_;
  History* history_;
};

}  // namespace taskdict::emulator
