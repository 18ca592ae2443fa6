// What training and encoding do to a block of samples on a device.
#pragma once

#include "backend/device_matrix.hpp"
#include "learn/attributes/dictionary.hpp"
#include "learn/preprocess/preprocessor.hpp"

namespace taskdict {

/// The codes of a block, packed and as the 0s and 1s that products need.
struct BlockCodes {
  /// Rows first … first + count − 1 of `codes`.
  BlockCodes(Backend& backend, const Bits& codes, Index first, Index count);
  /// The bits of the entries of `signs` that are above 0.
  BlockCodes(Backend& backend, DeviceMatrix<> signs);

  /// Copies the packed bits to `codes`, from row `first` on.
  void store(Backend& backend, Bits& codes, Index first) const;

  DeviceMatrix<Word> bits;
  DeviceMatrix<> values;
};

/// matrix += scale · row, in every row.
void add_to_rows(Backend& backend, float scale, const DeviceMatrix<>& row, View matrix);

/// Projects the residuals x − a₀ − Aᵀz onto directions V without forming them. For V = A the
/// projections are the slopes c − Hz of the assignment problem.
class Projector {
 public:
  Projector(Backend& backend, const BinaryDictionary& dictionary, const Matrix<float>& directions);

  /// AVᵀ
  ConstView overlaps() const { return overlaps_.view(); }

  /// From now on, `project` is given the inputs of `map`, whose outputs are the samples.
  void see_through(const AffineMap& map);

  /// (X − a₀)Vᵀ
  DeviceMatrix<> project(ConstView samples) const;
  /// Takes ZAVᵀ from that.
  void subtract(const BlockCodes& codes, View projections) const;

 private:
  Backend& backend_;
  DeviceMatrix<> directions_;
  DeviceMatrix<> overlaps_;
  DeviceMatrix<> shift_;  // a₀Vᵀ
};

}  // namespace taskdict
