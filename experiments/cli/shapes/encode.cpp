#include "cli/outputs.hpp"
#include "cli/shapes/inputs.hpp"
#include "core/error.hpp"
#include "files/npy.hpp"
#include "shapes/model_file.hpp"

namespace taskdict::commands {

Outcome encode_shapes(const Arguments& arguments, const StoredModel& stored, Console& console) {
  const ShapeModel model = to_shape_model(stored, arguments.model);
  if (arguments.packed)
    throw InputError("{}: gives real numbers, and --packed is for bits", arguments.model);
  check_output(arguments.out, arguments.overwrite);
  const std::unique_ptr<Backend> backend = console.open(arguments.device);
  const Inputs inputs(list_inputs(arguments.inputs, console), arguments, console);
  inputs.require_dimension(model.dictionary.cols(), arguments.model);
  if (model.from_descriptor_files && inputs.has_meshes()) {
    throw InputError(
        "{}: was trained on descriptor files, so it cannot describe a mesh; give it "
        ".npz files that were made in the same way",
        arguments.model);
  }
  if (!model.from_descriptor_files && inputs.has_descriptor_files()) {
    console.warn(
        fmt::format("{}: was trained on meshes; descriptor files give the right bags only if they "
                    "were made with its settings",
                    arguments.model));
  }

  // Only this many shapes are in memory at a time.
  constexpr Index group = 256;
  Matrix<float> bags(inputs.size(), model.dictionary.rows());
  console.begin("encoding", inputs.size());
  for (Index first = 0; first < inputs.size(); first += group) {
    const std::vector<Shape> shapes =
        inputs.load(first, std::min(group, inputs.size() - first), model.options, console);
    std::ranges::copy(taskdict::encode_shapes(*backend, model, pointers_to(shapes)).values(),
                      &bags(first, 0));
  }
  write_bytes(arguments.out, encode_npy(bags));

  Json json = {{"out", arguments.out},    {"rows", bags.rows()},
               {"columns", bags.cols()},  {"device", backend->name()},
               {"inputs", Json::array()}, {"skipped", inputs.skipped()}};
  for (const ShapeEntry& entry : inputs.entries()) json["inputs"].push_back(entry.path.string());
  return {json, fmt::format("{}Wrote {} x {} bags to {}\n", inputs.skipped_note(), bags.rows(),
                            bags.cols(), arguments.out)};
}

}  // namespace taskdict::commands
