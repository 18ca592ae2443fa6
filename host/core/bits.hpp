#pragma once

#include <bit>

#include "contract/assignment.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// Binary codes, one a row, packed as the back ends pack them.
class Bits {
 public:
  Bits() = default;
  /// All 0.
  Bits(Index rows, Index cols) : words_(rows, words_for(cols)), cols_(cols) {}
  Bits(Matrix<Word> words, Index cols) : words_(std::move(words)), cols_(cols) {}

  Index rows() const { return words_.rows(); }
  Index cols() const { return cols_; }
  const Matrix<Word>& words() const { return words_; }
  /// The bits past `cols()` must stay 0.
  Matrix<Word>& words() { return words_; }

  bool operator()(Index i, Index k) const { return (words_(i, k / 64) >> (k % 64) & 1) != 0; }
  void set(Index i, Index k, bool value) {
    Word& word = words_(i, k / 64);
    word = (word & ~(Word{1} << (k % 64))) | static_cast<Word>(value) << (k % 64);
  }

  /// Calls visit(k) for each bit k of row i that is set, in order.
  template <class Visit>
  void for_each_one(Index i, const Visit& visit) const {
    for (Index w = 0; w < words_.cols(); ++w) {
      for (Word rest = words_(i, w); rest != 0; rest &= rest - 1)
        visit(64 * w + std::countr_zero(rest));
    }
  }

  Bits transposed() const;
  Bits select_rows(std::span<const Index> rows) const { return {words_.select_rows(rows), cols_}; }
  /// As 0 and 1.
  Matrix<float> unpacked() const;

  bool operator==(const Bits&) const = default;

 private:
  Matrix<Word> words_;
  Index cols_ = 0;
};

/// The bits of the entries that are above 0.
Bits positive_entries(const Matrix<float>& values);

/// counts[j] = the number of bits set in both `code` and row j of `codes`.
void count_shared(std::span<const Word> code, ConstBitView codes, int* counts);
/// distances[j] = the number of bits in which `code` and row j of `codes` differ.
void hamming_distances(std::span<const Word> code, ConstBitView codes, int* distances);

}  // namespace taskdict
