#include "shapes/batch.hpp"

#include <cmath>

#include "contract/checks.hpp"
#include "core/vectors.hpp"

namespace taskdict {
namespace {

Index count_vertices(Shapes shapes) {
  Index count = 0;
  for (const Shape* shape : shapes) count += shape->descriptors.rows();
  return count;
}

// 1 for a shape whose codes are all zero, so that its bag is zero too.
double l1_norm_or_one(std::span<const double> sum) {
  double norm = 0;
  for (const double entry : sum) norm += std::abs(entry);
  return norm > 0 ? norm : 1;
}

// h = u / ‖u‖₁
Matrix<double> normalise(Matrix<double> sums) {
  for (Index s = 0; s < sums.rows(); ++s) {
    const double norm = l1_norm_or_one(sums.row(s));
    for (double& entry : sums.row(s)) entry /= norm;
  }
  return sums;
}

// ∂ℓ/∂u = (∂ℓ/∂h − (∂ℓ/∂h · h) sign(u)) / ‖u‖₁
Matrix<double> normalise_adjoint(const Matrix<double>& sums, Matrix<double> slopes) {
  for (Index s = 0; s < sums.rows(); ++s) {
    const double norm = l1_norm_or_one(sums.row(s));
    double along = 0;
    for (Index j = 0; j < sums.cols(); ++j) along += slopes(s, j) * sums(s, j) / norm;
    for (Index j = 0; j < sums.cols(); ++j) {
      slopes(s, j) = (slopes(s, j) - along * sign(sums(s, j))) / norm;
    }
  }
  return slopes;
}

}  // namespace

Batch::Batch(Backend& backend, Shapes shapes, Index atoms, const CodingOptions& coding,
             Pooling pooling)
    : backend_(backend),
      coding_(coding),
      pooling_(pooling),
      signals_(backend, count_vertices(shapes), shapes.front()->descriptors.cols()),
      weights_(backend, signals_.rows(), 1),
      offsets_(backend, std::ssize(shapes) + 1, 1),
      codes_(backend, signals_.rows(), atoms),
      sums_(backend, std::ssize(shapes), atoms) {
  Matrix<Index> offsets(offsets_.rows(), 1);
  for (Index s = 0; s < std::ssize(shapes); ++s) {
    const ConstView descriptors = shapes[s]->descriptors.view();
    const std::vector<float>& weights = shapes[s]->weights;
    check_shape("batch", "descriptors", descriptors, std::ssize(weights), signals_.cols());
    const Index first = offsets(s, 0);
    backend.upload(descriptors.data, signals_.view().row(first),
                   descriptors.size() * sizeof(float));
    backend.upload(weights.data(), weights_.view().row(first), weights.size() * sizeof(float));
    offsets(s + 1, 0) = first + descriptors.rows;
  }
  offsets_.upload(offsets);
}

void Batch::code(ConstView dictionary) {
  backend_.code(signals_.view(), dictionary, coding_, start_, codes_.view());
  start_ = Start::warm;
}

void Batch::quantise(ConstView centres, float sigma) {
  backend_.quantise(signals_.view(), centres, sigma, codes_.view());
}

Matrix<double> Batch::pool() {
  backend_.pool(codes_.view(), segments(), activation(), sums_.view());
  host_sums_ = sums_.download().cast<double>();
  return pooling_ == Pooling::atan ? normalise(host_sums_) : host_sums_;
}

void Batch::back_propagate(const Matrix<double>& bag_slopes, ConstView dictionary, View gradient) {
  const bool normalised = pooling_ == Pooling::atan;
  sums_.upload((normalised ? normalise_adjoint(host_sums_, bag_slopes) : bag_slopes).cast<float>());
  backend_.back_propagate(
      {signals_.view(), dictionary, coding_.lambda2, codes_.view(), segments(), activation()},
      sums_.view(), gradient, {});
}

}  // namespace taskdict
