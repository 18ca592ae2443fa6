#include "learn/shapes/batch.hpp"

#include "contract/checks.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

Index count_vertices(DescriptorSets shapes) {
  Index count = 0;
  for (const DescriptorSet* shape : shapes) count += shape->descriptors.rows();
  return count;
}

// 1 for a shape whose codes are all zero, so that its bag is zero too.
double l1_norm_or_one(std::span<const double> sum) {
  double norm = 0;
  for (const double entry : sum) norm += std::abs(entry);
  return norm > 0 ? norm : 1;
}

Matrix<double> times_weights(Matrix<double> rows, const Matrix<float>& log_weights) {
  for (Index j = 0; j < rows.cols(); ++j) {
    const double weight = std::exp(double{log_weights(0, j)});
    for (Index s = 0; s < rows.rows(); ++s) rows(s, j) *= weight;
  }
  return rows;
}

}  // namespace

ShapeBatch::ShapeBatch(Backend& backend, DescriptorSets shapes, Index atoms,
                       const CodingOptions& coding, Pooling pooling, Communicator& ranks)
    : backend_(backend),
      ranks_(ranks),
      coding_(coding),
      pooling_(pooling),
      descriptors_(backend, count_vertices(shapes), shapes.front()->descriptors.cols()),
      weights_(backend, descriptors_.rows(), 1),
      offsets_(backend, std::ssize(shapes) + 1, 1),
      codes_(backend, descriptors_.rows(), atoms),
      sums_(backend, std::ssize(shapes), atoms) {
  Matrix<Index> offsets(offsets_.rows(), 1);
  for (Index s = 0; s < std::ssize(shapes); ++s) {
    const ConstView descriptors = shapes[s]->descriptors.view();
    const std::vector<float>& weights = shapes[s]->weights;
    check_shape("batch", "descriptors", descriptors, std::ssize(weights), descriptors_.cols());
    const Index first = offsets(s, 0);
    offsets(s + 1, 0) = first + descriptors.rows;
    if (descriptors.rows == 0) continue;
    backend.upload(descriptors.data, descriptors_.view().row(first),
                   descriptors.size() * sizeof(float));
    backend.upload(weights.data(), weights_.view().row(first), weights.size() * sizeof(float));
  }
  offsets_.upload(offsets);
}

void ShapeBatch::filter(ConstView filters) {
  if (filters.size() == 0) return;
  const Index rows = descriptors_.rows();
  if (!filtered_) filtered_ = {{backend_, rows, filters.cols}, {backend_, rows, 1}};
  backend_.multiply(descriptors_.view(), filters, {}, filtered_->signals.view());
  backend_.normalise(filtered_->signals.view(), filtered_->norms.view());
}

void ShapeBatch::code(ConstView dictionary) {
  backend_.code(signals(), dictionary, coding_, start_, codes_.view());
  start_ = Start::warm;
}

void ShapeBatch::unroll(const Network& network) {
  backend_.unroll(signals(), network, codes_.view());
}

Matrix<double> ShapeBatch::pool() {
  backend_.pool(codes_.view(), segments(), activation(), sums_.view());
  Matrix<float> sums = sums_.download();
  ranks_.sum(sums.values());
  host_sums_ = sums.cast<double>();
  return pooling_ == Pooling::atan ? normalised(host_sums_) : host_sums_;
}

ConstView ShapeBatch::sum_slopes(const Matrix<double>& bag_slopes) {
  const bool is_normalised = pooling_ == Pooling::atan;
  sums_.upload(
      (is_normalised ? normalised_adjoint(host_sums_, bag_slopes) : bag_slopes).cast<float>());
  return sums_.view();
}

void ShapeBatch::add_over_ranks(View gradient) {
  if (ranks_.count() == 1) return;
  std::vector<float> sum(gradient.size());
  backend_.download(gradient.data, sum.data(), sum.size() * sizeof(float));
  ranks_.sum(sum);
  backend_.upload(sum.data(), gradient.data, sum.size() * sizeof(float));
}

void ShapeBatch::back_propagate(const Matrix<double>& bag_slopes, ConstView dictionary,
                                View gradient, View filter_gradient) {
  const Forward forward{signals(),     dictionary, coding_.lambda2,
                        codes_.view(), segments(), activation()};
  if (filter_gradient.size() == 0) {
    backend_.back_propagate(forward, sum_slopes(bag_slopes), gradient, {});
    add_over_ranks(gradient);
    return;
  }
  if (!signal_slopes_) signal_slopes_.emplace(backend_, signals().rows, signals().cols);
  const View slopes = signal_slopes_->view();
  backend_.back_propagate(forward, sum_slopes(bag_slopes), gradient, slopes);
  backend_.normalise_adjoint(signals(), filtered_->norms.view(), slopes);
  backend_.multiply(descriptors_.view(), slopes, {.a = Transpose::yes}, filter_gradient);
  add_over_ranks(gradient);
  add_over_ranks(filter_gradient);
}

void ShapeBatch::back_propagate(const Matrix<double>& bag_slopes, const Network& network,
                                View gradient) {
  backend_.unroll_adjoint({signals(), network, segments(), activation()}, sum_slopes(bag_slopes),
                          gradient);
  add_over_ranks(gradient);
}

Matrix<double> normalised(Matrix<double> sums) {
  for (Index s = 0; s < sums.rows(); ++s) {
    const double norm = l1_norm_or_one(sums.row(s));
    for (double& entry : sums.row(s)) entry /= norm;
  }
  return sums;
}

// ∂ℓ/∂u = (∂ℓ/∂h − (∂ℓ/∂h · h) sign(u)) / ‖u‖₁
Matrix<double> normalised_adjoint(const Matrix<double>& sums, Matrix<double> slopes) {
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

Matrix<double> weighted(Matrix<double> bags, const Matrix<float>& log_weights) {
  if (log_weights.size() == 0) return bags;
  return normalised(times_weights(std::move(bags), log_weights));
}

WeightedSlopes weighted_adjoint(const Matrix<double>& bags, const Matrix<float>& log_weights,
                                Matrix<double> slopes) {
  if (log_weights.size() == 0) return {std::move(slopes), {}};
  slopes = times_weights(normalised_adjoint(times_weights(bags, log_weights), std::move(slopes)),
                         log_weights);
  Matrix<double> total(1, bags.cols());
  for (Index s = 0; s < bags.rows(); ++s) {
    for (Index j = 0; j < bags.cols(); ++j) total(0, j) += slopes(s, j) * bags(s, j);
  }
  return {std::move(slopes), total.cast<float>()};
}

Matrix<float> idf_log_weights(const Matrix<double>& bags) {
  constexpr double least_share = 1e-6;
  const std::vector<double> shares =
      column_means(normalised(bags), [](double entry, Index) { return std::abs(entry); });
  Matrix<float> log_weights(1, bags.cols());
  for (Index j = 0; j < bags.cols(); ++j) {
    log_weights(0, j) =
        static_cast<float>(std::log(std::log1p(1 / std::max(shares[j], least_share))));
  }
  return log_weights;
}

}  // namespace taskdict
