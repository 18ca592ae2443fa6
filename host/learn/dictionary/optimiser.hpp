// The matrices that supervised training moves, each with the state of its optimiser.
#pragma once

#include "backend/device_matrix.hpp"
#include "core/checkpoint.hpp"

namespace taskdict {

/// The dictionary D on a device. Each step ends with atoms of unit norm.
class DictionaryParameter {
 public:
  DictionaryParameter(Backend& backend, const Matrix<float>& initial);

  Matrix<float> value() const { return atoms_.download(); }
  ConstView view() const { return atoms_.view(); }

  /// A step of Adam.
  void descend(ConstView gradient, double rate);
  /// A plain step, which is halved until the loss has fallen, and undone if it never does.
  void backtrack(ConstView gradient, double rate, const std::function<bool()>& has_loss_fallen);

  void save(Snapshot& snapshot) const;
  void restore(const Snapshot& snapshot);

 private:
  Backend& backend_;
  DeviceMatrix<> atoms_;
  DeviceMatrix<> mean_;
  DeviceMatrix<> square_;
  Index adam_steps_ = 0;
};

/// The step size is `rate` for the first half of the steps, and then falls evenly to 0.
struct RateSchedule {
  double rate = 0;
  Index steps = 0;

  /// At step t = 1, 2 …
  double at(Index t) const {
    return rate * std::min(1.0, 2 * (static_cast<double>(steps + 1 - t) / steps));
  }
};

/// A small matrix without constraints, which the host moves by Adam and a device reads. An empty
/// one does nothing.
class AdamParameter {
 public:
  /// With a symmetric `conditioner` P, the first rows are those of `initial` + PA, and Adam moves
  /// A.
  AdamParameter(Backend& backend, const Matrix<float>& initial, RateSchedule schedule,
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

  RateSchedule schedule_;
  Matrix<float> conditioner_;
  Matrix<float> value_;
  Matrix<float> mean_;
  Matrix<float> square_;
  double descents_ = 0;
  DeviceMatrix<> device_;
};

}  // namespace taskdict
