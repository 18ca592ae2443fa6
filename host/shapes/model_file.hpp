#pragma once

#include "models/stored_model.hpp"
#include "shapes/model.hpp"

namespace taskdict {

StoredModel to_stored(const ShapeModel& model);
/// Errors start with `name`.
ShapeModel to_shape_model(const StoredModel& stored, const std::string& name);

}  // namespace taskdict
