#include "shapes/model_file.hpp"

#include "shapes/keys.hpp"

namespace taskdict {

StoredModel to_stored(const ShapeModel& model) {
  StoredModel stored;
  stored.task = Task::shapes;
  ShapeOptions options = model.options;
  Settings settings;
  bind_keys(settings, options);
  stored.record(settings);
  stored.facts = {{"from_descriptor_files", model.from_descriptor_files},
                  {"collection_scale", options.describe.scale},
                  {"sigma", double{model.sigma}}};
  stored.arrays["dictionary"] = model.dictionary;
  return stored;
}

ShapeModel to_shape_model(const StoredModel& stored, const std::string& name) {
  return naming(name, [&] {
    if (stored.task != Task::shapes) throw InputError("is not a shape model");
    ShapeModel model;
    Settings settings;
    bind_keys(settings, model.options);
    stored.restore(settings);
    check_together(model.options);
    model.from_descriptor_files = stored.fact<bool>("from_descriptor_files");
    model.options.describe.scale = stored.fact<double>("collection_scale");
    model.sigma = static_cast<float>(stored.fact<double>("sigma"));
    model.dictionary = stored.array("dictionary", model.options.dictionary.atoms);
    return model;
  });
}

}  // namespace taskdict
