#include "pipeline/shapes/encoding.hpp"
#include "geometry/descriptors/description_file.hpp"
#include "io/archive.hpp"
#include "learn/predict/splits.hpp"
#include "learn/shapes/keys.hpp"
#include "pipeline/shapes/listing.hpp"
#include "pipeline/shapes/vectors.hpp"

namespace taskdict {

void require_meshes(std::span<const ShapeRef> shapes) {
  for (const ShapeRef& shape : shapes) {
    if (!shape.is_mesh())
      throw input_error("{}: holds descriptors already, and is no mesh", shape.path.string());
  }
}

ShapeInputs::Objection describable(const ShapeOptions& options) {
  return [describe = options.describe](const ShapeRef& /*shape*/, const ShapeCheck& check) {
    if (describe.descriptor.kind == DescriptorKind::points || check.report.components == 0)
      return std::string();
    const std::string lack = lack_of_spectrum(check, describe.spectrum);
    return lack.empty() ? lack : lack + "; set descriptor.kind = \"points\"";
  };
}

ShapeInputs::Objection encodable(const BagModel& model) {
  const ShapeMetric& metric = model.metric;
  const double bag = metric.is_empty() ? 1 : metric.share_of({ViewKind::bag});
  const bool codes_points = model.options.describe.descriptor.kind == DescriptorKind::points;
  const double spectral = metric.share_of({ViewKind::spectral}) + (codes_points ? 0 : bag);
  const double in_files = bag + (codes_points ? metric.share_of({ViewKind::points}) : 0);
  const bool takes_files =
      model.from_descriptor_files || in_files > 0.999 || model.options.pooling == Pooling::moments;
  return [=, spectrum = model.options.describe.spectrum, of_files = model.from_descriptor_files](
             const ShapeRef& shape, const ShapeCheck& check) -> std::string {
    if (!shape.is_mesh())
      return takes_files ? ""
                         : "holds descriptors, but the model weighs more of a shape than those; "
                           "give it the mesh, or train it on such files";
    const std::string lack = spectral > 0.5 && !of_files ? lack_of_spectrum(check, spectrum) : "";
    return lack.empty()
               ? lack
               : lack + ", on which the model rests; train one with descriptor.kind = \"points\"";
  };
}

ShapeInputs inputs_for(const BagModel& model, const Words& paths, const ReadOptions& reading,
                       const Run& run) {
  std::vector<ShapeRef> shapes;
  if (!model.takes_vectors()) shapes = list_inputs(paths, run);
  for (const std::string& path : model.takes_vectors() ? paths : Words()) {
    const bool is_listed =
        is_directory(Path(path))
            ? !has_vectors(path, {})
            : is_description_file(path) && read_archive(path).contains("descriptors.npy");
    std::ranges::move(
        is_listed ? list_inputs({&path, 1}, run) : list_vectors(path, model.dimension(), run),
        std::back_inserter(shapes));
  }
  return {std::move(shapes), reading, run, encodable(model)};
}

void describe_shapes(const ShapeInputs& inputs, ShapeOptions options,
                     const std::function<void(Index, MeshDescription)>& take, const Run& run) {
  require_meshes(inputs.shapes());
  DescriptorKind& kind = options.describe.descriptor.kind;
  if (kind == DescriptorKind::automatic) kind = DescriptorKind::sihks;
  inputs.review({options});
  const ShapeLoader loader = {inputs.with_scale(options), inputs.cache()};
  const std::vector<Index> own = inputs.even_share();
  run.monitor.begin("describing", std::ssize(own));
  for (Index first = 0; first < std::ssize(own); first += shapes_in_a_group) {
    const auto places =
        std::span(own).subspan(first, std::min(shapes_in_a_group, std::ssize(own) - first));
    std::vector<MeshDescription> found =
        loader.describe(select_items(inputs.shapes(), places), run);
    parallel_for(std::ssize(places), [&](Index i) { take(places[i], std::move(found[i])); });
  }
  run.ranks.meet();
}

EncodedShapes encode_shapes(const BagModel& model, const std::string& name,
                            const ShapeInputs& inputs, const Run& run) {
  inputs.require_settings(
      model.from_descriptor_files ? model.file_settings : descriptor_settings(model.options), name);
  inputs.require_dimension(model.dimension(), name);
  const ShapeLoader loader = {model.options, inputs.cache(), 0, parts_for(model)};
  inputs.review(loader);
  if (model.takes_vectors() && inputs.vector_blocks().empty() && inputs.size() > 0)
    throw input_error("{}: was trained on one ready vector a shape, and takes nothing else", name);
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

  const std::vector<Index> own = inputs.even_share();
  Matrix<float> bags(inputs.size(), model.length());
  run.monitor.begin("encoding", std::ssize(own));
  for (Index first = 0; first < std::ssize(own); first += shapes_in_a_group) {
    const auto places =
        std::span(own).subspan(first, std::min(shapes_in_a_group, std::ssize(own) - first));
    const std::vector<DescribedShape> shapes =
        loader.load(select_items(inputs.shapes(), places), run);
    std::vector<const DescribedShape*> pointers;
    pointers.reserve(shapes.size());
    for (const DescribedShape& shape : shapes) pointers.push_back(&shape);
    const Matrix<float> part = shape_vectors(run.backend, model, pointers);
    for (Index i = 0; i < part.rows(); ++i) std::ranges::copy(part.row(i), &bags(places[i], 0));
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
