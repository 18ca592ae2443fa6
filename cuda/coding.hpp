#pragma once

#include <functional>

#include "contract/csr_matrix.hpp"
#include "dictionary.hpp"
#include "limits.hpp"
#include "staging.hpp"

namespace taskdict::gpu {

/// A second queue, for copies that run beside the kernels of the first.
struct Transfers {
  explicit Transfers(std::size_t pinned_bytes) : staging(stream, pinned_bytes) {}

  Stream stream;
  Staging staging;
};

/// A dictionary with its tables. All the arguments but the options must outlive it.
class DeviceDictionary {
 public:
  /// The calls add the number of signals that do not converge to `*failures`, on the GPU.
  DeviceDictionary(const Stream& stream, const Blas& blas, const Limits& limits,
                   ConstView dictionary, const CodingOptions& options, int* failures);

  ConstView atoms() const { return dictionary_; }

  void code(ConstView signals, Start start, View codes) const;
  /// While the GPU solves one block, the host sends the next and collects the last.
  CsrMatrix code_from_host(ConstView signals, Transfers& transfers) const;

 private:
  /// So many rows have their scratch within the limit.
  Index chunk_rows() const;
  /// Calls `meanwhile`, unless that is empty, before each time that it waits for the GPU.
  void code_chunk(ConstView signals, Start start, View codes,
                  const std::function<void()>& meanwhile) const;
  void solve_exactly(MatrixView<double> correlations, Start start, View codes,
                     const std::function<void()>& meanwhile) const;
  void solve_in_rounds(ConstView signals, Start start, View codes,
                       const std::function<void()>& meanwhile) const;
  void shrink(MatrixView<double> correlations, Start start, View codes) const;
  void find_step_size() const;

  const Stream& stream_;
  const Blas& blas_;
  const Limits& limits_;
  ConstView dictionary_;
  CodingOptions options_;
  int* failures_;
  DictionaryTables tables_;
  DeviceBuffer<double> step_;  ///< Of ISTA; empty for the exact solver.
};

}  // namespace taskdict::gpu
