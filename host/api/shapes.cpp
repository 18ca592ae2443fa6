#include "taskdict/shapes.hpp"

#include "api/arguments.hpp"
#include "io/mesh/mesh_file.hpp"
#include "pipeline/shapes/encoding.hpp"
#include "pipeline/shapes/listing.hpp"
#include "pipeline/shapes/training.hpp"
#include "search/packing.hpp"

namespace taskdict::v1 {
namespace {

/// The shapes must outlive the result. `labels` has one for each, or none.
ShapeInputs inputs_of(const std::vector<Shape>& shapes, const Labels& labels,
                      const Context& context, const Run& run, LabelCase label_case,
                      const ShapeInputs::Objection& objection = {}) {
  std::vector<ShapeRef> refs = shape_refs(shapes);
  for (std::size_t i = 0; i < labels.size(); ++i) refs[i].label = labels[i];
  name_within_common_folder(refs);
  settle_labels(refs, label_case, "labels");
  return {std::move(refs), {.cache = context.cache}, run, objection};
}

EncodedShapes encoded(const BagModel& model, const std::vector<Shape>& shapes,
                      const Context& context) {
  return with_run(context, [&](const Run& run) {
    return encode_shapes(model, the_model,
                         inputs_of(shapes, {}, context, run, {}, encodable(model)), run);
  });
}

template <class T, class Entry>
Matrix<T> as_rows(const std::vector<std::array<Entry, 3>>& triples) {
  Matrix<T> rows(std::ssize(triples), 3);
  for (Index i = 0; i < rows.rows(); ++i) std::ranges::copy(triples[i], &rows(i, 0));
  return rows;
}

}  // namespace

std::vector<ShapeRef> shape_refs(const std::vector<Shape>& shapes) {
  std::vector<ShapeRef> refs(shapes.size());
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    const auto* file = std::get_if<Path>(&shapes[i]);
    refs[i].path = file != nullptr ? *file : Path(fmt::format("shapes[{}]", i));
    if (const auto* mesh = std::get_if<Mesh>(&shapes[i]))
      refs[i].memory = MeshView{mesh->vertices, mesh->triangles};
    if (const auto* given = std::get_if<Description>(&shapes[i]))
      refs[i].memory = DescriptorView{given->descriptors, given->areas, given->settings};
  }
  return refs;
}

LabelledShapes list_shapes(const std::filesystem::path& folder, const Context& context,
                           const std::string& part) {
  return with_run(context, Device::cpu, [&](const Run& run) {
    LabelledShapes found;
    ShapeProtocol as_spelt;
    as_spelt.label_case = LabelCase::distinct;
    const std::vector<ShapeRef> shapes =
        list_labelled(folder, as_spelt, run, MissingFiles::refused);
    for (const ShapeRef& shape : shapes) {
      if (!part.empty() && part_of(shape) != split_part(part)) continue;
      const auto* vector = std::get_if<DescriptorView>(&shape.memory);
      found.shapes.push_back(vector != nullptr
                                 ? Shape(Description{Matrix<float>(vector->descriptors)})
                                 : Shape(shape.path));
      found.labels.push_back(shape.label);
    }
    if (found.shapes.empty()) throw input_error("{}: has no part '{}'", folder.string(), part);
    return found;
  });
}

Mesh read_mesh(const std::filesystem::path& file) {
  const TriangleMesh mesh = taskdict::read_mesh(file);
  return {as_rows<double>(mesh.vertices), as_rows<Index>(mesh.triangles)};
}

Mesh perturb(const Shape& mesh, const std::string& transformation, int strength, Index seed) {
  Transformation chosen{};
  KeyTable keys;
  keys.bind("transformation", chosen, transformation_names());
  keys.set("transformation", transformation);
  const std::vector<Shape> shapes = {mesh};
  ShapeRef source = shape_refs(shapes).front();
  source.name = source.path.filename();
  const TriangleMesh copy = transformed_copy(source, chosen, strength, seed);
  return {as_rows<double>(copy.vertices), as_rows<Index>(copy.triangles)};
}

std::vector<Description> describe(const std::vector<Shape>& meshes, const Config& config,
                                  const Context& context) {
  const ShapeOptions options = resolved(config, Task::shapes).shapes;
  std::vector<Description> all(meshes.size());
  const auto take = [&](Index i, MeshDescription found) {
    all[i] = {std::move(found.descriptors), std::move(found.areas), std::move(found.eigenvalues),
              std::move(found.settings)};
  };
  with_run(context, [&](const Run& run) {
    describe_shapes(inputs_of(meshes, {}, context, run, {}, describable(options)), options, take,
                    run);
  });
  return all;
}

ShapeModel ShapeModel::fit(const std::vector<Shape>& shapes, const Labels& labels,
                           const Config& config, const Context& context) {
  const JobConfig job = resolved(config, Task::shapes);
  if (shapes.empty()) throw input_error("there are no shapes to learn from");
  const bool is_supervised = job.shapes.dictionary.method == ShapeMethod::supervised;
  if (labels.empty() && (is_supervised || job.shapes.hash_bits > 0)) {
    throw input_error("labels are needed by {}",
                      is_supervised ? "the supervised method" : "hash.bits");
  }
  if (!labels.empty() && labels.size() != shapes.size())
    throw input_error("labels has {} entries, but there are {} shapes", labels.size(),
                      shapes.size());
  return ShapeModel(State{with_run(context, [&](const Run& run) {
    return fit_shapes(inputs_of(shapes, labels, context, run, job.shape_protocol.label_case),
                      "shapes", job, run)
        .trained.model;
  })});
}

ShapeModel ShapeModel::load(const std::filesystem::path& file) {
  return ShapeModel(State::from_file(file, Task::shapes));
}

ShapeModel ShapeModel::from_bytes(const std::string& bytes) {
  return ShapeModel(State::from_bytes(bytes, Task::shapes));
}

Index ShapeModel::length() const {
  return state().shapes().length();
}

Metric ShapeModel::distance() const {
  return state().shapes().distance();
}

Matrix<float> ShapeModel::encode(const std::vector<Shape>& shapes, const Context& context) const {
  return encoded(state().shapes(), shapes, context).bags;
}

Matrix<std::uint8_t> ShapeModel::encode_bits(const std::vector<Shape>& shapes,
                                             const Context& context) const {
  require_hash(state().shapes(), the_model);
  return unpacked_bytes(encoded(state().shapes(), shapes, context).codes);
}

}  // namespace taskdict::v1
