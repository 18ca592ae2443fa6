#include "prediction/sparse_row.hpp"

#include "core/vectors.hpp"

// Without fused multiply-adds, so that both versions give the same bits.
#if defined(__x86_64__)
#define TASKDICT_WIDE __attribute__((target_clones("avx2", "default")))
#else
#define TASKDICT_WIDE
#endif

namespace taskdict {
namespace {

// Four rows at a time, which spares three of four loads and stores of the sums.
TASKDICT_WIDE void sum_rows(ConstView weights, std::span<const int> rows, const float* factors,
                            float* __restrict sums) {
  Index j = 0;
  for (; j + 4 <= std::ssize(rows); j += 4) {
    const auto term = [&](Index ahead, Index c) {
      return factors[j + ahead] * weights(rows[j + ahead], c);
    };
    for (Index c = 0; c < weights.cols; ++c) {
      sums[c] += (term(0, c) + term(1, c)) + (term(2, c) + term(3, c));
    }
  }
  for (; j < std::ssize(rows); ++j) {
    for (Index c = 0; c < weights.cols; ++c) sums[c] += factors[j] * weights(rows[j], c);
  }
}

TASKDICT_WIDE void add_to_rows(View weights, std::span<const int> rows, const float* factors,
                               const float* __restrict addend) {
  for (Index j = 0; j < std::ssize(rows); ++j) {
    const float factor = factors[j];
    for (Index c = 0; c < weights.cols; ++c) weights(rows[j], c) += factor * addend[c];
  }
}

}  // namespace

void SparseRow::load(const Bits& codes, Index i) {
  features_.clear();
  codes.for_each_one(i, [&](Index k) { features_.push_back(static_cast<int>(k)); });
  values_.assign(features_.size(), 1);
  squared_norm_ = static_cast<double>(features_.size());
}

void SparseRow::load(const Matrix<float>& features, Index i) {
  features_.clear();
  values_.clear();
  for (int k = 0; k < features.cols(); ++k) {
    if (features(i, k) == 0) continue;
    features_.push_back(k);
    values_.push_back(features(i, k));
  }
  squared_norm_ = taskdict::squared_norm(values_);
}

std::span<float> SparseRow::scores(const Matrix<float>& weights) {
  by_class_.assign(weights.cols(), 0);
  sum_rows(weights.view(), features_, values_.data(), by_class_.data());
  return by_class_;
}

void SparseRow::add_to(Matrix<float>& weights, std::span<const ClassAmount> changes) {
  if (changes.empty()) return;
  if (std::ssize(changes) * class_lanes < weights.cols()) {
    for (Index j = 0; j < std::ssize(features_); ++j) {
      for (const auto [label, amount] : changes)
        weights(features_[j], label) += values_[j] * amount;
    }
    return;
  }
  by_class_.assign(weights.cols(), 0);
  for (const auto [label, amount] : changes) by_class_[label] = amount;
  add_to_rows(weights.view(), features_, values_.data(), by_class_.data());
}

}  // namespace taskdict
