#include "config/shape_protocol.hpp"

#include "config/config.hpp"
#include "shapes/keys.hpp"

namespace taskdict {

void bind_shape_keys(Settings& settings, Config& config) {
  ShapeProtocol& protocol = config.shape_protocol;
  settings.bind("data.labels", protocol.labels);
  bind_keys(settings, config.shapes);
  settings.bind("split.count", config.splits, 1, most_splits);
  settings.bind("split.train_per_class", protocol.train_per_class, 1);
  settings.bind("run.methods", protocol.methods, shape_method_names());
}

}  // namespace taskdict
