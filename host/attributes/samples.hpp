#pragma once

#include "attributes/block.hpp"
#include "core/host_operands.hpp"
#include "core/random.hpp"
#include "relatedness/relatedness.hpp"

namespace taskdict {

/// The terms of the assignment that come from supervision. Each is absent at weight 0.
struct Supervision {
  double gamma = 0;
  std::vector<int> labels;
  double relatedness_weight = 0;  ///< β / s̄
  const Relatedness* relatedness = nullptr;
};

/// The centred training samples X on a device, and each pass that training makes over them. They
/// are visited in blocks, and only packed bits and results of the dictionary's size come back.
class Samples {
 public:
  /// `centred` must outlive this.
  Samples(Backend& backend, const Matrix<float>& centred);

  Backend& backend() const { return backend_; }
  Index rows() const { return samples_.view().rows; }
  Index cols() const { return samples_.view().cols; }

  /// ZᵀX
  Matrix<float> sums(const Bits& codes) const;

  /// Greedy assignment, a block after another. Each block sees the others' codes frozen.
  Bits assign(Bits codes, const BinaryDictionary& dictionary, const Matrix<float>& classifier,
              const Supervision& supervision) const;
  /// Fewer samples then change at once.
  void shrink_blocks();
  Index block_rows() const { return block_; }
  void set_block_rows(Index rows) { block_ = rows; }

  /// `count` residuals, each from a random block, in proportion to their squared norms in it.
  Matrix<float> draw_residuals(const Bits& codes, const BinaryDictionary& dictionary, Index count,
                               Random& random) const;

  /// Each residual's projection on each direction: N × m.
  Matrix<float> project_residuals(const Bits& codes, const BinaryDictionary& dictionary,
                                  const Matrix<float>& directions) const;

 private:
  template <class Visit>
  void for_each_block(const Visit& visit) const {
    for (Index first = 0; first < rows(); first += block_) {
      visit(first, samples_.view().slice(first, std::min(block_, rows() - first)));
    }
  }

  Backend& backend_;
  DeviceInput samples_;
  Index block_;
};

}  // namespace taskdict
