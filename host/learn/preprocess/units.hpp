#pragma once

#include "core/random.hpp"
#include "core/row_partition.hpp"
#include "core/targets.hpp"

namespace taskdict {

/// Whether to standardise the columns, because they are in different units. That is suspected where
/// one varies ten times as much as the median one, and settled by which form lets a sample's
/// neighbours predict its target better. Without targets it takes a hundred times, and variances
/// that do not fall from column to column as those of principal components do.
///
/// `samples` is this rank's share, and `targets` are those of all.
bool needs_standardising(const Matrix<float>& samples, const TargetSet& targets, Random random,
                         const RowPartition& share);

}  // namespace taskdict
