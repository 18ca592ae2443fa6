#include "learn/shapes/parameter.hpp"

#include "learn/dictionary/unsupervised.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {

Parameter::Parameter(Backend& backend, const Matrix<float>& initial, Schedule schedule,
                     Matrix<float> conditioner)
    : schedule_(schedule),
      conditioner_(std::move(conditioner)),
      value_(initial),
      mean_(initial.rows(), initial.cols()),
      square_(mean_),
      device_(backend, initial) {}

void Parameter::condition(Matrix<float>& rows) const {
  if (conditioner_.size() == 0) return;
  const Matrix<float> first = rows.select_rows(numbers_between(0, conditioner_.rows()));
  std::ranges::copy(product_of(conditioner_, first).values(), rows.data());
}

void Parameter::descend(Matrix<float> gradient, Index t) {
  if (is_empty()) return;
  condition(gradient);
  const double left = static_cast<double>(schedule_.steps + 1 - t) / schedule_.steps;
  const double rate = schedule_.rate * std::min(1.0, 2 * left);
  ++descents_;
  const double mean_share = 1 - std::pow(AdamState::beta1, descents_);
  const double square_share = 1 - std::pow(AdamState::beta2, descents_);

  Matrix<float> step(value_.rows(), value_.cols());
  for (Index i = 0; i < step.size(); ++i) {
    const float slope = gradient.data()[i];
    float& mean = mean_.data()[i];
    float& square = square_.data()[i];
    mean = AdamState::beta1 * mean + (1 - AdamState::beta1) * slope;
    square = AdamState::beta2 * square + (1 - AdamState::beta2) * slope * slope;
    step.data()[i] = static_cast<float>(rate * mean / mean_share /
                                        (std::sqrt(square / square_share) + AdamState::epsilon));
  }
  condition(step);
  for (Index i = 0; i < step.size(); ++i) value_.data()[i] -= step.data()[i];
  stop_if_diverged(value_);
  device_.upload(value_);
}

void Parameter::save(const std::string& name, Snapshot& snapshot) const {
  if (is_empty()) return;
  snapshot.arrays[name] = value_;
  snapshot.arrays[name + "_mean"] = mean_;
  snapshot.arrays[name + "_square"] = square_;
  snapshot.arrays[name + "_descents"] = Matrix<double>(1, 1, {descents_});
}

void Parameter::restore(const std::string& name, const Snapshot& snapshot) {
  if (is_empty()) return;
  value_ = snapshot.array<float>(name, mean_.rows(), mean_.cols());
  mean_ = snapshot.array<float>(name + "_mean", value_.rows(), value_.cols());
  square_ = snapshot.array<float>(name + "_square", value_.rows(), value_.cols());
  descents_ = snapshot.array<double>(name + "_descents", 1, 1)(0, 0);
  device_.upload(value_);
}

}  // namespace taskdict
