// Rows that are spread over ranks. Each rank holds consecutive ones, in the order of the ranks, and
// may hold none. For one rank alone, nothing here changes a bit.
#pragma once

#include "core/bits.hpp"
#include "core/communicator.hpp"

namespace taskdict {

/// Row numbers count over all ranks, unless they are called places: those count from `first()`.
class RowPartition {
 public:
  /// This rank holds `count` rows. All ranks make this call.
  explicit RowPartition(Index count, Communicator& ranks = alone()) : ranks_(&ranks), starts_(1) {
    std::vector<double> counts(ranks.count());
    counts[ranks.own()] = static_cast<double>(count);
    ranks.sum(counts);
    for (const double each : counts) starts_.push_back(starts_.back() + static_cast<Index>(each));
  }

  Communicator& ranks() const { return *ranks_; }
  Index total() const { return starts_.back(); }
  Index first() const { return starts_[ranks_->own()]; }
  Index end() const { return starts_[ranks_->own() + 1]; }
  Index count() const { return end() - first(); }
  std::vector<Index> rows() const { return numbers_between(first(), end()); }

  /// Whether one rank holds both rows.
  bool are_together(Index row, Index other) const {
    return std::ranges::upper_bound(starts_, row) == std::ranges::upper_bound(starts_, other);
  }

  /// The places of those of `rows` that this rank holds.
  std::vector<Index> places_of(std::span<const Index> rows) const {
    std::vector<Index> places;
    for (const Index row : rows) {
      if (holds(row)) places.push_back(row - first());
    }
    return places;
  }

  // All ranks make the calls below.

  double sum(double own) const {
    ranks_->sum(std::span(&own, 1));
    return own;
  }

  /// From each rank's means over its own rows, those over all.
  std::vector<double> pooled(std::vector<double> means) const {
    if (ranks_->count() == 1) return means;
    for (double& mean : means) mean = count() == 0 ? 0 : mean * static_cast<double>(count());
    ranks_->sum(means);
    for (double& mean : means) mean /= static_cast<double>(total());
    return means;
  }

  /// These rows, whoever holds them.
  Matrix<float> select_rows(ConstView own, std::span<const Index> rows) const {
    Matrix<float> selected(std::ssize(rows), own.cols);
    for (Index i = 0; i < selected.rows(); ++i) {
      if (holds(rows[i])) std::copy_n(own.row(rows[i] - first()), own.cols, selected.view().row(i));
    }
    ranks_->sum(selected.values());
    return selected;
  }

  /// Every rank has a copy of `all`. Gives its rows `from` … `to` − 1 the values of their holders.
  template <class T>
  void exchange(Matrix<T>& all, Index from, Index to) const {
    if (ranks_->count() == 1) return;
    const auto start_of = [&](Index rank) {
      return reinterpret_cast<char*>(all.view().row(std::clamp(starts_[rank], from, to)));
    };
    char* next = start_of(0);
    const Index own = ranks_->own();
    for (const std::string& part : ranks_->gather({start_of(own), start_of(own + 1)}))
      next = std::ranges::copy(part, next).out;
  }

  /// All the rows.
  template <class T>
  Matrix<T> gather(Matrix<T> own) const {
    if (ranks_->count() == 1) return own;
    Matrix<T> all(total(), own.cols());
    std::ranges::copy(own.values(), all.view().row(first()));
    exchange(all, 0, total());
    return all;
  }
  Bits gather(Bits own) const { return {gather(std::move(own.words())), own.cols()}; }

  /// Ranks work out small results each for itself, and would part ways if those differed. Throws
  /// std::runtime_error on all of them unless each has the same `result`.
  void require_agreement(double result) const {
    const std::vector<std::string> all =
        ranks_->gather({reinterpret_cast<const char*>(&result), sizeof result});
    if (std::ranges::count(all, all.front()) == std::ssize(all)) return;
    throw std::runtime_error(
        "the ranks round differently; run them all on one kind of processor and device");
  }

 private:
  bool holds(Index row) const { return row >= first() && row < end(); }

  Communicator* ranks_;
  std::vector<Index> starts_;  // Of each rank, and then the total.
};

}  // namespace taskdict
