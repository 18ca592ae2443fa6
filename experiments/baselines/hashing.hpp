// The hashing baselines: LSH, SKLSH, spectral hashing, ITQ and CCA-ITQ. Samples are centred.
#pragma once

#include "core/bits.hpp"
#include "core/random.hpp"
#include "learn/preprocess/principal.hpp"

namespace taskdict {

/// The form of every binary baseline. Bit k of a centred sample x is set where wₖ · x > 0 or, with
/// waves, where cos(wₖ · x + phase) + level > 0.
struct Hash {
  struct Wave {
    double phase = 0;
    double level = 0;
  };

  Matrix<float> directions;  ///< Bits × dimensions: a row wₖ for each.
  std::vector<Wave> waves;   ///< None, or one a bit.
  /// If it was fitted to labels: each training sample's code from a regression without that sample.
  Bits left_out = {};
};

/// The real numbers whose signs are the bits.
Matrix<float> hash_outputs(const Hash& hash, ConstView samples);
Bits hash_samples(const Hash& hash, ConstView samples);

/// Independent normal entries of this standard deviation.
Matrix<float> normal_matrix(Index rows, Index cols, double deviation, Random& random);

/// At most `most` of the numbers below `count`, drawn at random, ascending.
std::vector<Index> some_of(Index count, Index most, Random random);

/// `most` of them, or all if there are fewer.
Matrix<float> first_directions(const Components& components, Index most);

/// LSH: the sides of random hyperplanes. Two samples differ in a bit with the chance angle / π.
Hash random_hyperplanes(Index dimension, Index bits, Random random);

/// SKLSH (Raginsky and Lazebnik 2009): random Fourier features of the kernel exp(−γ‖x − x′‖² / 2),
/// each cut at a random level.
Hash random_waves(Index dimension, Index bits, double gamma, Random random);

/// Spectral hashing (Weiss, Torralba and Fergus 2008): the signs of the slowest eigenfunctions of
/// the Laplacian, along single principal axes of the box that holds the samples.
Hash spectral_hash(ConstView samples, const Components& components, Index bits);

constexpr Index itq_iterations = 50;

/// Iterative quantisation (Gong and Lazebnik 2011). Rotates the rows of `directions`, on which the
/// samples project to V, so as to lower ‖sign(VR) − VR‖². R has orthonormal rows and `bits`
/// columns, which may be more than V has: that is a rotation of V padded with zeros.
Hash quantise(const Matrix<float>& samples, const Matrix<float>& directions, Index bits,
              Random random, Index iterations = itq_iterations);

/// At most the `most` strongest canonical directions between the samples and their centred labels
/// Y, as rows b that mix the outputs XW of a ridge regression onto Y. Each direction w = Wb has
/// wᵀ(XᵀX + ρI)w = 1 before it is scaled by its correlation to this power.
Matrix<float> canonical_mixtures(const Matrix<float>& outputs, const Matrix<float>& labels,
                                 Index most, double power);

}  // namespace taskdict
