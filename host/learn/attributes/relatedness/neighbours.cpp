// ‖x − y‖² = ‖x‖² + ‖y‖² − 2x·y, from float32 products, rules out nearly all pairs. It only ever
// rules out: the few that are left are measured directly, so rounding decides nothing.
#include "learn/attributes/relatedness/neighbours.hpp"

#include <limits>

#include "core/parallel.hpp"
#include "core/row_partition.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

/// The nearest samples so far, in a heap with the farthest on top.
class NearestRows {
 public:
  explicit NearestRows(Index count) : heap_(count, {HUGE_VAL, 0}) {}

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

/// Consecutive samples, ready to be compared.
struct ComparedRows {
  ComparedRows(const Matrix<float>& samples, Index first_row, const std::vector<double>& means)
      : rows(samples), first(first_row), centred(samples), norms(samples.rows()) {
    subtract_from_rows(centred, means);
    const double slack =
        static_cast<double>(centred.cols() + 8) * std::numeric_limits<float>::epsilon();
    for (Index i = 0; i < centred.rows(); ++i)
      norms[i] = (1 - slack) * squared_norm(centred.row(i));
  }

  const Matrix<float>& rows;
  Index first;
  /// The products' rounding grows with the norms, which centring keeps small.
  Matrix<float> centred;
  /// The squared norms, less the most that rounding can add to a distance in D dimensions.
  std::vector<double> norms;
};

void offer_block(const ComparedRows& others, const ComparedRows& queries,
                 std::span<NearestRows> shortlists) {
  constexpr Index query_block = 256;
  parallel_blocks(queries.rows.rows(), query_block, [&](Index first, Index count) {
    Matrix<float> products(count, others.rows.rows());
    multiply_into(queries.centred.view().slice(first, count), others.centred.view(),
                  {.b = Transpose::yes}, products.view());
    for (Index i = first; i < first + count; ++i) {
      NearestRows& shortlist = shortlists[i];
      for (Index j = 0; j < products.cols(); ++j) {
        const double least = queries.norms[i] + others.norms[j] - 2.0 * products(i - first, j);
        if (least >= shortlist.reach() || others.first + j == queries.first + i) continue;
        shortlist.offer(others.first + j,
                        squared_distance(queries.rows.row(i), others.rows.row(j)));
      }
    }
  });
}

}  // namespace

Matrix<Index> nearest_neighbours(const Matrix<float>& features, Index count, Communicator& ranks) {
  constexpr Index other_block = 1024;
  const RowPartition share(features.rows(), ranks);
  count = std::min(count, share.total() - 1);
  if (count <= 0) return {share.total(), 0};
  const std::vector<double> means = share.pooled(column_means(features));
  const ComparedRows own(features, share.first(), means);

  std::vector<NearestRows> shortlists(share.count(), NearestRows(count));
  for (Index start = 0; start < share.total(); start += other_block) {
    const Matrix<float> others = share.select_rows(
        features, numbers_between(start, std::min(start + other_block, share.total())));
    offer_block({others, start, means}, own, shortlists);
  }
  Matrix<Index> nearest(share.count(), count);
  for (Index i = 0; i < nearest.rows(); ++i) shortlists[i].finish(nearest.row(i));
  return share.gather(std::move(nearest));
}

}  // namespace taskdict
