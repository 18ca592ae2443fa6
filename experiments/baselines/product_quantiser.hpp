// Product quantisation (Jégou, Douze and Schmid 2011): a byte for each group of columns, which
// names the nearest of 256 centres there.
#pragma once

#include "core/bits.hpp"
#include "core/random.hpp"

namespace taskdict {

class ProductQuantiser {
 public:
  /// With as many bytes as `bits` fill, but no more than there are columns. Columns are dealt to
  /// the groups in turn, so that each gets some of the strong ones where they are in order of
  /// variance.
  ProductQuantiser(const Matrix<float>& samples, Index bits, Random random);

  /// Bytes × 256: the squared distance from the sample to each centre, in that group's columns.
  Matrix<float> tables(std::span<const float> sample) const;
  Bits encode(const Matrix<float>& samples) const;
  Matrix<float> decode(const Bits& codes) const;

 private:
  Index bytes_;
  Matrix<float> centres_;  // Columns × 256. Column j belongs to group j mod `bytes_`.
};

}  // namespace taskdict
