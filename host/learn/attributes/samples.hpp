#pragma once

#include "backend/host_operands.hpp"
#include "core/random.hpp"
#include "core/row_partition.hpp"
#include "learn/attributes/dictionary.hpp"
#include "learn/attributes/relatedness/relatedness.hpp"

namespace taskdict {

/// The terms of the assignment that come from supervision. Each is absent at weight 0.
struct SupervisedTerms {
  double gamma = 0;
  std::vector<int> labels;
  double relatedness_weight = 0;  ///< β / s̄
  const Relatedness* relatedness = nullptr;
};

/// The centred training samples X on a device, and each pass that training makes over them. They
/// are visited in blocks, and only packed bits and results of the dictionary's size come back.
///
/// Each rank holds its share of X, and the codes of all samples. All ranks make each pass together,
/// and the blocks do not depend on their number.
class DeviceSamples {
 public:
  /// `centred` is this rank's `share`, and must outlive this.
  DeviceSamples(Backend& backend, ConstView centred, const RowPartition& share);

  Backend& backend() const { return backend_; }
  const RowPartition& share() const { return share_; }
  /// N, over all ranks.
  Index rows() const { return share_.total(); }
  Index cols() const { return samples_.view().cols; }

  /// ZᵀX
  Matrix<float> sums(const Bits& codes) const;

  /// Greedy assignment, a block after another. Each block sees the others' codes frozen.
  Bits assign(Bits codes, const BinaryDictionary& dictionary, const Matrix<float>& classifier,
              const SupervisedTerms& supervision) const;
  /// Fewer samples then change at once.
  void shrink_blocks();
  Index block_rows() const { return block_; }
  void set_block_rows(Index rows) { block_ = rows; }

  /// `count` residuals, each from a random block, in proportion to their squared norms in it.
  Matrix<float> draw_residuals(const Bits& codes, const BinaryDictionary& dictionary, Index count,
                               Random& random) const;

  /// The projection of each of this rank's residuals on each direction.
  Matrix<float> project_residuals(const Bits& codes, const BinaryDictionary& dictionary,
                                  const Matrix<float>& directions) const;

 private:
  /// Calls visit(first row, samples) on this rank's part of the block from row `start`, if any.
  template <class Visit>
  void visit_block(Index start, const Visit& visit) const {
    const Index first = std::max(start, share_.first());
    const Index end = std::min(start + block_, share_.end());
    if (first < end) visit(first, samples_.view().slice(first - share_.first(), end - first));
  }

  template <class Visit>
  void for_each_block(const Visit& visit) const {
    for (Index start = 0; start < rows(); start += block_) visit_block(start, visit);
  }

  Backend& backend_;
  DeviceInput samples_;
  RowPartition share_;
  Index block_;
};

}  // namespace taskdict
