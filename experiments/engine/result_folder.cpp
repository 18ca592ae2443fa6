#include "engine/result_folder.hpp"

#include "cli/outputs.hpp"
#include "files/shape_files.hpp"

namespace taskdict {

namespace {

constexpr int record_version = 1;

Path new_folder(const Arguments& arguments) {
  const Path data = std::filesystem::weakly_canonical(std::filesystem::absolute(arguments.data));
  const std::string name =
      fmt::format("runs/{}-{}", Path(arguments.config).stem().string(),
                  (data.has_filename() ? data : data.parent_path()).filename().string());
  Path folder = name;
  for (int i = 2; exists(folder); ++i) folder = fmt::format("{}-{}", name, i);
  return folder;
}

// JSON writes a NaN as null.
double number_of(const Json& json) {
  return json.is_null() ? NAN : json.get<double>();
}

std::vector<double> numbers_of(const Json& list) {
  std::vector<double> numbers(list.size());
  std::ranges::transform(list, numbers.begin(), number_of);
  return numbers;
}

Json record_to_json(const Record& record) {
  Json json = {{"chosen", record.chosen},
               {"seconds", record.seconds},
               {"scores", Json::array()},
               {"curves", Json::array()}};
  for (const auto& [part, metric, value] : record.scores) {
    json["scores"].push_back({{"part", part}, {"metric", metric}, {"value", value}});
  }
  for (const auto& [title, x_label, y_label, x, y] : record.curves) {
    json["curves"].push_back(
        {{"title", title}, {"x_label", x_label}, {"y_label", y_label}, {"x", x}, {"y", y}});
  }
  return json;
}

Record record_from_json(const Json& json) {
  Record record{{}, {}, json.at("seconds"), json.at("chosen")};
  for (const Json& score : json.at("scores")) {
    record.scores.push_back({score.at("part"), score.at("metric"), number_of(score.at("value"))});
  }
  for (const Json& curve : json.at("curves")) {
    record.curves.push_back({curve.at("title"), curve.at("x_label"), curve.at("y_label"),
                             numbers_of(curve.at("x")), numbers_of(curve.at("y"))});
  }
  return record;
}

std::string first_difference(const std::string& before, const std::string& now) {
  const std::size_t at = std::ranges::mismatch(before, now).in1 - before.begin();
  const std::size_t start = at == 0 ? 0 : before.rfind('\n', at - 1) + 1;
  const auto line = [&](const std::string& text) {
    return text.substr(start, text.find('\n', start) - start);
  };
  return fmt::format("it has \"{}\" where this run has \"{}\"", line(before), line(now));
}

}  // namespace

ResultFolder::ResultFolder(const Arguments& arguments, const Config& config)
    : path_(arguments.out.empty() ? new_folder(arguments) : Path(arguments.out)),
      config_(to_toml(config)),
      resumes_(arguments.resume && exists(path_ / "config.toml")) {
  if (arguments.resume && (arguments.out.empty() || arguments.overwrite)) {
    throw InputError("--resume needs the --out of the earlier run, and no --overwrite");
  }
  for (const Path& earlier : earlier_results())
    check_output(earlier, arguments.overwrite || resumes_);
  const auto is_input = [&](const Path& earlier) {
    std::error_code missing;
    return equivalent(earlier, config.feature_protocol.dictionary, missing);
  };
  if (std::ranges::any_of(earlier_results(), is_input)) {
    throw InputError(
        "{}: the run would replace the model that it starts from; choose another --out",
        config.feature_protocol.dictionary);
  }
  const Path resolved = path_ / "config.toml";
  if (!exists(resolved) || read_bytes(resolved) == config_) return;
  if (resumes_) {
    throw InputError("{}: cannot resume with other settings: {}", resolved.string(),
                     first_difference(read_bytes(resolved), config_));
  }
  if (equivalent(resolved, arguments.config)) {
    throw InputError(
        "{}: the run would replace its own config with the resolved one; choose another --out",
        arguments.config);
  }
}

std::vector<Path> ResultFolder::earlier_results() const {
  std::vector<Path> files = {path_ / "metrics.json", path_ / "config.toml", path_ / "splits.json",
                             path_ / "report.html"};
  for (const char* kind : {"trials", "splits", "models", "rankings", "losses"}) {
    if (std::error_code error; !is_directory(path_ / kind, error)) continue;
    for (const Path& earlier : visible_entries(path_ / kind)) {
      if (earlier.filename().string().find("-split") != std::string::npos) files.push_back(earlier);
    }
  }
  // Plots, tables and meshes have names of any kind, so only those that were listed are ours.
  if (const Path list = file("trials", "report", "json"); exists(list)) {
    for (const Json& name : Json::parse(read_bytes(list), nullptr, false)) {
      const Path listed = name.is_string() ? name.get<std::string>() : "";
      const Path kind = listed.parent_path();
      if (kind == "plots" || kind == "tables" || kind == "meshes") files.push_back(path_ / listed);
    }
    files.push_back(list);
  }
  return files;
}

Path ResultFolder::file(const std::string& kind, const std::string& name,
                        const std::string& extension) const {
  return path_ / kind / (name + "." + extension);
}

std::optional<Record> ResultFolder::recall(const std::string& name, std::uint64_t data) const {
  const Path kept = file("trials", name, "json");
  if (!resumes_ || !exists(kept)) return std::nullopt;
  try {
    const Json json = Json::parse(read_bytes(kept));
    if (json.at("version") != record_version || json.at("program") != TASKDICT_VERSION) {
      throw InputError("{}: cannot resume a run of taskdict {}", kept.string(),
                       json.at("program").get<std::string>());
    }
    if (json.at("data") != fmt::format("{:016x}", data)) {
      throw InputError("{}: cannot resume with other data than this trial had", kept.string());
    }
    for (const std::string written : json.at("files")) {
      if (!exists(path_ / written)) return std::nullopt;
    }
    return record_from_json(json);
  } catch (const Json::exception&) {
    return std::nullopt;  // A damaged record costs only its trial.
  }
}

void ResultFolder::store(const std::string& name, std::uint64_t data, const Record& record,
                         std::span<const Trial::File> files) {
  if (!std::exchange(has_started_, true) && !resumes_) {
    for (const Path& earlier : earlier_results()) std::filesystem::remove(earlier);
    write_bytes(path_ / "config.toml", config_);
  }
  Json json = {{"version", record_version},
               {"program", TASKDICT_VERSION},
               {"data", fmt::format("{:016x}", data)},
               {"files", Json::array()}};
  for (const auto& [kind, extension, write] : files) {
    write(file(kind, name, extension));
    json["files"].push_back(file(kind, name, extension).lexically_relative(path_).string());
  }
  json.update(record_to_json(record));
  write_bytes(file("trials", name, "json"),
              json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void ResultFolder::finish(std::span<const Json> splits, const report::Document& document,
                          const Json& metrics) const {
  write_bytes(path_ / "splits.json", dump(splits.front()));
  for (std::size_t i = 1; i < splits.size(); ++i) {
    if (splits[i] == splits.front()) continue;
    write_bytes(file("splits", fmt::format("setting{}-splits", i + 1), "json"), dump(splits[i]));
  }
  Json listed = Json::array();
  for (const Path& written : report::write_report(document, path_))
    listed.push_back(written.string());
  write_bytes(file("trials", "report", "json"), dump(listed));
  write_bytes(path_ / "metrics.json", dump(metrics));
}

}  // namespace taskdict
