#include "cli/model_output.hpp"
#include "cli/outputs.hpp"
#include "cli/shapes/inputs.hpp"
#include "core/error.hpp"
#include "learn/shapes/keys.hpp"
#include "learn/shapes/model.hpp"
#include "protocols/shape_refs.hpp"

namespace taskdict::commands {
namespace {

// Each rank describes the files that it has read, and their copies.
std::vector<const DescriptorSet*> describe_share(const Inputs& inputs, const CopyPlan& augment,
                                                 const DescriptorSet& elsewhere, ShapeStore& store,
                                                 Console& console) {
  const std::span entries = inputs.entries();
  const std::vector<Index>& own = inputs.share();
  const Index first = own.empty() ? 0 : own.front();
  std::vector<const DescriptorSet*> shapes(with_copies(entries.first(first), augment).size(),
                                           &elsewhere);
  const std::vector<ShapeRef> held = with_copies(entries.subspan(first, own.size()), augment);
  std::ranges::copy(shapes_in(store.get(held, console)), std::back_inserter(shapes));
  shapes.resize(with_copies(entries, augment).size(), &elsewhere);
  console.ranks().meet();
  return shapes;
}

}  // namespace

Outcome train_shapes(const Arguments& arguments, const JobConfig& config, Console& console) {
  check_apart(arguments.out, Path(arguments.data) / config.shape_protocol.labels);
  const ModelOutput output(arguments, console);
  const std::unique_ptr<Backend> backend = console.open(arguments.device);
  const Inputs inputs(list_labelled(arguments.data, config, console), arguments, console);
  ShapeOptions options = config.shapes;
  inputs.advise_training(options, console);
  inputs.settle(options);
  const ShapeMethod method = options.dictionary.method;
  const CopyPlan& augment = config.shape_protocol.augment;
  const std::vector<ShapeRef> refs = with_copies(inputs.entries(), augment);
  with_error_context(arguments.data, [&] {
    require_copyable(inputs.entries(), augment, "augment");
    if (method == ShapeMethod::supervised) require_triplets(labels_of(refs));
  });

  TrainedBagModel trained;
  double describe_seconds = 0;
  double train_seconds = 0;
  output.train(config, inputs.fingerprint(), *backend, [&](Checkpoint& checkpoint) {
    Stopwatch stopwatch;
    ShapeStore store(options, config.seed, arguments.cache);
    const DescriptorSet elsewhere = shape_elsewhere(inputs.dimension(options));
    const TrainingSet set = {describe_share(inputs, augment, elsewhere, store, console),
                             labels_of(refs)};
    describe_seconds = stopwatch.lap();
    trained = train_shape_model(set, options, Random(config.seed),
                                {*backend, console, console.ranks(), checkpoint});
    add_hash(set, trained.model, Random(config.seed), {*backend, console, console.ranks()});
    train_seconds = stopwatch.lap();
    trained.model.from_descriptor_files = !inputs.has_meshes();
    return to_stored(trained.model);
  });

  const auto& [model, history] = trained;
  const Index copies = std::ssize(refs) - inputs.size();
  Outcome outcome;
  outcome.json = {
      {"model", arguments.out},
      {"method", name_of(method, shape_method_names())},
      {"shapes", inputs.size()},
      {"copies", copies},
      {"atoms", model.dictionary.rows()},
      {"dimension", model.dictionary.cols()},
      {"bits", model.hash.bits()},
      {"seed", config.seed},
      {"device", backend->name()},
      {"timings", {{"describe_seconds", describe_seconds}, {"train_seconds", train_seconds}}},
      {"skipped", inputs.skipped()},
      {"loss", Json::array()}};
  for (const StepRecord& step : history) outcome.json["loss"].push_back(step.loss);
  outcome.text =
      fmt::format("Learnt {} atoms from {} shapes{} on {} in {:.1f} s.\n", model.dictionary.rows(),
                  inputs.size(), copies == 0 ? "" : fmt::format(" and {} copies", copies),
                  backend->name(), describe_seconds + train_seconds);
  if (!history.empty()) {
    outcome.text += fmt::format("The triplet loss went from {:.4f} to {:.4f}.\n",
                                history.front().loss, history.back().loss);
  }
  outcome.text += fmt::format("{}Wrote {}\n", inputs.skipped_note(), arguments.out);
  return outcome;
}

}  // namespace taskdict::commands
