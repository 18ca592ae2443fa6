// Learnt filters F: a descriptor y becomes the signal yF / ‖yF‖. Where `ranks` are given, each
// has its share of the rows.
#pragma once

#include "core/communicator.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// The signal of each row. Without filters, that is a copy of the row.
Matrix<float> filtered(ConstView descriptors, const Matrix<float>& filters);

Matrix<float> identity_matrix(Index size);

/// Filters that change these descriptors least: the identity, or their `count` principal axes if
/// that is fewer and not 0.
Matrix<float> initial_filters(ConstView descriptors, Index count, Communicator& ranks = alone());

/// scale · (C / trace C + floor · I)^(−½), with C = XᵀX. Descriptors are almost parallel, and what
/// tells them apart lies in directions that plain gradient steps would hardly move in.
Matrix<float> whitening(ConstView rows, double floor, double scale = 1,
                        Communicator& ranks = alone());

}  // namespace taskdict
