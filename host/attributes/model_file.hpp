#pragma once

#include "attributes/model.hpp"
#include "models/stored_model.hpp"

namespace taskdict {

StoredModel to_stored(const AttributeModel& model);
/// Errors start with `name`.
AttributeModel to_attribute_model(const StoredModel& stored, const std::string& name);

}  // namespace taskdict
