#pragma once

#include "io/store/stored_model.hpp"
#include "learn/shapes/model.hpp"

namespace taskdict {

StoredModel to_stored(const BagModel& model);
/// Errors start with `name`.
BagModel to_bag_model(const StoredModel& stored, const std::string& name);

}  // namespace taskdict
