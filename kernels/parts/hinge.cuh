#pragma once

#include "contract/assignment.hpp"
#include "parts/warp.cuh"

namespace taskdict::kernels {

/// One sample's γ · max(0, 1 + max_{c ≠ y} s_c − s_y), kept by one warp while bits flip. A flip of
/// bit k in the direction u = ±1 adds uWₖ to the scores s. Lane l alone touches the scores l,
/// l + 32 … With γ = 0, every change is 0 and nothing is read.
class Hinge {
 public:
  /// `by_class` is Wᵀ.
  __device__ Hinge(const HingeTerm& term, ConstView by_class) : term_(term), by_class_(by_class) {}

  /// `scores` is where to keep them, and may be the sample's row of the term's own.
  __device__ void start(Index sample, float* scores) {
    if (is_absent()) return;
    scores_ = scores;
    label_ = term_.labels[sample];
    float own = 0;
    set_scores(term_.scores.row(sample), [&](int c, float score) {
      if (c == label_) own = score;
      return score;
    });
    own_score_ = __shfl_sync(all_lanes, own, label_ % warp_size);
  }

  /// A lower bound on `change`, from today's best rival alone. Each lane asks for a bit of its own.
  __device__ float least_change(int k, float direction) const {
    const float rival = is_absent() ? 0 : by_class_(rival_, k);
    const float own = is_absent() ? 0 : by_class_(label_, k);
    return change_to(rival_score_ + direction * rival, own_score_ + direction * own);
  }

  __device__ float change(int k, float direction) const {
    if (is_absent()) return 0;
    const float* weights = term_.classifier.row(k);
    float best = -HUGE_VALF;
    for_own_entries(weights, classes(), [&](int c, float weight) {
      if (c != label_) best = fmaxf(best, scores_[c] + direction * weight);
    });
    return change_to(-warp_min(-best), own_score_ + direction * weights[label_]);
  }

  __device__ void flip(int k, float direction) {
    if (is_absent()) return;
    const float* weights = term_.classifier.row(k);
    own_score_ += direction * weights[label_];
    set_scores(weights, [&](int c, float weight) { return scores_[c] + direction * weight; });
  }

 private:
  __device__ bool is_absent() const { return term_.weight == 0; }
  __device__ int classes() const { return static_cast<int>(term_.classifier.cols); }

  __device__ float change_to(float rival, float own) const {
    return term_.weight * (fmaxf(0, 1 + rival - own) - fmaxf(0, 1 + rival_score_ - own_score_));
  }

  /// Sets each score to `rule(c, row[c])`, and finds the best rival in the same pass.
  template <class Rule>
  __device__ void set_scores(const float* row, const Rule& rule) {
    float best = -HUGE_VALF;
    int holder = 0;
    for_own_entries(row, classes(), [&](int c, float entry) {
      const float score = scores_[c] = rule(c, entry);
      if (c != label_ && score > best) {
        best = score;
        holder = c;
      }
    });
    rival_score_ = -warp_min(-best);
    rival_ = warp_min(best == rival_score_ ? holder : INT_MAX);
  }

  HingeTerm term_;
  ConstView by_class_;
  float* scores_ = nullptr;
  int label_ = 0;
  int rival_ = 0;
  float own_score_ = 0;
  float rival_score_ = 0;
};

}  // namespace taskdict::kernels
