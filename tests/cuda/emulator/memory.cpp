#include "memory.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>

#include "machine.hpp"

struct CUmemPoolHandle_st {};

namespace taskdict::emulator {
namespace {

std::map<const void*, std::unique_ptr<Region>> allocations;
/// Bytes in use once all queued work has run. A pool hands out memory in that order too.
std::size_t bytes_in_use = 0;
/// The sizes of the host's pinned blocks. Those that are mapped are among `allocations` too.
std::map<const void*, std::size_t> pinned;
std::size_t pinned_bytes = 0;

void* add_region(const char* kind, std::size_t bytes) {
  auto region = std::make_unique<Region>(kind, bytes);
  void* memory = region->data();
  allocations[memory] = std::move(region);
  return memory;
}

std::size_t free_bytes() {
  return machine().memory_bytes - std::min(bytes_in_use, machine().memory_bytes);
}

cudaError_t allocate(void** memory, std::size_t bytes) {
  if (bytes > free_bytes()) return last_error = cudaErrorMemoryAllocation;
  *memory = add_region("global", bytes);
  bytes_in_use += bytes;
  ++machine().counts.allocations;
  return cudaSuccess;
}

bool is_pinned(const void* address, std::size_t bytes) {
  const auto after = pinned.upper_bound(address);
  if (after == pinned.begin()) return false;
  const auto [start, size] = *std::prev(after);
  return reinterpret_cast<std::uintptr_t>(address) + bytes <=
         reinterpret_cast<std::uintptr_t>(start) + size;
}

void count_copy(const void* target, const void* source, std::size_t bytes, cudaMemcpyKind kind) {
  Counts& counts = machine().counts;
  if (kind != cudaMemcpyHostToDevice && kind != cudaMemcpyDeviceToHost) return;
  const bool is_upload = kind == cudaMemcpyHostToDevice;
  (is_upload ? counts.uploaded_bytes : counts.downloaded_bytes) += bytes;
  if (is_pinned(is_upload ? source : target, bytes)) return;
  ++counts.waits;
  counts.unpinned_bytes += bytes;
}

std::size_t size_to_free(const void* memory) {
  const auto found = allocations.find(memory);
  if (found == allocations.end() || pinned.contains(memory))
    fault("freeing what is not an allocation");
  return found->second->size();
}

void free_now(const void* memory) {
  if (allocations.erase(memory) == 0) fault("freeing an allocation twice");
}

void copy(void* target, const void* source, std::size_t bytes, cudaMemcpyKind kind) {
  const auto require_side = [&](const void* address, bool on_device) {
    if (kind == cudaMemcpyDefault) {
      if (find_allocation(address, 1) != nullptr)
        require_allocation(address, bytes, "cudaMemcpyAsync");
    } else if (on_device) {
      require_allocation(address, bytes, "cudaMemcpyAsync");
      if (is_pinned(address, 1)) fault("cudaMemcpyAsync was given host memory as the device's");
    } else if (find_allocation(address, 1) != nullptr) {
      fault("cudaMemcpyAsync was given device memory as the host's");
    }
  };
  require_side(source, kind != cudaMemcpyHostToDevice);
  require_side(target, kind != cudaMemcpyDeviceToHost);
  const auto from = reinterpret_cast<std::uintptr_t>(source);
  const auto to = reinterpret_cast<std::uintptr_t>(target);
  if (from < to + bytes && to < from + bytes) fault("cudaMemcpyAsync between overlapping ranges");
  std::memcpy(target, source, bytes);
  if (const Region* region = find_allocation(target, bytes)) region->mark_written(target, bytes);
}

}  // namespace

const Region* find_allocation(const void* address, std::size_t bytes) {
  const auto after = allocations.upper_bound(address);
  if (after == allocations.begin()) return nullptr;
  const Region* region = std::prev(after)->second.get();
  return region->holds(address, bytes) ? region : nullptr;
}

const Region& require_allocation(const void* address, std::size_t bytes, const char* user) {
  const Region* region = find_allocation(address, bytes);
  if (region == nullptr) fault(std::string(user) + " is out of bounds, or uses host memory");
  return *region;
}

void claim_output(const void* address, std::size_t bytes, const char* user) {
  require_allocation(address, bytes, user).mark_written(address, bytes);
}

void set_memory_open(bool open) {
  for (const auto& [address, region] : allocations) region->set_open(open);
}

std::size_t allocated_bytes() {
  return bytes_in_use + pinned_bytes;
}

}  // namespace taskdict::emulator

using namespace taskdict::emulator;

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  if (fails_now(__func__)) return cudaErrorUnknown;
  if (!machine().has_pools) return cudaErrorNotSupported;
  if (properties->allocType != cudaMemAllocationTypePinned ||
      properties->location.type != cudaMemLocationTypeDevice) {
    return cudaErrorInvalidValue;
  }
  *pool = new CUmemPoolHandle_st;
  count_handles(1);
  return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr /*attribute*/,
                                    void* value) {
  if (fails_now(__func__)) return cudaErrorUnknown;
  return pool == nullptr || value == nullptr ? cudaErrorInvalidValue : cudaSuccess;
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  delete pool;
  count_handles(-1);
  return cudaSuccess;
}

cudaError_t cudaMallocFromPoolAsync(void** memory, std::size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  if (fails_now(__func__)) return cudaErrorUnknown;
  return pool == nullptr || stream == nullptr ? cudaErrorInvalidValue : allocate(memory, bytes);
}

cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream) {
  bytes_in_use -= size_to_free(memory);
  return enqueue(stream, [=] { free_now(memory); });
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  return fails_now(__func__) ? cudaErrorUnknown : allocate(memory, bytes);
}

cudaError_t cudaFree(void* memory) {
  bytes_in_use -= size_to_free(memory);
  free_now(memory);
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  if (fails_now(__func__)) return cudaErrorUnknown;
  *free = free_bytes();
  *total = machine().memory_bytes;
  return cudaSuccess;
}

cudaError_t cudaHostAlloc(void** memory, std::size_t bytes, unsigned flags) {
  if (fails_now(__func__) || pinned_bytes + bytes > machine().pinnable_bytes) {
    return last_error = cudaErrorMemoryAllocation;
  }
  const bool is_mapped = flags == cudaHostAllocMapped;
  *memory = is_mapped ? add_region("mapped", bytes) : std::malloc(bytes);
  pinned[*memory] = bytes;
  pinned_bytes += bytes;
  if (is_mapped) machine().counts.mapped_bytes += bytes;
  return cudaSuccess;
}

cudaError_t cudaFreeHost(void* memory) {
  const auto block = pinned.extract(memory);
  if (block.empty()) fault("freeing what is not pinned memory");
  pinned_bytes -= block.mapped();
  if (allocations.erase(memory) == 0) std::free(memory);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* target, const void* source, std::size_t bytes,
                            cudaMemcpyKind kind, cudaStream_t stream) {
  if (fails_now(__func__)) return cudaErrorUnknown;
  count_copy(target, source, bytes, kind);
  return enqueue(stream, [=] { copy(target, source, bytes, kind); });
}

cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t stream) {
  if (fails_now(__func__)) return cudaErrorUnknown;
  return enqueue(stream, [=] {
    claim_output(memory, bytes, "cudaMemsetAsync");
    std::memset(memory, value, bytes);
  });
}
