// With uₖ = +1 for a bit that is clear and −1 for one that is set, and gₖ = (c − Hz)ₖ − ½ its
// relatedness cost, flipping bit k changes all but the hinge by Hₖₖ − 2uₖgₖ, and then g by −uₖHₖ.
#include "backend/cpu/memory.hpp"
#include "backend/cpu/operations.hpp"
#include "backend/cpu/simd.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict::cpu {
namespace {

class BitFlipSolver {
 public:
  BitFlipSolver(const Assignment& problem, const std::vector<float>& bars,
                const Matrix<float>& by_class)
      : problem_(problem),
        bars_(bars),
        by_class_(by_class),
        atoms_(problem.gram.rows),
        directions_(atoms_),
        hopes_(atoms_) {}

  float assign(Index i, Word* bits) {
    float* slopes = problem_.slopes.row(i);
    for (Index k = 0; k < atoms_; ++k)
      directions_[k] = 1 - 2 * static_cast<float>(bits[k / 64] >> k % 64 & 1);
    if (const RelatednessTerm& term = problem_.relatedness; term.costs.rows > 0) {
      const int group = term.groups[i];
      for (Index k = 0; k < atoms_; ++k) {
        slopes[k] -= (term.costs(group, k) - term.own[group] * directions_[k]) / 2;
      }
    }
    if (has_hinge()) {
      scores_ = problem_.hinge.scores.row(i);
      label_ = problem_.hinge.labels[i];
      update_hinge();
    }

    double total = 0;
    bool flipped = true;
    for (int sweep = 0; flipped && sweep < Assignment::most_sweeps; ++sweep) {
      flipped = false;
      for (Index k = 0; (k = next_candidate(slopes, k)) < atoms_; ++k) {
        const float direction = directions_[k];
        const float diagonal = problem_.gram(k, k);
        const float change = diagonal - 2 * direction * slopes[k] + hinge_change(k);
        if (change >= -Assignment::least_gain * diagonal) continue;
        total += change;
        bits[k / 64] ^= Word{1} << k % 64;
        flip(k, slopes);
        flipped = true;
      }
    }
    return static_cast<float>(total);
  }

 private:
  bool has_hinge() const { return problem_.hinge.weight != 0; }

  Index next_candidate(const float* slopes, Index from) const {
    return from + simd_.first_above(directions_.data() + from, slopes + from, hopes_.data() + from,
                                    bars_.data() + from, atoms_ - from);
  }

  void flip(Index k, float* slopes) {
    const float direction = directions_[k];
    directions_[k] = -direction;
    simd_.add_floats(-direction, problem_.gram.row(k), atoms_, slopes);
    if (!has_hinge()) return;
    const ConstView classifier = problem_.hinge.classifier;
    simd_.add_floats(direction, classifier.row(k), classifier.cols, scores_);
    update_hinge();
  }

  float hinge_change(Index k) const {
    if (!has_hinge()) return 0;
    const ConstView classifier = problem_.hinge.classifier;
    const float direction = directions_[k];
    const float* weights = classifier.row(k);
    const Index after = label_ + 1;
    const float rival = std::max(
        simd_.largest_sum(scores_, direction, weights, label_),
        simd_.largest_sum(scores_ + after, direction, weights + after, classifier.cols - after));
    const float hinge = std::max(0.0F, 1 + rival - (scores_[label_] + direction * weights[label_]));
    return problem_.hinge.weight * (hinge - hinge_);
  }

  // The hinge after a flip is at least that against today's best rival. That bound, which costs
  // O(1) a bit, spares most bits the O(C) of the true change.
  void update_hinge() {
    Index rival = label_ == 0 ? 1 : 0;
    for (Index c = 0; c < by_class_.rows(); ++c) {
      if (c != label_ && scores_[c] > scores_[rival]) rival = c;
    }
    const float margin = 1 + scores_[rival] - scores_[label_];
    hinge_ = std::max(0.0F, margin);
    const float* theirs = by_class_.row(rival).data();
    const float* ours = by_class_.row(label_).data();
    const float hinge = hinge_;
    const float half_weight = problem_.hinge.weight / 2;
    for (Index k = 0; k < atoms_; ++k) {
      hopes_[k] =
          half_weight * (hinge - std::max(0.0F, margin + directions_[k] * (theirs[k] - ours[k])));
    }
  }

  const Simd& simd_ = simd();
  const Assignment& problem_;
  const std::vector<float>& bars_;  // Hₖₖ / 2
  const Matrix<float>& by_class_;   // Wᵀ
  Index atoms_;
  std::vector<float> directions_;  // u
  std::vector<float> hopes_;       // Half of the most that each flip can take off the hinge term.
  float* scores_ = nullptr;
  int label_ = 0;
  float hinge_ = 0;
};

}  // namespace

void assign_bits(const Assignment& problem, BitView bits, View changes) {
  std::vector<float> bars(problem.gram.rows);
  for (Index k = 0; k < problem.gram.rows; ++k) bars[k] = problem.gram(k, k) / 2;
  Matrix<float> by_class;
  if (problem.hinge.weight != 0) {
    const ConstView classifier = problem.hinge.classifier;
    by_class = Matrix<float>(classifier.rows, classifier.cols,
                             {classifier.data, classifier.data + classifier.size()})
                   .transposed();
  }
  const auto task = [&](BitFlipSolver& flipper, Index i) {
    changes(i, 0) = flipper.assign(i, bits.row(i));
  };
  for_each_row<BitFlipSolver>(bits.rows, task, problem, bars, by_class);
}

}  // namespace taskdict::cpu
