// From features to the signals that the classifier codes. They have unit norm, so that λ means the
// same for all data.
#pragma once

#include "core/key_table.hpp"
#include "core/row_partition.hpp"
#include "learn/preprocess/columns.hpp"

namespace taskdict {

/// The entries of a signal. Scaling would lose much of a short row, so that gets a constant beside
/// it, from which its length can be told.
Index signal_dimension(Index features, const Counts& image);

Matrix<float> centred_rows(ConstView features, const Centring& centring);

/// An image is centred on its own mean, and any other row by `centring`.
Matrix<float> signals_of(ConstView features, const Centring& centring, const Counts& image);

/// The signal of an image that has moved down and to the right, with its edges repeated.
void shift_signal(std::span<const float> signal, const Counts& image, int down, int right,
                  std::span<float> shifted);

/// The height and width, if the rows are square pictures: if a column goes with the next, and with
/// that a side further more than with those half way there. Otherwise empty.
Counts find_image_shape(const Matrix<float>& features, const RowPartition& share);

}  // namespace taskdict
