// Asymmetric search: a query stays real, and is compared with each code's reconstruction r = a₀ +
// Aᵀz. Both are scaled to unit length, so their distance is √(2 − 2 cos). With the query q,
//
//   cos = (q · a₀ + Σₖ zₖ (q · aₖ)) / ‖r‖,
//
// which is a weighted sum of the bits, times one number that an index keeps for each code.
#pragma once

#include "backend/code_search.hpp"
#include "learn/attributes/dictionary.hpp"

namespace taskdict {

/// Preprocessed samples, scaled to unit length. In few dimensions a direction says too little, so
/// there they first get one more entry, of 1.
Matrix<float> search_vectors(Matrix<float> samples);

/// 1 / ‖r‖ for each code. Equal codes get equal scales, whichever others come with them.
std::vector<float> reconstruction_scales(const BinaryDictionary& dictionary, const Bits& codes);

/// For each of the search vectors, q · aₖ for each atom and then q · a₀.
Matrix<float> bit_weights(const BinaryDictionary& dictionary, ConstView queries);

/// The `count` codes whose reconstructions are nearest to each of the search vectors.
Neighbours<double> nearest_reconstructions(Backend& backend, const BinaryDictionary& dictionary,
                                           ConstView queries, ByteView codes,
                                           std::span<const float> scales, Index count);

}  // namespace taskdict
