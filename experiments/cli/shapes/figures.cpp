#include "datasets/figures.hpp"

#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "io/mesh/mesh_file.hpp"
#include "pipeline/config/config.hpp"

namespace taskdict::commands {

Outcome figures(const Arguments& arguments, Console& console) {
  const Index seed = load_config({}, arguments.assignments).seed;
  const Path folder = arguments.out;
  const Index poses = arguments.poses;
  const Index count = arguments.identities * poses;
  const auto label = [&](Index i) { return fmt::format("figure{:02}", i / poses); };
  const auto file = [&](Index i) { return fmt::format("{}-pose{:02}.off", label(i), i % poses); };

  check_output(folder / "labels.csv", arguments.overwrite);
  std::string table = "file,label\n";
  for (Index i = 0; i < count; ++i) {
    check_output(folder / file(i), arguments.overwrite);
    table += fmt::format("{},{}\n", file(i), label(i));
  }
  console.for_each("posing", count, [&](Index i) {
    write_off(folder / file(i), make_figure(seed, i / poses, i % poses));
  });
  write_bytes(folder / "labels.csv", table);
  return {{{"out", arguments.out}, {"identities", arguments.identities}, {"poses", poses}},
          fmt::format("Wrote {} figures in {} poses each to {}\n", arguments.identities, poses,
                      arguments.out)};
}

}  // namespace taskdict::commands
