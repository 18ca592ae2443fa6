#include "learn/shapes/keys.hpp"

#include "core/error.hpp"

namespace taskdict {
namespace {

void bind_heat_times(KeyTable& settings, const std::string& section, HeatTimes& times) {
  settings.bind(section + ".first_time", times.first, {-60, 60});
  settings.bind(section + ".last_time", times.last, {-60, 60});
  settings.bind(section + ".times", times.count, 2, 10'000);
}

void bind_geometry(KeyTable& settings, ShapeOptions& options) {
  settings.bind("mesh.scaling", options.scaling,
                {{"each", Scaling::each}, {"collection", Scaling::collection}});
  settings.bind("mesh.area", options.describe.area, above_zero);
  settings.bind("mesh.max_faces", options.describe.spectrum.max_faces, 0);
  settings.bind("mesh.eigenpairs", options.describe.spectrum.eigenpairs, 2, 10'000);
  settings.bind("mesh.laplacian", options.describe.spectrum.laplacian,
                {{"cotangent", LaplacianKind::cotangent}, {"delaunay", LaplacianKind::delaunay}});

  settings.bind("mesh.remesh", options.describe.spectrum.remesh);

  DescriptorOptions& descriptor = options.describe.descriptor;
  const Names<DescriptorKind> kinds = {
      {"sihks", DescriptorKind::sihks}, {"hks", DescriptorKind::hks}, {"wks", DescriptorKind::wks}};
  Names<DescriptorKind> first_kinds = kinds;
  first_kinds.insert(first_kinds.end(),
                     {{"points", DescriptorKind::points}, {"auto", DescriptorKind::automatic}});
  settings.bind("descriptor.kind", descriptor.kind, first_kinds);
  settings.bind("descriptor.join", descriptor.joined, kinds, true);
  settings.bind("descriptor.normalise_files", options.normalise_files);
  bind_heat_times(settings, "descriptor.sihks", descriptor.sihks_times);
  settings.bind("descriptor.sihks.frequencies", descriptor.sihks_frequencies, 1, 5'000);
  bind_heat_times(settings, "descriptor.hks", descriptor.hks_times);
  settings.bind("descriptor.wks.energies", descriptor.wks_energies, 2, 10'000);
  settings.bind("descriptor.wks.width", descriptor.wks_width, above_zero);
}

void bind_training(KeyTable& settings, TrainingOptions& training) {
  settings.bind("training.optimiser", training.optimiser,
                {{"adam", Optimiser::adam}, {"sgd", Optimiser::sgd}});
  settings.bind("training.shapes", training.shapes, 4, 1024);
  settings.bind("training.vertices", training.vertices, 0);
  settings.bind("training.resample_every", training.resample_every, 1);
  settings.bind("training.adam.steps", training.adam.steps, 0);
  settings.bind("training.adam.rate", training.adam.rate, {0, 1, true});
  settings.bind("training.sgd.steps", training.sgd.steps, 0);
  settings.bind("training.sgd.rate", training.sgd.rate, {0, 1000, true});
  settings.bind("training.sgd.decay_after", training.sgd.decay_after, 1);
  settings.bind("training.sgd.triplets", training.sgd.triplets, 1);
}

void check_heat_times(const std::string& section, const HeatTimes& times) {
  if (times.first < times.last) return;
  throw input_error("{0}.first_time ({1}) must be below {0}.last_time ({2})", section, times.first,
                    times.last);
}

}  // namespace

const Names<ShapeMethod>& shape_method_names() {
  static const Names<ShapeMethod> names = {{"vq", ShapeMethod::vq},
                                           {"unsupervised", ShapeMethod::unsupervised},
                                           {"supervised", ShapeMethod::supervised}};
  return names;
}

void bind_keys(KeyTable& settings, ShapeOptions& options) {
  bind_geometry(settings, options);
  settings.bind("dictionary.method", options.dictionary.method, shape_method_names());
  settings.bind("dictionary.atoms", options.dictionary.atoms, 1, most_shape_atoms);
  // Counts of samples are summed in float32, which is exact up to 2²⁴.
  settings.bind("dictionary.samples", options.dictionary.samples, 1, 16'000'000);
  settings.bind("dictionary.iterations", options.dictionary.iterations, 1);
  settings.bind("dictionary.softness", options.dictionary.softness, {0, 1000});
  bind_keys(settings, options.coding);
  settings.bind("pooling.kind", options.pooling,
                {{"atan", Pooling::atan}, {"mean", Pooling::mean}, {"moments", Pooling::moments}});
  settings.bind(
      "pooling.weights", options.weighting,
      {{"none", Weighting::none}, {"idf", Weighting::idf}, {"learnt", Weighting::learnt}});
  settings.bind("loss.alpha", options.loss.alpha, {0, 1});
  settings.bind("loss.margin", options.loss.margin, above_zero);
  settings.bind("distance.kind", options.loss.metric,
                {{"l1", Metric::l1}, {"l2", Metric::l2}, {"chi2", Metric::chi2}});
  bind_training(settings, options.training);
  settings.bind("filters.learn", options.filters.learn);
  settings.bind("filters.count", options.filters.count, 0, 10'000);
  settings.bind("filters.rate", options.filters.rate, {0, 1, true});
  settings.bind("encoder.layers", options.encoder.layers, 0, 16);
  settings.bind("encoder.imitation_steps", options.encoder.imitation_steps, 0);
  settings.bind("encoder.steps", options.encoder.steps, 0);
  settings.bind("encoder.rate", options.encoder.rate, {0, 1, true});
  settings.bind("metric.learn", options.metric.learn);
  settings.bind("metric.views", options.metric.views,
                {{"spectral", ViewFamily::spectral},
                 {"points", ViewFamily::points},
                 {"upright", ViewFamily::upright},
                 {"size", ViewFamily::size}},
                /*may_be_empty=*/true);
  settings.bind("hash.bits", options.hash_bits, 0, 1024);
}

void check_together(const ShapeOptions& options) {
  const DescriptorOptions& descriptor = options.describe.descriptor;
  check_heat_times("descriptor.sihks", descriptor.sihks_times);
  check_heat_times("descriptor.hks", descriptor.hks_times);
  if (2 * descriptor.sihks_frequencies > descriptor.sihks_times.count) {
    throw input_error(
        "descriptor.sihks.frequencies ({}) must be at most half of descriptor.sihks.times ({})",
        descriptor.sihks_frequencies, descriptor.sihks_times.count);
  }
  if (std::ranges::count(descriptor.joined, descriptor.kind) > 0) {
    throw input_error(
        "descriptor.join lists the kinds to add, and must not repeat descriptor.kind");
  }
  if (descriptor.kind == DescriptorKind::points && !descriptor.joined.empty())
    throw input_error(
        "descriptor.join adds kinds at the vertices, which descriptor.kind = \"points\" does not "
        "use");
  if (options.filters.learn && !options.normalise_files) {
    throw input_error(
        "learnt filters give descriptors of unit norm, so descriptor.normalise_files = false needs "
        "filters.learn = false");
  }
  if (const Index faces = options.describe.spectrum.max_faces; faces > 0 && faces < 4) {
    throw input_error("mesh.max_faces must be 0, for no decimation, or at least 4, not {}", faces);
  }
  if (options.dictionary.samples < options.dictionary.atoms) {
    throw input_error("dictionary.samples ({}) must be at least dictionary.atoms ({})",
                      options.dictionary.samples, options.dictionary.atoms);
  }
}

Words descriptor_settings(ShapeOptions options) {
  if (options.describe.descriptor.kind == DescriptorKind::points)
    return {"descriptor.kind = \"points\""};
  KeyTable table;
  bind_geometry(table, options);
  Words kinds = std::get<Words>(table.get("descriptor.join"));
  kinds.push_back(std::get<std::string>(table.get("descriptor.kind")));
  Words lines;
  for (const std::string& key : table.keys()) {
    const std::size_t first = key.find('.') + 1;
    const std::size_t second = key.find('.', first);
    const bool is_idle =
        second != key.npos && std::ranges::count(kinds, key.substr(first, second - first)) == 0;
    if (!is_idle && key != "descriptor.normalise_files")
      lines.push_back(key + " = " + to_text(table.get(key)));
  }
  if (options.describe.scale > 0)
    lines.push_back(fmt::format("collection_scale = {:.6g}", options.describe.scale));
  return lines;
}

}  // namespace taskdict
