#include "learn/dictionary/optimiser.hpp"

#include "learn/dictionary/unsupervised.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {

DictionaryParameter::DictionaryParameter(Backend& backend, const Matrix<float>& initial)
    : backend_(backend),
      atoms_(backend, initial),
      mean_(backend, Matrix<float>(initial.rows(), initial.cols())),
      square_(backend, Matrix<float>(initial.rows(), initial.cols())) {}

void DictionaryParameter::descend(ConstView gradient, double rate) {
  const AdamState adam{mean_.view(), square_.view(), ++adam_steps_};
  backend_.descend(gradient, static_cast<float>(rate), &adam, atoms_.view());
}

void DictionaryParameter::backtrack(ConstView gradient, double rate,
                                    const std::function<bool()>& has_loss_fallen) {
  constexpr int most_halvings = 5;
  DeviceMatrix<> previous(backend_, atoms_.rows(), atoms_.cols());
  previous.copy_from(atoms_);
  for (int halvings = 0; halvings <= most_halvings; ++halvings, rate /= 2) {
    backend_.descend(gradient, static_cast<float>(rate), nullptr, atoms_.view());
    if (has_loss_fallen()) return;
    atoms_.copy_from(previous);
  }
}

void DictionaryParameter::save(Snapshot& snapshot) const {
  snapshot.arrays["dictionary"] = atoms_.download();
  snapshot.arrays["dictionary_mean"] = mean_.download();
  snapshot.arrays["dictionary_square"] = square_.download();
  snapshot.arrays["adam_steps"] = Matrix<double>(1, 1, {static_cast<double>(adam_steps_)});
}

void DictionaryParameter::restore(const Snapshot& snapshot) {
  const Index v = atoms_.rows();
  const Index q = atoms_.cols();
  atoms_.upload(snapshot.array<float>("dictionary", v, q));
  mean_.upload(snapshot.array<float>("dictionary_mean", v, q));
  square_.upload(snapshot.array<float>("dictionary_square", v, q));
  adam_steps_ = std::llround(snapshot.array<double>("adam_steps", 1, 1)(0, 0));
}

AdamParameter::AdamParameter(Backend& backend, const Matrix<float>& initial, RateSchedule schedule,
                             Matrix<float> conditioner)
    : schedule_(schedule),
      conditioner_(std::move(conditioner)),
      value_(initial),
      mean_(initial.rows(), initial.cols()),
      square_(mean_),
      device_(backend, initial) {}

void AdamParameter::condition(Matrix<float>& rows) const {
  if (conditioner_.size() == 0) return;
  const Matrix<float> first = rows.select_rows(numbers_between(0, conditioner_.rows()));
  std::ranges::copy(product_of(conditioner_, first).values(), rows.data());
}

void AdamParameter::descend(Matrix<float> gradient, Index t) {
  if (is_empty()) return;
  condition(gradient);
  const double rate = schedule_.at(t);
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

void AdamParameter::save(const std::string& name, Snapshot& snapshot) const {
  if (is_empty()) return;
  snapshot.arrays[name] = value_;
  snapshot.arrays[name + "_mean"] = mean_;
  snapshot.arrays[name + "_square"] = square_;
  snapshot.arrays[name + "_descents"] = Matrix<double>(1, 1, {descents_});
}

void AdamParameter::restore(const std::string& name, const Snapshot& snapshot) {
  if (is_empty()) return;
  value_ = snapshot.array<float>(name, mean_.rows(), mean_.cols());
  mean_ = snapshot.array<float>(name + "_mean", value_.rows(), value_.cols());
  square_ = snapshot.array<float>(name + "_square", value_.rows(), value_.cols());
  descents_ = snapshot.array<double>(name + "_descents", 1, 1)(0, 0);
  device_.upload(value_);
}

}  // namespace taskdict
