// Tables of attributes, with a row for each class and a column for each attribute.
#pragma once

#include "core/random.hpp"
#include "core/targets.hpp"

namespace taskdict {

/// Each attribute is +1 for a random half of the classes, and −1 for the others.
Matrix<float> random_attributes(Index classes, Index count, Random random);

/// The Laplacian L of the graph that joins each label to those whose mean samples are nearest, with
/// the weights exp(−distance² / its mean). It is scaled to a mean degree of 1.
Matrix<double> proximity_laplacian(ConstView samples, const TargetSet& targets);

/// The designed attributes of Yu et al. (2013). Each new column is the unit vector a that maximises
/// aᵀ(P − λL − η AAᵀ)a, where P separates classes, L keeps similar ones together, and the earlier
/// columns A are not to be repeated. P is constant on the vectors that sum to 0, so among those
/// this minimises aᵀ(L + novelty · AAᵀ)a, with novelty = η / λ.
Matrix<float> designed_attributes(const Matrix<double>& laplacian, Index count, double novelty,
                                  Random random);

/// The step on the codes of Rastegari et al. (2012), from the real `outputs` of their classifiers.
/// A bit differs least within classes and most between them if it is +1 for the half of the classes
/// that have it most often, and −1 for the others.
Matrix<float> discriminative_attributes(const Matrix<float>& outputs, const TargetSet& targets);

}  // namespace taskdict
