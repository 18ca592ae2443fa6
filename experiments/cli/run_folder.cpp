#include "cli/run_folder.hpp"

#include "cli/outputs.hpp"
#include "files/shape_files.hpp"

namespace taskdict {
namespace {

Path new_folder(const Arguments& arguments) {
  const Path data = std::filesystem::weakly_canonical(std::filesystem::absolute(arguments.data));
  const std::string name =
      fmt::format("runs/{}-{}", Path(arguments.config).stem().string(),
                  (data.has_filename() ? data : data.parent_path()).filename().string());
  Path folder = name;
  for (int i = 2; exists(folder); ++i) folder = fmt::format("{}-{}", name, i);
  return folder;
}

}  // namespace

RunFolder::RunFolder(const Arguments& arguments, const Config& config)
    : arguments_(arguments),
      config_(config),
      path_(arguments.out.empty() ? new_folder(arguments) : Path(arguments.out)) {
  for (const Path& file : earlier_results()) check_output(file, arguments.overwrite);
  const Path resolved = path_ / "config.toml";
  if (exists(resolved) && equivalent(resolved, arguments.config) &&
      read_bytes(resolved) != to_toml(config)) {
    throw InputError(
        "{}: the run would replace its own config with the resolved one; choose another --out",
        arguments.config);
  }
}

std::vector<Path> RunFolder::earlier_results() const {
  std::vector<Path> files = {path_ / "metrics.json", path_ / "config.toml", path_ / "splits.json"};
  for (const char* kind : {"models", "rankings", "losses"}) {
    if (std::error_code error; !is_directory(path_ / kind, error)) continue;
    for (const Path& file : visible_entries(path_ / kind)) {
      if (file.filename().string().find("-split") != std::string::npos) files.push_back(file);
    }
  }
  return files;
}

Path RunFolder::trial_file(const std::string& kind, const std::string& method, Index split,
                           const std::string& extension) {
  if (!has_started_) {
    for (const Path& file : earlier_results()) std::filesystem::remove(file);
    write_bytes(path_ / "config.toml", to_toml(config_));
    has_started_ = true;
  }
  return path_ / kind / fmt::format("{}-split{}.{}", method, split + 1, extension);
}

Outcome RunFolder::finish(const Backend& backend, const Json& splits, const Json& details,
                          const Results& results) const {
  Json metrics = {{"version", TASKDICT_VERSION}, {"seed", config_.seed},
                  {"device", backend.name()},    {"threads", thread_count()},
                  {"data", arguments_.data},     {"out", path_.string()}};
  metrics.update(details);
  metrics["timings"]["total_seconds"] = stopwatch_.seconds();
  metrics["results"] = results.to_json();
  write_bytes(path_ / "splits.json", dump(splits));
  write_bytes(path_ / "metrics.json", dump(metrics));
  return {metrics,
          fmt::format("On data not trained on, mean of {} split(s):\n{}Took {:.1f} s. The models "
                      "and metrics.json are in {}\n",
                      config_.splits, results.to_table(), stopwatch_.seconds(), path_.string())};
}

}  // namespace taskdict
