// ‖x − y‖² = ‖x‖² + ‖y‖² − 2x·y, from float32 products, rules out nearly all pairs. It only ever
// rules out: the few that are left are measured directly, so rounding decides nothing.
#include "relatedness/neighbours.hpp"

#include <limits>

#include "core/algebra.hpp"
#include "core/parallel.hpp"
#include "core/vectors.hpp"

namespace taskdict {
namespace {

/// The nearest samples so far, in a heap with the farthest on top.
class Shortlist {
 public:
  explicit Shortlist(Index count) : heap_(count, {HUGE_VAL, 0}) {}

  double reach() const { return heap_[0].first; }

  /// Samples must come in ascending order, for the earlier to win a tie.
  void offer(Index sample, double distance) {
    if (distance >= reach()) return;
    std::ranges::pop_heap(heap_);
    heap_.back() = {distance, sample};
    std::ranges::push_heap(heap_);
  }

  void finish(std::span<Index> nearest) {
    std::ranges::sort_heap(heap_);
    std::ranges::transform(heap_, nearest.begin(), &Entry::second);
  }

 private:
  using Entry = std::pair<double, Index>;
  std::vector<Entry> heap_;
};

/// The products' rounding grows with the norms, which centring keeps small.
Matrix<float> centred_copy(const Matrix<float>& features) {
  const std::vector<double> means = column_means(features);
  Matrix<float> centred(features.rows(), features.cols());
  for (Index i = 0; i < features.rows(); ++i) {
    for (Index j = 0; j < features.cols(); ++j) {
      centred(i, j) = static_cast<float>(features(i, j) - means[j]);
    }
  }
  return centred;
}

/// The squared norms, less the most that rounding can add to a distance in D dimensions.
std::vector<double> lowered_norms(const Matrix<float>& centred) {
  const double slack =
      static_cast<double>(centred.cols() + 8) * std::numeric_limits<float>::epsilon();
  std::vector<double> norms(centred.rows());
  for (Index i = 0; i < centred.rows(); ++i) norms[i] = (1 - slack) * squared_norm(centred.row(i));
  return norms;
}

}  // namespace

Matrix<Index> nearest_neighbours(const Matrix<float>& features, Index count) {
  constexpr Index query_block = 256;
  constexpr Index other_block = 1024;
  const Index samples = features.rows();
  Matrix<Index> nearest(samples, std::max<Index>(0, std::min(count, samples - 1)));
  if (nearest.size() == 0) return nearest;
  const Matrix<float> centred = centred_copy(features);
  const std::vector<double> norms = lowered_norms(centred);

  parallel_blocks(samples, query_block, [&](Index first, Index queries) {
    std::vector<Shortlist> shortlists(queries, Shortlist(nearest.cols()));
    std::vector<float> buffer(queries * other_block);
    for (Index start = 0; start < samples; start += other_block) {
      const View products{buffer.data(), queries, std::min(other_block, samples - start)};
      multiply_into(centred.view().slice(first, queries),
                    centred.view().slice(start, products.cols), {.b = Transpose::yes}, products);
      for (Index i = first; i < first + queries; ++i) {
        Shortlist& shortlist = shortlists[i - first];
        for (Index j = start; j < start + products.cols; ++j) {
          const double least = norms[i] + norms[j] - 2.0 * products(i - first, j - start);
          if (least >= shortlist.reach() || j == i) continue;
          shortlist.offer(j, squared_distance(features.row(i), features.row(j)));
        }
      }
    }
    for (Index q = 0; q < queries; ++q) shortlists[q].finish(nearest.row(first + q));
  });
  return nearest;
}

}  // namespace taskdict
