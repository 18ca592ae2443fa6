#include "pipeline/shapes/encoding.hpp"
#include "learn/shapes/keys.hpp"

namespace taskdict {

void require_meshes(std::span<const ShapeRef> shapes) {
  for (const ShapeRef& shape : shapes) {
    if (!shape.is_mesh())
      throw input_error("{}: holds descriptors already, and is no mesh", shape.path.string());
  }
}

void describe_shapes(const ShapeInputs& inputs, const ShapeOptions& options,
                     const std::function<void(Index, MeshDescription)>& take, const Run& run) {
  require_meshes(inputs.shapes());
  inputs.check_sizes(options);
  const ShapeLoader loader = {inputs.settled(options), inputs.cache()};
  const std::vector<Index> own = inputs.even_share();
  run.for_each("describing", std::ssize(own),
               [&](Index i) { take(own[i], loader.describe(inputs.shapes()[own[i]])); });
  run.ranks.meet();
}

EncodedShapes encode_shapes(const BagModel& model, const std::string& name,
                            const ShapeInputs& inputs, const Run& run) {
  inputs.require_settings(
      model.from_descriptor_files ? model.file_settings : descriptor_settings(model.options), name);
  inputs.require_dimension(model.dimension(), name);
  inputs.check_sizes(model.options);
  if (model.from_descriptor_files && inputs.has_meshes()) {
    throw input_error(
        "{}: was trained on descriptors, so it cannot describe a mesh; give it descriptors that "
        "were made in the same way",
        name);
  }
  if (!model.from_descriptor_files && inputs.has_unknown_settings()) {
    run.warn(
        "{}: was trained on meshes; descriptors that state no settings give the right bags only if "
        "they "
        "were made with its own",
        name);
  }

  constexpr Index group = 256;  // Only this many shapes are in memory at a time.
  const ShapeLoader loader = {model.options, inputs.cache()};
  const std::vector<Index> own = inputs.even_share();
  Matrix<float> bags(inputs.size(), model.dictionary.rows());
  run.monitor.begin("encoding", std::ssize(own));
  for (Index first = 0; first < std::ssize(own); first += group) {
    std::vector<DescriptorSet> shapes(std::min(group, std::ssize(own) - first));
    parallel_for(std::ssize(shapes), [&](Index i) {
      shapes[i] = loader.load(inputs.shapes()[own[first + i]]).shape;
      run.monitor.advance("");
    });
    const Matrix<float> part = encode_shapes(run.backend, model, pointers_to(shapes));
    for (Index i = 0; i < part.rows(); ++i)
      std::ranges::copy(part.row(i), &bags(own[first + i], 0));
  }
  run.ranks.sum(bags.values());
  Bits codes(bags.rows(), model.hash.bits());
  if (codes.rows() > 0 && codes.cols() > 0) codes = hash_bags(run.backend, model.hash, bags);
  return {std::move(bags), std::move(codes)};
}

void require_hash(const BagModel& model, const std::string& name) {
  if (model.hash.bits() == 0)
    throw input_error("{}: gives real numbers, not bits; train it with hash.bits=64", name);
}

}  // namespace taskdict
