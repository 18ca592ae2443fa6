#include "machine.hpp"

#include <cstdio>
#include <cstdlib>
#include <utility>

namespace taskdict::emulator {
namespace {

int handles = 0;

}  // namespace

Machine& machine() {
  static Machine instance;
  return instance;
}

void fault(const std::string& message) {
  std::fprintf(stderr, "GPU emulator: %s\n", message.c_str());
  std::abort();
}

bool fails_now(const char* call) {
  int& remaining = machine().calls_before_failure;
  if (remaining < 0) return false;
  --remaining;
  if (remaining >= 0) return false;
  machine().failed_call = call;
  return true;
}

void count_handles(int change) {
  handles += change;
}

int live_handles() {
  return handles;
}

}  // namespace taskdict::emulator

using taskdict::emulator::fails_now;
using taskdict::emulator::machine;

const char* cudaGetErrorString(cudaError_t error) {
  switch (error) {
    case cudaSuccess:
      return "no error";
    case cudaErrorInvalidValue:
      return "invalid argument";
    case cudaErrorMemoryAllocation:
      return "out of memory";
    case cudaErrorInvalidConfiguration:
      return "invalid configuration argument";
    case cudaErrorNoDevice:
      return "no CUDA-capable device is detected";
    case cudaErrorInvalidDevice:
      return "invalid device ordinal";
    case cudaErrorInvalidResourceHandle:
      return "invalid resource handle";
    case cudaErrorNotSupported:
      return "operation not supported";
    default:
      return "unknown error";
  }
}

cudaError_t cudaGetLastError() {
  return std::exchange(taskdict::emulator::last_error, cudaSuccess);
}

cudaError_t cudaGetDeviceCount(int* count) {
  if (fails_now(__func__)) return cudaErrorUnknown;
  if (machine().devices == 0)
    return cudaErrorNoDevice;  // As the real one, it leaves `count` unset.
  *count = machine().devices;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  if (fails_now(__func__)) return cudaErrorUnknown;
  *device = machine().current_device;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  if (fails_now(__func__)) return cudaErrorUnknown;
  if (device < 0 || device >= machine().devices) return cudaErrorInvalidDevice;
  machine().current_device = device;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  if (fails_now(__func__)) return cudaErrorUnknown;
  if (device < 0 || device >= machine().devices) return cudaErrorInvalidDevice;
  *properties = {"emulator", machine().capability / 10, machine().capability % 10,
                 machine().multiprocessors, machine().has_pools ? 1 : 0};
  return cudaSuccess;
}
