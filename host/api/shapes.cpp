#include "taskdict/shapes.hpp"

#include "api/arguments.hpp"
#include "api/configs.hpp"
#include "api/shape_inputs.hpp"
#include "api/state.hpp"
#include "core/classes.hpp"
#include "learn/shapes/model.hpp"

namespace taskdict::v1 {
namespace {

Index copies_of_each(const CopyPlan& plan) {
  return std::ssize(plan.transformations) * std::ssize(plan.strengths);
}

// Each shape, followed by its transformed copies, as the command `train` orders and seeds them.
std::vector<DescriptorSet> load_with_copies(Call& call, const ShapeInputs& inputs,
                                            const JobConfig& config) {
  const CopyPlan& plan = config.shape_protocol.augment;
  const Index each = 1 + copies_of_each(plan);
  const std::vector<std::string> names = inputs.names_in_folder();
  std::vector<DescriptorSet> shapes(each * inputs.size());
  call.begin("describing", std::ssize(shapes));
  call.for_each(std::ssize(shapes), [&](Index place) {
    const Index i = place / each;
    if (place % each == 0) {
      shapes[place] = inputs.load(i, config.shapes);
      return;
    }
    const auto [kind, strength] = std::div(place % each - 1, std::ssize(plan.strengths));
    const TriangleMesh original = inputs.mesh(i);
    const TriangleMesh copy =
        with_error_context(inputs.name(i), [&, kind = kind, strength = strength] {
          return seeded_copy(original, names[i], plan.transformations[kind],
                             static_cast<int>(plan.strengths[strength]), config.seed);
        });
    const MeshDescription description = inputs.describe(i, copy, config.shapes);
    shapes[place] = make_shape(description.descriptors, description.areas);
  });
  return shapes;
}

std::vector<int> classes_with_copies(const Labels& labels, Index shapes, const JobConfig& config) {
  const bool is_supervised = config.shapes.dictionary.method == ShapeMethod::supervised;
  const bool needs_labels = is_supervised || config.shapes.hash_bits > 0;
  if (labels.empty() && needs_labels)
    refuse("labels are needed by {}", is_supervised ? "the supervised method" : "hash.bits");
  if (!labels.empty() && std::ssize(labels) != shapes)
    refuse("labels has {} entries, but there are {} shapes", labels.size(), shapes);
  std::vector<int> classes;
  for (const int label : labels.empty() ? std::vector<int>(shapes) : number_classes(labels))
    classes.insert(classes.end(), 1 + copies_of_each(config.shape_protocol.augment), label);
  if (is_supervised) require_triplets(classes);
  return classes;
}

BagModel fit_shapes(Call& call, const std::vector<Shape>& shapes, const Labels& labels,
                    JobConfig config) {
  if (shapes.empty()) refuse("there are no shapes to learn from");
  TrainingSet set;
  set.labels = classes_with_copies(labels, std::ssize(shapes), config);
  Backend& backend = call.backend();
  const ShapeInputs inputs(shapes, call);
  inputs.advise_training(config.shapes, call);
  inputs.settle(config.shapes);
  if (copies_of_each(config.shape_protocol.augment) > 0)
    inputs.require_meshes("augment.transformations needs meshes");

  const std::vector<DescriptorSet> loaded = load_with_copies(call, inputs, config);
  set.shapes = pointers_to(loaded);
  TrainedBagModel trained =
      train_shape_model(set, config.shapes, Random(config.seed), {backend, call});
  add_hash(set, trained.model, Random(config.seed), {backend, call});
  trained.model.from_descriptor_files = inputs.mesh_count() == 0;
  return std::move(trained.model);
}

Matrix<float> bags_of(Call& call, const BagModel& model, const std::vector<Shape>& shapes) {
  Backend& backend = call.backend();
  const ShapeInputs inputs(shapes, call);
  inputs.require_dimension(model.dimension(), "the model");
  inputs.check_sizes(model.options, call);
  if (model.from_descriptor_files && inputs.mesh_count() > 0) {
    refuse(
        "the model was fitted to descriptors, so it cannot describe a mesh; give it descriptors "
        "that were made in the same way");
  }
  if (!model.from_descriptor_files && inputs.mesh_count() < inputs.size()) {
    call.warn(
        "the model was fitted to meshes; descriptors give the right bags only if they were made "
        "with its settings");
  }

  // Only this many shapes are described at a time.
  constexpr Index group = 256;
  Matrix<float> bags(inputs.size(), model.dictionary.rows());
  call.begin("encoding", inputs.size());
  for (Index first = 0; first < inputs.size(); first += group) {
    std::vector<DescriptorSet> some(std::min(group, inputs.size() - first));
    call.for_each(std::ssize(some),
                  [&](Index i) { some[i] = inputs.load(first + i, model.options); });
    std::ranges::copy(encode_shapes(backend, model, pointers_to(some)).values(), &bags(first, 0));
  }
  return bags;
}

}  // namespace

ShapeModel ShapeModel::fit(const std::vector<Shape>& shapes, const Labels& labels,
                           const Config& config, const Context& context) {
  return ShapeModel(State{guarded(context, [&](Call& call) {
    return fit_shapes(call, shapes, labels, resolved(config, Task::shapes));
  })});
}

ShapeModel ShapeModel::load(const std::filesystem::path& file) {
  return ShapeModel(State::from_file(file, Task::shapes));
}

ShapeModel ShapeModel::from_bytes(const std::string& bytes) {
  return ShapeModel(State::from_bytes(bytes, Task::shapes));
}

Matrix<float> ShapeModel::encode(const std::vector<Shape>& shapes, const Context& context) const {
  return guarded(context,
                 [&](Call& call) { return published(bags_of(call, state().shapes(), shapes)); });
}

Matrix<std::uint8_t> ShapeModel::encode_bits(const std::vector<Shape>& shapes,
                                             const Context& context) const {
  return guarded(context, [&](Call& call) {
    const BagModel& model = state().shapes();
    if (model.hash.bits() == 0) refuse("the model has no binary codes; fit it with hash.bits");
    if (shapes.empty()) return Matrix<std::uint8_t>(0, model.hash.bits());
    return published(hash_bags(call.backend(), model.hash, bags_of(call, model, shapes)));
  });
}

}  // namespace taskdict::v1
