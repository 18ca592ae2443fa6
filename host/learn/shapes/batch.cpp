#include "learn/shapes/batch.hpp"

#include "contract/checks.hpp"
#include "learn/shapes/bags.hpp"

namespace taskdict {
namespace {

Index count_vertices(DescriptorSets shapes) {
  Index count = 0;
  for (const DescriptorSet* shape : shapes) count += shape->descriptors.rows();
  return count;
}

}  // namespace

Batch::Batch(Backend& backend, DescriptorSets shapes, Index atoms, const CodingOptions& coding,
             Pooling pooling, Communicator& ranks)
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

void Batch::filter(ConstView filters) {
  const Index rows = descriptors_.rows();
  if (!filtered_) filtered_ = {{backend_, rows, filters.cols}, {backend_, rows, 1}};
  backend_.multiply(descriptors_.view(), filters, {}, filtered_->signals.view());
  backend_.normalise(filtered_->signals.view(), filtered_->norms.view());
}

void Batch::code(ConstView dictionary) {
  backend_.code(signals(), dictionary, coding_, start_, codes_.view());
  start_ = Start::warm;
}

void Batch::quantise(ConstView centres, float sigma) {
  backend_.quantise(signals(), centres, sigma, codes_.view());
}

void Batch::unroll(const Network& network) {
  backend_.unroll(signals(), network, codes_.view());
}

Matrix<double> Batch::pool() {
  backend_.pool(codes_.view(), segments(), activation(), sums_.view());
  Matrix<float> sums = sums_.download();
  ranks_.sum(sums.values());
  host_sums_ = sums.cast<double>();
  return pooling_ == Pooling::atan ? normalised(host_sums_) : host_sums_;
}

ConstView Batch::sum_slopes(const Matrix<double>& bag_slopes) {
  const bool is_normalised = pooling_ == Pooling::atan;
  sums_.upload(
      (is_normalised ? normalised_adjoint(host_sums_, bag_slopes) : bag_slopes).cast<float>());
  return sums_.view();
}

void Batch::add_over_ranks(View gradient) {
  if (ranks_.count() == 1) return;
  std::vector<float> sum(gradient.size());
  backend_.download(gradient.data, sum.data(), sum.size() * sizeof(float));
  ranks_.sum(sum);
  backend_.upload(sum.data(), gradient.data, sum.size() * sizeof(float));
}

void Batch::back_propagate(const Matrix<double>& bag_slopes, ConstView dictionary, View gradient,
                           View filter_gradient) {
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

void Batch::back_propagate(const Matrix<double>& bag_slopes, const Network& network,
                           View gradient) {
  backend_.unroll_adjoint({signals(), network, segments(), activation()}, sum_slopes(bag_slopes),
                          gradient);
  add_over_ranks(gradient);
}

}  // namespace taskdict
