// Iterative quantisation (Gong and Lazebnik 2011), and the directions of its supervised form.
#pragma once

#include "baselines/hash.hpp"

namespace taskdict {

constexpr Index itq_iterations = 50;

/// Rotates the rows of `directions`, on which the samples project to V, so as to lower
/// ‖sign(VR) − VR‖². R has orthonormal rows and `bits` columns, which may be more than V has: that
/// is a rotation of V padded with zeros.
Hash quantise(const Matrix<float>& samples, const Matrix<float>& directions, Index bits,
              Random random, Index iterations = itq_iterations);

/// At most the `most` strongest canonical directions between the samples and their centred labels
/// Y, as rows b that mix the outputs XW of a ridge regression onto Y. Each direction w = Wb has
/// wᵀ(XᵀX + ρI)w = 1 before it is scaled by its correlation to this power.
Matrix<float> canonical_mixtures(const Matrix<float>& outputs, const Matrix<float>& labels,
                                 Index most, double power);

}  // namespace taskdict
