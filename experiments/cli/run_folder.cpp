#include "cli/run_folder.hpp"

#include <fmt/format.h>

#include "cli/outputs.hpp"
#include "core/error.hpp"
#include "files/shape_files.hpp"
#include "shapes/model_file.hpp"

namespace taskdict {
namespace {

constexpr Index matches_listed = 10;

Path new_folder(const Arguments& arguments) {
  const Path data =
      std::filesystem::weakly_canonical(std::filesystem::absolute(arguments.data) / ".");
  const std::string name =
      fmt::format("runs/{}-{}", Path(arguments.config).stem().string(),
                  (data.has_filename() ? data : data.parent_path()).filename().string());
  Path folder = name;
  for (int i = 2; exists(folder); ++i) folder = fmt::format("{}-{}", name, i);
  return folder;
}

Json names_of(std::span<const ShapeEntry> shapes, std::span<const Index> members) {
  Json names = Json::array();
  for (const Index i : members) names.push_back(shapes[i].name);
  return names;
}

std::string rankings_table(const Matrix<double>& bags, std::span<const ShapeEntry> shapes) {
  std::vector<std::string> lines(bags.rows());
  parallel_for(bags.rows(), [&](Index query) {
    const std::vector<Match> ranking = rank_others(bags, query, Metric::l1);
    for (Index rank = 0; rank < std::min(matches_listed, std::ssize(ranking)); ++rank) {
      const ShapeEntry& match = shapes[ranking[rank].sample];
      lines[query] += fmt::format("{},{},{},{:.6g},{:d}\n", csv_cell(shapes[query].name), rank + 1,
                                  csv_cell(match.name), ranking[rank].distance,
                                  match.label == shapes[query].label);
    }
  });
  return fmt::format("query,rank,match,distance,relevant\n{}", fmt::join(lines, ""));
}

std::string loss_table(std::span<const StepRecord> history) {
  std::string table = "step,loss,violating\n";
  for (Index t = 0; t < std::ssize(history); ++t) {
    table += fmt::format("{},{:.6g},{:.6g}\n", t + 1, history[t].loss, history[t].violating);
  }
  return table;
}

}  // namespace

RunFolder::RunFolder(const Arguments& arguments)
    : path_(arguments.out.empty() ? new_folder(arguments) : Path(arguments.out)) {
  check_output(path_ / "metrics.json", arguments.overwrite);
  for (const Path& file : earlier_results()) check_output(file, arguments.overwrite);
}

std::vector<Path> RunFolder::earlier_results() const {
  std::vector<Path> files = {path_ / "metrics.json", path_ / "config.toml", path_ / "splits.json"};
  for (const char* kind : {"models", "rankings", "losses"}) {
    if (!is_directory(path_ / kind)) continue;
    for (const Path& file : visible_entries(path_ / kind)) {
      if (file.filename().string().find("-split") != std::string::npos) files.push_back(file);
    }
  }
  return files;
}

void RunFolder::start(const Config& config, std::span<const ShapeEntry> shapes,
                      std::span<const Split> splits) const {
  for (const Path& file : earlier_results()) std::filesystem::remove(file);
  write_bytes(path_ / "config.toml", to_toml(config));
  Json listed = Json::array();
  for (const Split& split : splits) {
    listed.push_back(
        {{"train", names_of(shapes, split.train)}, {"test", names_of(shapes, split.test)}});
  }
  write_bytes(path_ / "splits.json", dump(listed));
}

void RunFolder::store(const std::string& method, Index split, const Trial& trial,
                      std::span<const ShapeEntry> test) const {
  const std::string name = fmt::format("{}-split{}", method, split + 1);
  write_model(path_ / "models" / (name + ".model"), trial.trained.model);
  write_bytes(path_ / "rankings" / (name + ".csv"), rankings_table(trial.bags, test));
  if (trial.trained.history.empty()) return;
  write_bytes(path_ / "losses" / (name + ".csv"), loss_table(trial.trained.history));
}

void RunFolder::finish(const Json& metrics) const {
  write_bytes(path_ / "metrics.json", dump(metrics));
}

}  // namespace taskdict
