#pragma once

#include <cstddef>
#include <string>

#include "contract/matrix_view.hpp"
#include "status.hpp"

namespace taskdict::gpu {

/// Makes a GPU the current one. The number counts round them.
void choose_device(int number);

/// The current GPU, one queue of work on it, and the pool that all its memory comes from. The pool
/// keeps what is released, so a training step neither calls the driver for memory nor waits for it.
class Stream {
 public:
  /// Throws, with the reason, when no GPU can run the kernels. The queue is a new one, unless one
  /// is `borrowed`.
  explicit Stream(cudaStream_t borrowed = nullptr);

  cudaStream_t get() const { return handle_; }
  int device() const { return device_; }
  const std::string& device_name() const { return device_name_; }
  int multiprocessors() const { return multiprocessors_; }

  void* allocate(std::size_t bytes) const;
  /// Null in place of an error, if the GPU is out of memory.
  void* try_allocate(std::size_t bytes) const;
  /// Work that is already queued may still use the memory.
  void release(void* memory) const noexcept;
  void copy(const void* source, void* target, std::size_t bytes, cudaMemcpyKind kind) const;
  void clear(void* memory, std::size_t bytes) const;
  void wait() const;

  /// A value that queued work leaves on the GPU.
  template <class T>
  T fetch(const T* device) const {
    T value{};
    copy(device, &value, sizeof(T), cudaMemcpyDeviceToHost);
    wait();
    return value;
  }

 private:
  cudaError_t request(void** memory, std::size_t bytes) const;
  void check_request(cudaError_t status, std::size_t bytes) const;

  int device_;
  std::string device_name_;
  int multiprocessors_ = 0;
  Owned<cudaMemPool_t, cudaMemPoolDestroy> pool_;  ///< Null on a GPU without pools.
  Owned<cudaStream_t, cudaStreamDestroy> owned_;
  cudaStream_t handle_;
};

/// While it lives, a stream's GPU is this thread's current one, as a launch requires.
class CurrentDevice {
 public:
  explicit CurrentDevice(const Stream& stream);
  CurrentDevice(const CurrentDevice&) = delete;
  CurrentDevice& operator=(const CurrentDevice&) = delete;
  ~CurrentDevice();

 private:
  int own_;
  int earlier_ = 0;
};

/// The host's memory, locked in place so that the GPU can reach it.
using Pinned = Owned<void*, cudaFreeHost>;
Pinned allocate_pinned(std::size_t bytes, unsigned flags);

/// An uninitialised array on the GPU. It may go out of scope while kernels that use it are queued.
template <class T>
class DeviceBuffer {
 public:
  DeviceBuffer(const Stream& stream, Index count)
      : stream_(stream), data_(static_cast<T*>(stream.allocate(count * sizeof(T)))) {}
  DeviceBuffer(const DeviceBuffer&) = delete;
  DeviceBuffer& operator=(const DeviceBuffer&) = delete;
  ~DeviceBuffer() { stream_.release(data_); }

  T* data() const { return data_; }

 private:
  const Stream& stream_;
  T* data_;
};

}  // namespace taskdict::gpu
