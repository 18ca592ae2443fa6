#include "cli/shapes/encode.hpp"

#include "cli/outputs.hpp"
#include "cli/shapes/inputs.hpp"
#include "core/error.hpp"
#include "io/array/npy.hpp"
#include "learn/shapes/model.hpp"
#include "search/packing.hpp"

namespace taskdict {

EncodedShapes encode_shape_files(Backend& backend, const BagModel& model,
                                 const Arguments& arguments, Console& console) {
  const Inputs inputs(list_inputs(arguments.inputs, console), arguments, console);
  inputs.require_dimension(model.dimension(), arguments.model);
  inputs.check_sizes(model.options, console);
  if (model.from_descriptor_files && inputs.has_meshes()) {
    throw input_error(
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
  const std::vector<Index> own = inputs.even_share();
  console.begin("encoding", std::ssize(own));
  for (Index first = 0; first < std::ssize(own); first += group) {
    const auto places = std::span(own).subspan(first, std::min(group, std::ssize(own) - first));
    const Matrix<float> part =
        encode_shapes(backend, model, pointers_to(inputs.load(places, model.options, console)));
    for (Index i = 0; i < part.rows(); ++i) std::ranges::copy(part.row(i), &bags(places[i], 0));
  }
  console.ranks().sum(bags.values());
  Bits codes = model.hash.bits() > 0 ? hash_bags(backend, model.hash, bags) : Bits(bags.rows(), 0);
  return {inputs.entries(), std::move(bags), std::move(codes), inputs.skipped()};
}

Outcome commands::encode_shapes(const Arguments& arguments, const StoredModel& stored,
                                Console& console) {
  const BagModel model = to_bag_model(stored, arguments.model);
  const bool binary = arguments.binary || arguments.packed;
  if (binary && model.hash.bits() == 0) {
    throw input_error(
        "{}: gives real numbers, and {} is for bits; train it with --set hash.bits=64",
        arguments.model, arguments.binary ? "--binary" : "--packed");
  }
  check_output(arguments.out, arguments.overwrite);
  const std::unique_ptr<Backend> backend = console.open(arguments.device);
  const auto [entries, bags, codes, skipped] =
      encode_shape_files(*backend, model, arguments, console);
  if (!console.leads()) return {};

  Json json = {{"out", arguments.out},      {"rows", bags.rows()},     {"columns", bags.cols()},
               {"device", backend->name()}, {"inputs", Json::array()}, {"skipped", skipped}};
  for (const ShapeEntry& entry : entries) json["inputs"].push_back(entry.path.string());
  std::string written = fmt::format("{} x {} bags", bags.rows(), bags.cols());
  if (binary) {
    const Matrix<std::uint8_t> bytes = (arguments.packed ? packed_bytes : unpacked_bytes)(codes);
    write_bytes(arguments.out, encode_npy(bytes));
    json["columns"] = bytes.cols();
    json["bits"] = codes.cols();
    written = fmt::format("{} codes of {} bits", codes.rows(), codes.cols());
  } else {
    write_bytes(arguments.out, encode_npy(bags));
  }
  return {json, fmt::format("{}Wrote {} to {}\n", left_out_note(skipped), written, arguments.out)};
}

}  // namespace taskdict
