#pragma once

#include "contract/backend.hpp"
#include "core/checkpoint.hpp"
#include "core/communicator.hpp"
#include "core/random.hpp"
#include "core/run.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// Equation 7: lowers ½‖X − ZD‖² + λ‖Z‖₁ + (λ₂/2)‖Z‖² over the codes and over atoms of unit norm in
/// turn, from this dictionary. An atom that no sample uses is reseeded from the samples, of which
/// each rank gives its share.
Matrix<float> learn_unsupervised(Backend& backend, const Matrix<float>& samples,
                                 Matrix<float> dictionary, const CodingOptions& coding,
                                 Index iterations, Random random, Monitor& progress,
                                 Checkpoint& checkpoint = no_checkpoint(),
                                 Communicator& ranks = alone());

}  // namespace taskdict
