// The commands, one a file.
#pragma once

#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "pipeline/config/config.hpp"

namespace taskdict {

using Json = nlohmann::ordered_json;

/// File names need not be UTF-8, which JSON must be.
inline std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

/// A line that counts the files under `skipped`; empty if there are none.
inline std::string left_out_note(const Json& skipped) {
  return skipped.empty() ? "" : fmt::format("Left out {} bad file(s).\n", skipped.size());
}

/// What a command prints: one or the other.
struct Outcome {
  Json json;
  std::string text;
  int status = 0;
};

namespace commands {

Outcome run_shapes(const Arguments& arguments, const JobConfig& config, Console& console);
Outcome train_shapes(const Arguments& arguments, const JobConfig& config, Console& console);
Outcome encode_shapes(const Arguments& arguments, const StoredModel& stored, Console& console);

Outcome run_features(const Arguments& arguments, const JobConfig& config, Console& console);
Outcome train_features(const Arguments& arguments, const JobConfig& config, Console& console);
Outcome encode_features(const Arguments& arguments, const StoredModel& stored, Console& console);
Outcome predict(const Arguments& arguments, Console& console);

Outcome index(const Arguments& arguments, Console& console);
Outcome query(const Arguments& arguments, Console& console);

Outcome evaluate(const Arguments& arguments, Console& console);
Outcome describe(const Arguments& arguments, Console& console);
Outcome perturb(const Arguments& arguments, Console& console);
Outcome code(const Arguments& arguments, Console& console);
Outcome inspect(const Arguments& arguments);
Outcome doctor(const Arguments& arguments);
Outcome figures(const Arguments& arguments, Console& console);

}  // namespace commands
}  // namespace taskdict
