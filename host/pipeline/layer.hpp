// The elastic net as a layer of another library, on tensors that stay where they lie. They are
// DLPack's, row-major with any leading dimensions, and all of one type and on the back end's
// device: float32, or on the CPU also float64. Their entries are finite.
#pragma once

#include "contract/backend.hpp"

struct DLManagedTensor;

namespace taskdict {

/// The number of the CUDA device that holds it, or −1 for the host. Throws InputError for any
/// other.
int gpu_of(const DLManagedTensor& tensor);

/// Writes the `codes` (…, v) of the `signals` (…, q) in the `dictionary` (v, q). It waits for them,
/// to learn whether the solver has converged.
void code_tensors(Backend& backend, const DLManagedTensor& signals,
                  const DLManagedTensor& dictionary, const CodingOptions& options,
                  const DLManagedTensor& codes);

/// From a loss's slopes in those codes, writes its gradients in the signals and in the dictionary.
/// On a GPU they may only be queued when it returns.
void back_propagate_tensors(Backend& backend, const DLManagedTensor& signals,
                            const DLManagedTensor& dictionary, double lambda2,
                            const DLManagedTensor& codes, const DLManagedTensor& code_slopes,
                            const DLManagedTensor& signal_slopes, const DLManagedTensor& gradient);

}  // namespace taskdict
