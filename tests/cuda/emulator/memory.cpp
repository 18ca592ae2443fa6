#include "memory.hpp"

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

cudaError_t allocate(void** memory, std::size_t bytes) {
  if (bytes > machine().memory_bytes - bytes_in_use) return last_error = cudaErrorMemoryAllocation;
  auto region = std::make_unique<Region>("global", bytes);
  *memory = region->data();
  allocations[*memory] = std::move(region);
  bytes_in_use += bytes;
  return cudaSuccess;
}

std::size_t size_to_free(const void* memory) {
  const auto found = allocations.find(memory);
  if (found == allocations.end()) fault("freeing what is not an allocation");
  return found->second->size();
}

void free_now(const void* memory) {
  if (allocations.erase(memory) == 0) fault("freeing an allocation twice");
}

void copy(void* target, const void* source, std::size_t bytes, cudaMemcpyKind kind) {
  const auto require_side = [&](const void* address, bool on_device) {
    if (on_device) {
      require_allocation(address, bytes, "cudaMemcpyAsync");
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
  return bytes_in_use;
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
  if (fails_now(__func__)) return cudaErrorMemoryAllocation;
  return pool == nullptr || stream == nullptr ? cudaErrorInvalidValue : allocate(memory, bytes);
}

cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream) {
  bytes_in_use -= size_to_free(memory);
  return enqueue(stream, [=] { free_now(memory); });
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  return fails_now(__func__) ? cudaErrorMemoryAllocation : allocate(memory, bytes);
}

cudaError_t cudaFree(void* memory) {
  bytes_in_use -= size_to_free(memory);
  free_now(memory);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* target, const void* source, std::size_t bytes,
                            cudaMemcpyKind kind, cudaStream_t stream) {
  if (fails_now(__func__)) return cudaErrorUnknown;
  return enqueue(stream, [=] { copy(target, source, bytes, kind); });
}

cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t stream) {
  if (fails_now(__func__)) return cudaErrorUnknown;
  return enqueue(stream, [=] {
    claim_output(memory, bytes, "cudaMemsetAsync");
    std::memset(memory, value, bytes);
  });
}
