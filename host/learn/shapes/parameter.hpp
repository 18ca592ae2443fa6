#pragma once

#include "backend/device_matrix.hpp"
#include "core/checkpoint.hpp"

namespace taskdict {

/// The step size is `rate` for the first half of the steps, and then falls evenly to 0.
struct Schedule {
  double rate = 0;
  Index steps = 0;
};

/// A small matrix without constraints, which the host moves by Adam and a device reads. An empty
/// one does nothing.
class Parameter {
 public:
  /// With a symmetric `conditioner` P, the first rows are those of `initial` + PA, and Adam moves
  /// A.
  Parameter(Backend& backend, const Matrix<float>& initial, Schedule schedule,
            Matrix<float> conditioner = {});

  bool is_empty() const { return value_.size() == 0; }
  const Matrix<float>& value() const { return value_; }
  ConstView view() const { return device_.view(); }

  /// At step t = 1, 2 … of the schedule.
  void descend(Matrix<float> gradient, Index t);

  void save(const std::string& name, Snapshot& snapshot) const;
  void restore(const std::string& name, const Snapshot& snapshot);

 private:
  void condition(Matrix<float>& rows) const;

  Schedule schedule_;
  Matrix<float> conditioner_;
  Matrix<float> value_;
  Matrix<float> mean_;
  Matrix<float> square_;
  double descents_ = 0;
  DeviceMatrix<> device_;
};

}  // namespace taskdict
