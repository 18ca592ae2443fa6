#pragma once

#include "io/store/stored_model.hpp"
#include "learn/attributes/model.hpp"

namespace taskdict {

StoredModel to_stored(const BinaryModel& model);
/// Errors start with `name`.
BinaryModel to_binary_model(const StoredModel& stored, const std::string& name);

}  // namespace taskdict
