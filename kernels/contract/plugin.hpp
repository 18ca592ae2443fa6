// The entry point of the CUDA back end. It is a module of its own, libtaskdict_cuda.so, so that the
// program starts without the CUDA libraries, and without the time that they take to load.
#pragma once

#include "contract/backend.hpp"

/// A new back end, which the caller owns. `gpu` counts round the visible GPUs, so that any number
/// of ranks share them evenly; a negative one is the current GPU. All its work is queued on
/// the cudaStream_t `stream`, or on one of its own if that is null. Throws std::runtime_error, with
/// the reason, when no GPU can be used.
extern "C" __attribute__((visibility("default"))) taskdict::Backend* taskdict_make_cuda_backend(
    int gpu, void* stream = nullptr);
