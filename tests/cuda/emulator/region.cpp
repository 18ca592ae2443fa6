#include "region.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "machine.hpp"

namespace taskdict::emulator {

Region::Region(const char* kind, std::size_t bytes)
    : kind_(kind),
      size_(bytes),
      data_(static_cast<char*>(
          mmap(nullptr, mapped_bytes(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))),
      history_(static_cast<History*>(std::calloc(words(), sizeof(History)))) {
  if (data_ == MAP_FAILED || history_ == nullptr) fault("the host is out of memory");
  set_open(true);
  std::memset(data_, 0xFF, size_);
  set_open(false);
}

Region::~Region() {
  // The addresses stay reserved for a while, so that a stale pointer finds no new region there.
  static std::array<std::pair<void*, std::size_t>, 256> retired{};
  static std::size_t turn = 0;
  set_open(false);
  madvise(data_, size_, MADV_DONTNEED);
  const auto [address, bytes] =
      std::exchange(retired[turn++ % retired.size()], {data_, mapped_bytes()});
  if (address != nullptr) munmap(address, bytes);
  std::free(history_);
}

void Region::set_open(bool open) const {
  if (mprotect(data_, size_, open ? PROT_READ | PROT_WRITE : PROT_NONE) != 0) {
    fault("mprotect failed");
  }
}

void Region::wipe() const {
  std::memset(data_, 0xFF, size_);
  std::fill_n(history_, words(), History{});
}

void Region::mark_written(const void* address, std::size_t bytes) const {
  std::fill_n(history(address), (bytes + word - 1) / word, History{.write = {1, 0, 0}, .read = {}});
}

}  // namespace taskdict::emulator
