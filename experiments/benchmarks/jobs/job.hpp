// What the timed jobs share. Each reads and writes the files that its arguments name.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "contract/backend.hpp"
#include "core/bytes.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict::benchmarks {

/// Measurements by name. Every job gives "seconds".
using Figures = std::map<std::string, double>;

class Job {
 public:
  Job(Backend& backend, std::map<std::string, std::string> arguments)
      : backend_(backend), arguments_(std::move(arguments)) {}

  Backend& backend() const { return backend_; }
  const std::string& text(const std::string& key) const;
  double number(const std::string& key) const { return std::stod(text(key)); }
  Index count(const std::string& key) const { return std::stoll(text(key)); }
  Matrix<float> matrix(const std::string& key) const;

  /// Writes NAME.npy into the folder "out".
  template <class T>
  void save(const std::string& name, const Matrix<T>& matrix) const;

  /// The seconds that `work` takes, from an idle device to an idle device.
  double time(const std::function<void()>& work) const;
  /// The median of each figure over "repeats" trials, which follow "warm_ups" that do not count.
  Figures medians(const std::function<Figures()>& trial) const;
  Figures median_time(const std::function<void()>& work) const;

 private:
  Backend& backend_;
  std::map<std::string, std::string> arguments_;
};

Figures code_signals(const Job& job);
Figures unroll_signals(const Job& job);
Figures take_steps(const Job& job);
Figures encode_collection(const Job& job);
Figures learn_atoms(const Job& job);
Figures solve_eigenproblem(const Job& job);
Figures describe_by_points(const Job& job);

Figures code_sparsely(const Job& job);
Figures learn_in_batches(const Job& job);
Figures run_both_passes(const Job& job);

Figures preprocess_features(const Job& job);
Figures encode_bits(const Job& job);
Figures search_codes(const Job& job);
Figures search_by_weights(const Job& job);

Figures multiply_matrices(const Job& job);
Figures move_bytes(const Job& job);

}  // namespace taskdict::benchmarks
