// Binary codes that see no labels. Samples are centred.
#pragma once

#include "baselines/hash.hpp"
#include "learn/preprocess/principal.hpp"

namespace taskdict {

/// `most` of them, or all if there are fewer.
Matrix<float> first_directions(const Components& components, Index most);

/// LSH: the sides of random hyperplanes. Two samples differ in a bit with the chance angle / π.
Hash random_hyperplanes(Index dimension, Index bits, Random random);

/// SKLSH (Raginsky and Lazebnik 2009): random Fourier features of the kernel exp(−γ‖x − x′‖² / 2),
/// each cut at a random level.
Hash random_waves(Index dimension, Index bits, double gamma, Random random);

/// Spectral hashing (Weiss, Torralba and Fergus 2008): the signs of the slowest eigenfunctions of
/// the Laplacian, along single principal axes of the box that holds the samples.
Hash spectral_hash(const Matrix<float>& samples, const Components& components, Index bits);

}  // namespace taskdict
