// What the models of feature rows store of their columns and targets.
#pragma once

#include "io/dataset/feature_schema.hpp"
#include "io/store/stored_model.hpp"

namespace taskdict {

/// The values of the fact `predicts`.
const Names<TargetKind>& target_kind_names();
TargetKind restore_target_kind(const StoredModel& stored);

void store_schema(const FeatureSchema& schema, StoredModel& stored);
FeatureSchema restore_schema(const StoredModel& stored, Index dimension);

}  // namespace taskdict
