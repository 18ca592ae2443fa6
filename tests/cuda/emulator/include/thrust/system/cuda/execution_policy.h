// Stands in for the one header of Thrust that knows of streams. The algorithms are Thrust's own,
// from its C++ system; this policy queues them on an emulated stream.
#pragma once

#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/scan.h>

#include <iterator>
#include <memory>
#include <numeric>

#include "library_call.hpp"

static_assert(THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CPP);

namespace taskdict::emulator {

template <class Allocator>
struct StreamPolicy : thrust::execution_policy<StreamPolicy<Allocator>> {
  Allocator* allocator = nullptr;
  cudaStream_t stream = nullptr;

  StreamPolicy on(cudaStream_t chosen) const { return {{}, allocator, chosen}; }
};

// Thrust finds these two by the policy's type.

template <class Allocator, class T>
T* inclusive_scan(StreamPolicy<Allocator>& policy, T* first, T* last, T* result) {
  const std::size_t bytes = (last - first) * sizeof(T);
  const auto release = [&](char* memory) { policy.allocator->deallocate(memory, bytes); };
  const std::unique_ptr<char, decltype(release)> scratch(policy.allocator->allocate(bytes),
                                                         release);
  queue_algorithm(
      "inclusive_scan", policy.stream, as_bytes(std::span(first, last)),
      as_bytes(std::span(result, last - first)), [=] {
        const T backwards =
            std::accumulate(std::reverse_iterator(last), std::reverse_iterator(first), T{});
        const T forwards = *(thrust::inclusive_scan(thrust::device, first, last, result) - 1);
        if (forwards < backwards || backwards < forwards) {
          fault("the sums of inclusive_scan depend on their order, which a GPU does not fix");
        }
      });
  return result + (last - first);
}

template <class Allocator, class T, class Values, class Place>
Place* upper_bound(StreamPolicy<Allocator>& policy, T* first, T* last, Values begin, Values end,
                   Place* result) {
  queue_algorithm("upper_bound", policy.stream, as_bytes(std::span(first, last)),
                  as_bytes(std::span(result, end - begin)),
                  [=] { thrust::upper_bound(thrust::device, first, last, begin, end, result); });
  return result + (end - begin);
}

}  // namespace taskdict::emulator

namespace thrust::cuda {

template <class Allocator>
taskdict::emulator::StreamPolicy<Allocator> par_nosync(Allocator& allocator) {
  return {{}, &allocator};
}

}  // namespace thrust::cuda
