#pragma once

#include "settings/settings.hpp"
#include "shapes/options.hpp"

namespace taskdict {

struct Config;

/// How `run` splits a collection of shapes, and what it compares.
struct ShapeProtocol {
  std::string labels;  ///< A label file, relative to the data folder; empty finds one.
  std::vector<ShapeMethod> methods = {ShapeMethod::vq, ShapeMethod::unsupervised,
                                      ShapeMethod::supervised};
  Index train_per_class = 4;
};

/// Binds the keys of the task, which are those of this protocol and of the method.
void bind_shape_keys(Settings& settings, Config& config);

}  // namespace taskdict
