// The hash's part of a model file, which is nothing if it has no bits.
#pragma once

#include "io/store/stored_model.hpp"
#include "learn/shapes/hash.hpp"

namespace taskdict {

void store_hash(const ShapeHash& hash, StoredModel& stored);
ShapeHash restore_hash(const StoredModel& stored, Index bits, Index bag_length);

}  // namespace taskdict
