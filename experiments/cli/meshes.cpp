// The commands that write a folder of meshes or descriptors.
#include "cli/commands.hpp"
#include "core/stopwatch.hpp"
#include "datasets/figures.hpp"
#include "io/mesh/mesh_file.hpp"
#include "pipeline/shapes/mesh_outputs.hpp"

namespace taskdict::commands {
namespace {

/// In one order and each once, however the flags list them.
CopyPlan chosen_copies(const Arguments& arguments) {
  const auto is_among = [](const std::string& word, const Words& chosen) {
    return chosen.empty() || std::ranges::count(chosen, word) > 0;
  };
  CopyPlan plan = {{}, {}};
  for (const auto& [name, transformation] : transformation_names()) {
    if (is_among(name, arguments.transformations)) plan.transformations.push_back(transformation);
  }
  for (int strength = 1; strength <= strongest; ++strength) {
    if (is_among(std::to_string(strength), arguments.strengths)) plan.strengths.push_back(strength);
  }
  return plan;
}

}  // namespace

Outcome describe(const Arguments& arguments, const Run& run) {
  const ShapeOptions options = load_config(arguments.config, arguments.assignments).shapes;
  const Stopwatch stopwatch;
  const auto [files, skipped, unchanged] =
      write_descriptions(arguments.inputs, options, arguments.reading, arguments.out, run);
  return {{{"files", files}, {"skipped", skipped}, {"seconds", stopwatch.seconds()}},
          fmt::format("{}Wrote the descriptors of {} mesh(es) to {}\n", left_out_note(skipped),
                      files.size(), arguments.out.path)};
}

Outcome perturb(const Arguments& arguments, const Run& run) {
  const Index seed = load_config({}, arguments.assignments).seed;
  const auto [files, skipped, unchanged] = write_copies(
      arguments.inputs, chosen_copies(arguments), seed, arguments.reading, arguments.out, run);
  return {{{"files", files}, {"unchanged", unchanged}, {"skipped", skipped}},
          fmt::format("{}Wrote {} transformed mesh(es) to {}\n", left_out_note(skipped),
                      files.size(), arguments.out.path)};
}

Outcome figures(const Arguments& arguments, const Run& run) {
  const Index seed = load_config({}, arguments.assignments).seed;
  const Path folder = arguments.out.path;
  const Index poses = arguments.poses;
  const Index count = arguments.identities * poses;
  const auto label = [&](Index i) { return fmt::format("figure{:02}", i / poses); };
  const auto file = [&](Index i) { return fmt::format("{}-pose{:02}.off", label(i), i % poses); };

  check_output(folder / "labels.csv", arguments.out.overwrite);
  std::string table = "file,label\n";
  for (Index i = 0; i < count; ++i) {
    check_output(folder / file(i), arguments.out.overwrite);
    table += fmt::format("{},{}\n", file(i), label(i));
  }
  run.for_each("posing", count, [&](Index i) {
    write_output(folder / file(i), encode_off(make_figure(seed, i / poses, i % poses)),
                 arguments.out.overwrite);
  });
  write_output(folder / "labels.csv", table, arguments.out.overwrite);
  return {{{"out", arguments.out.path}, {"identities", arguments.identities}, {"poses", poses}},
          fmt::format("Wrote {} figures in {} poses each to {}\n", arguments.identities, poses,
                      arguments.out.path)};
}

}  // namespace taskdict::commands
