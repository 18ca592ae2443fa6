#include "runner/result_folder.hpp"

#include "io/dataset/shape_folder.hpp"
#include "pipeline/attributes/training.hpp"
#include "pipeline/resuming.hpp"

namespace taskdict {
namespace {

constexpr const char* replacement_folder = ".replacement";

Path new_folder(const ExperimentFiles& files) {
  const Path data = std::filesystem::weakly_canonical(std::filesystem::absolute(files.data));
  const std::string name =
      fmt::format("runs/{}-{}", Path(files.config).stem().string(),
                  (data.has_filename() ? data : data.parent_path()).filename().string());
  Path folder = name;
  for (int i = 2; exists(folder); ++i) folder = fmt::format("{}-{}", name, i);
  return folder;
}

std::string first_differing_line(const std::string& before, const std::string& now) {
  const std::size_t at = std::ranges::mismatch(before, now).in1 - before.begin();
  const std::size_t start = at == 0 ? 0 : before.rfind('\n', at - 1) + 1;
  const auto line = [&](const std::string& text) {
    return text.substr(start, text.find('\n', start) - start);
  };
  return fmt::format("it has \"{}\" where this run has \"{}\"", line(before), line(now));
}

void require_same_config(const Path& resolved, const JobConfig& config) {
  const std::string text = to_toml(config);
  if (read_bytes(resolved) == text) return;
  const JobConfig earlier = load_stored_config(resolved);
  if (to_toml(earlier) == text) return;
  const std::string key = first_difference(earlier, config);
  throw input_error("{}: cannot resume with other settings: {}", resolved.string(),
                    key.empty() ? first_differing_line(to_toml(earlier), text) : key);
}

void check_apart_from_shapes(const Path& results, const Path& data) {
  for (const Path& folder : {results, results / "meshes"}) {
    if (std::error_code absent; !equivalent(folder, data, absent)) continue;
    throw input_error("{}: the report's meshes would lie among the data; choose another --out",
                      data.string());
  }
}

// By the names that `Experiment` gives to trials, and `finish` to splits.
bool is_result(const std::string& kind, const std::string& name) {
  static const std::map<std::string, std::string> endings = {
      {"trials", "json"}, {"models", "model"}, {"rankings", "csv"}, {"losses", "csv"}};
  const std::size_t mark = name.rfind("-split");
  if (mark == name.npos) return false;
  if (kind == "splits") return name.starts_with("setting") && name.ends_with("-splits.json");
  const std::size_t first = mark + std::string_view("-split").size();
  const std::size_t dot = name.find_first_not_of("0123456789", first);
  if (dot == first || dot == name.npos) return false;
  return name.substr(dot) == "." + endings.at(kind) ||
         (kind == "trials" && name.ends_with(".checkpoint"));
}

// What a run may have written, relative to its folder. The file that marks its end comes first.
std::vector<Path> results_in(const Path& folder) {
  std::vector<Path> files = {"metrics.json", "config.toml", "splits.json", "report.html"};
  for (const char* kind : {"trials", "splits", "models", "rankings", "losses"}) {
    if (std::error_code error; !is_directory(folder / kind, error)) continue;
    for (const Path& entry : visible_entries(folder / kind)) {
      if (is_result(kind, entry.filename())) files.push_back(kind / entry.filename());
    }
  }
  // Plots, tables and meshes have names of any kind, so only those that were listed are ours.
  if (const Path list = "trials/report.json"; exists(folder / list)) {
    for (const Json& name : Json::parse(read_bytes(folder / list), nullptr, false)) {
      const Path listed = name.is_string() ? name.get<std::string>() : "";
      const Path kind = listed.parent_path();
      if (kind == "plots" || kind == "tables" || kind == "meshes") files.push_back(listed);
    }
    files.push_back(list);
  }
  return files;
}

}  // namespace

ResultFolder::ResultFolder(const ExperimentFiles& files, const JobConfig& config, const Run& run)
    : run_(run),
      path_(files.out.path.empty() ? new_folder(files) : Path(files.out.path)),
      config_(to_toml(config)) {
  if (files.out.resume && files.out.path.empty())
    throw input_error("--resume needs the --out of the earlier run");
  if (config.task == Task::shapes) check_apart_from_shapes(path_, files.data);
  run.ranks.meet();  // All must have chosen the new folder's name before it is there.
  if (run.leads()) reservation_.emplace(path_, path_ / ".lock");
  run.ranks.meet();

  const auto is_there = [&](const Path& name) { return exists(path_ / name); };
  const bool replaces = is_there(Path(replacement_folder) / "config.toml") ||
                        (!files.out.resume && std::ranges::any_of(results_in(path_), is_there));
  work_ = replaces ? path_ / replacement_folder : path_;
  resumes_ = files.out.resume && exists(work_ / "config.toml");

  check_earlier_results(files, config);
  if (resumes_) require_same_config(work_ / "config.toml", config);
}

void ResultFolder::check_earlier_results(const ExperimentFiles& files,
                                         const JobConfig& config) const {
  const bool is_unfinished = exists(path_ / replacement_folder / "config.toml") ||
                             (exists(path_ / "trials") && !exists(path_ / "metrics.json") &&
                              !visible_entries(path_ / "trials").empty());
  if (is_unfinished && !files.out.resume && !files.out.overwrite) {
    throw input_error(
        "{}: an earlier run stopped here; add --resume to go on, or --overwrite to start afresh",
        path_.string());
  }
  for (const Path& name : results_in(path_)) {
    // A run that stopped in its first trial has left only a checkpoint.
    const bool is_resumed = resumes_ || (files.out.resume && name.extension() == ".checkpoint");
    check_output(path_ / name, files.out.overwrite || is_resumed);
    const std::string& start = config.feature_protocol.dictionary;
    if (std::error_code missing; equivalent(path_ / name, start, missing)) {
      throw input_error(
          "{}: the run would replace the model that it starts from; choose another --out", start);
    }
  }
  std::vector<Path> results = results_in(path_);
  for (Path& name : results) name = path_ / name;
  std::vector<Path> inputs = config.task == Task::shapes
                                 ? std::vector{Path(files.data) / config.shape_protocol.labels}
                                 : input_files(files.data, config);
  std::erase_if(inputs, [](const Path& input) { return is_directory(input); });
  if (!config.files.empty())
    inputs.insert(inputs.end(), config.files.begin(), config.files.end() - 1);
  if (!resumes_) check_apart(results, inputs);
  const Path resolved = path_ / "config.toml";
  if (!resumes_ && exists(resolved) && equivalent(resolved, files.config) &&
      read_bytes(resolved) != config_) {
    throw input_error(
        "{}: the run would replace its own config with the resolved one; choose another --out",
        files.config);
  }
}

Path ResultFolder::file(const std::string& kind, const std::string& name,
                        const std::string& extension) const {
  return work_ / kind / (name + "." + extension);
}

Path ResultFolder::checkpoint(const std::string& name, std::size_t candidate) const {
  return file("trials", name, fmt::format("{}.checkpoint", candidate));
}

// In place, the config waits for the first trial, so that a run which fails at once leaves nothing.
void ResultFolder::begin() const {
  if (work_ == path_ || resumes_) return;
  remove_all(work_);
  write_config();
}

void ResultFolder::write_config() const {
  if (!exists(work_ / "config.toml")) write_bytes(work_ / "config.toml", config_);
}

std::optional<Record> ResultFolder::recall(const std::string& name, std::uint64_t data) const {
  const Path kept = file("trials", name, "json");
  if (!resumes_ || !exists(kept)) return std::nullopt;
  try {
    const Json json = Json::parse(read_bytes(kept));
    if (const Index version = json.at("version"); version > record_format_version) {
      throw input_error(
          "{}: its format has version {}, and this taskdict reads up to {}: use a newer one",
          kept.string(), version, record_format_version);
    }
    if (json.at("data") != fmt::format("{:016x}", data)) {
      throw input_error("{}: cannot resume with other data than this trial had", kept.string());
    }
    for (const std::string written : json.at("files")) {
      if (!exists(work_ / written)) return std::nullopt;
    }
    compare_with_earlier(json.at("program"), json.at("device"), run_);
    return record_from_json(json);
  } catch (const Json::exception&) {
    return std::nullopt;  // A damaged record costs only its trial.
  }
}

void ResultFolder::store(const std::string& name, std::uint64_t data, const Record& record,
                         std::span<const Trial::File> files) const {
  write_config();
  Json json = {{"version", record_format_version},
               {"program", TASKDICT_VERSION},
               {"device", run_.backend.name()},
               {"data", fmt::format("{:016x}", data)},
               {"files", Json::array()}};
  for (const auto& [kind, extension, write] : files) {
    write(file(kind, name, extension));
    json["files"].push_back(file(kind, name, extension).lexically_relative(work_).string());
  }
  json.update(record_to_json(record));
  write_bytes(file("trials", name, "json"),
              json.dump(-1, ' ', false, Json::error_handler_t::replace));
  remove_checkpoints(name + ".");
}

void ResultFolder::remove_checkpoints(const std::string& prefix) const {
  for (const Path& entry : visible_entries(work_ / "trials")) {
    if (entry.extension() == ".checkpoint" && entry.filename().string().starts_with(prefix))
      remove(entry);
  }
}

void ResultFolder::finish(std::span<const Json> splits, const report::Document& document,
                          const Json& metrics) const {
  write_bytes(work_ / "splits.json", dump(splits.front()));
  for (std::size_t i = 1; i < splits.size(); ++i) {
    if (splits[i] == splits.front()) continue;
    write_bytes(file("splits", fmt::format("setting{}-splits", i + 1), "json"), dump(splits[i]));
  }
  Json listed = Json::array();
  for (const Path& written : report::write_report(document, work_))
    listed.push_back(written.string());
  write_bytes(file("trials", "report", "json"), dump(listed));
  remove_checkpoints("");
  write_bytes(work_ / "metrics.json", dump(metrics));
  if (work_ != path_) replace_earlier_results();
}

// The new config moves last but for the metrics, so a run that is killed here resumes as any other.
void ResultFolder::replace_earlier_results() const {
  std::vector<Path> names = results_in(work_);
  std::ranges::reverse(names);
  for (const Path& name : names) create_directories((path_ / name).parent_path());
  for (const Path& name : results_in(path_)) remove(path_ / name);
  for (const Path& name : names) {
    std::error_code on_another_disk;
    rename(work_ / name, path_ / name, on_another_disk);
    if (on_another_disk) write_bytes(path_ / name, read_bytes(work_ / name));
  }
  remove_all(work_);
}

}  // namespace taskdict
