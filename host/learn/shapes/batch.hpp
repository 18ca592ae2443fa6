// From descriptors through codes to bags of features, and the gradient back.
#pragma once

#include <optional>

#include "backend/device_matrix.hpp"
#include "core/communicator.hpp"
#include "learn/shapes/options.hpp"
#include "learn/shapes/shape.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// Shapes on a device, and the path from a dictionary D through their codes Z to their bags h,
/// forwards and backwards. Only the bags and their slopes travel between the host and the device.
///
/// Bags and gradients are sums over vertices, so several ranks each code the shapes that they hold,
/// and add up those two.
class ShapeBatch {
 public:
  ShapeBatch(Backend& backend, DescriptorSets shapes, Index atoms, const CodingOptions& coding,
             Pooling pooling, Communicator& ranks = alone());

  /// Makes the signals X = YF, with rows of unit norm. Without filters they are the descriptors Y.
  void filter(ConstView filters);

  /// Sets Z to the elastic-net codes, starting from those of the previous call.
  void code(ConstView dictionary);
  /// Sets Z by the fast encoder.
  void unroll(const Network& network);
  /// Makes the next `code` start cold.
  void forget_codes() { start_ = Start::cold; }
  ConstView descriptors() const { return descriptors_.view(); }
  DeviceMatrix<>& codes() { return codes_; }

  /// h, one shape a row.
  Matrix<double> pool();

  /// Turns ∂ℓ/∂h into ∂ℓ/∂D, after `code` with this dictionary and `pool`; and into
  /// ∂ℓ/∂F, after `filter`, unless `filter_gradient` is empty.
  void back_propagate(const Matrix<double>& bag_slopes, ConstView dictionary, View gradient,
                      View filter_gradient = {});
  /// Turns ∂ℓ/∂h into the gradient in the network's weights, after `unroll` and `pool`.
  void back_propagate(const Matrix<double>& bag_slopes, const Network& network, View gradient);

 private:
  struct Filtered {
    DeviceMatrix<> signals;
    DeviceMatrix<> norms;
  };

  ConstView signals() const { return filtered_ ? filtered_->signals.view() : descriptors_.view(); }
  ConstView sum_slopes(const Matrix<double>& bag_slopes);
  void add_over_ranks(View gradient);
  Segments segments() const { return {offsets_.data(), weights_.data(), sums_.rows()}; }
  Activation activation() const {
    return pooling_ == Pooling::atan ? Activation::atan : Activation::identity;
  }

  Backend& backend_;
  Communicator& ranks_;
  CodingOptions coding_;
  Pooling pooling_;
  Start start_ = Start::cold;
  DeviceMatrix<> descriptors_;
  std::optional<Filtered> filtered_;
  std::optional<DeviceMatrix<>> signal_slopes_;
  DeviceMatrix<> weights_;
  DeviceMatrix<Index> offsets_;
  DeviceMatrix<> codes_;
  DeviceMatrix<> sums_;
  Matrix<double> host_sums_;
};

// The rest of pooling, on the host. A row is one shape, and a column one atom.

/// h = u / ‖u‖₁, or 0 where u is.
Matrix<double> normalised(Matrix<double> sums);
/// Turns ∂ℓ/∂h into ∂ℓ/∂u.
Matrix<double> normalised_adjoint(const Matrix<double>& sums, Matrix<double> slopes);

/// normalised(h ⊙ exp θ), for a row θ of log-weights. Without one, h itself.
Matrix<double> weighted(Matrix<double> bags, const Matrix<float>& log_weights);

struct WeightedSlopes {
  Matrix<double> bags;
  Matrix<float> log_weights;
};
WeightedSlopes weighted_adjoint(const Matrix<double>& bags, const Matrix<float>& log_weights,
                                Matrix<double> slopes);

/// Inverse document frequency: an atom has the weight log(1 + 1/f). Nearly every shape uses nearly
/// every atom somewhere, so f is its mean share of a bag, and not the share of bags that hold it.
Matrix<float> idf_log_weights(const Matrix<double>& bags);

}  // namespace taskdict
