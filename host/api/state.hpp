#pragma once

#include "learn/attributes/model.hpp"
#include "learn/shapes/model.hpp"
#include "taskdict/model.hpp"

namespace taskdict::v1 {

struct __attribute__((visibility("hidden"))) Model::State {
  std::variant<BagModel, BinaryModel> model;

  static State from_file(const Path& file, Task task);
  static State from_bytes(const std::string& bytes, Task task);
  static State from_stored(const StoredModel& stored, const std::string& name, Task task);

  const BagModel& shapes() const { return std::get<0>(model); }
  const BinaryModel& attributes() const { return std::get<1>(model); }
  bool has_shapes() const { return model.index() == 0; }
  StoredModel stored() const {
    return has_shapes() ? to_stored(shapes()) : to_stored(attributes());
  }
};

}  // namespace taskdict::v1
