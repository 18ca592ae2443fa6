#include "cli/shapes/inputs.hpp"
#include "cli/shapes/mesh_outputs.hpp"
#include "geometry/descriptors/description_file.hpp"

namespace taskdict::commands {

Outcome describe(const Arguments& arguments, Console& console) {
  ShapeOptions options = load_config(arguments.config, arguments.assignments).shapes;
  const std::vector<ShapeEntry> listed = list_inputs(arguments.inputs, console);
  const std::string ending = ".npz";
  check_mesh_outputs(listed, {&ending, 1}, arguments);
  const Inputs inputs(listed, arguments, console);
  inputs.check_sizes(options, console);
  inputs.settle(options);

  const Stopwatch stopwatch;
  const std::vector<Index> own = inputs.even_share();
  console.for_each("describing", std::ssize(own), [&](Index i) {
    const ShapeEntry& mesh = inputs.entries()[own[i]];
    write_description(arguments.out / output_name(mesh, ending),
                      describe_file(mesh.path, options.describe, arguments.cache));
  });
  console.ranks().meet();

  Json json = {
      {"files", Json::array()}, {"skipped", inputs.skipped()}, {"seconds", stopwatch.seconds()}};
  for (const ShapeEntry& mesh : inputs.entries()) {
    json["files"].push_back((arguments.out / output_name(mesh, ending)).string());
  }
  return {json, fmt::format("{}Wrote the descriptors of {} mesh(es) to {}\n", inputs.skipped_note(),
                            inputs.size(), arguments.out)};
}

}  // namespace taskdict::commands
