// A command takes its flags, calls the pipeline, and returns what to print.
#pragma once

#include "pipeline/row_names.hpp"
#include "pipeline/search/query.hpp"
#include "runner/trials.hpp"

namespace taskdict {

/// What a command prints: one or the other.
struct Outcome {
  Json json;
  std::string text;
  int status = 0;
};

struct Arguments;
using Command = Outcome (*)(const Arguments&, const Run&);

/// The command line. Each command reads the fields that `parse_arguments` offers it.
struct Arguments {
  Command command = nullptr;

  std::string config;
  Words assignments;  ///< KEY=VALUE, from --set and the flags that set a key.
  std::string data;
  std::string model;
  std::string input;
  Words inputs;
  std::string labels;
  std::string names;
  std::string dictionary;
  Words transformations;  ///< None means all,
  Words strengths;        ///< likewise.
  ReadOptions reading = {.skip_flag = "--skip-bad"};
  Output out;
  QueryOptions query;

  std::optional<Metric> metric;
  std::optional<double> distance;
  Device device = Device::cpu;  ///< For the commands that have no --device.
  int threads = 0;
  Index identities = 12;
  Index poses = 10;
  Index explain = 0;
  bool add = false;
  bool binary = false;
  bool packed = false;
  bool probabilities = false;
  bool vectors = false;
  bool json = false;
};

/// Empty after printing the help or the version. Throws InputError for bad usage.
std::optional<Arguments> parse_arguments(int argc, const char* const* argv);

/// A line that counts the files; empty if there are none.
inline std::string left_out_note(std::span<const SkippedFile> skipped) {
  return skipped.empty() ? "" : fmt::format("Left out {} bad file(s).\n", skipped.size());
}

namespace commands {

// learn.cpp
Outcome run(const Arguments& arguments, const Run& run);
Outcome train(const Arguments& arguments, const Run& run);
// encode.cpp
Outcome encode(const Arguments& arguments, const Run& run);
Outcome predict(const Arguments& arguments, const Run& run);
Outcome code(const Arguments& arguments, const Run& run);
// search.cpp
Outcome index(const Arguments& arguments, const Run& run);
Outcome query(const Arguments& arguments, const Run& run);
Outcome duplicates(const Arguments& arguments, const Run& run);
Outcome evaluate(const Arguments& arguments, const Run& run);
// meshes.cpp
Outcome describe(const Arguments& arguments, const Run& run);
Outcome perturb(const Arguments& arguments, const Run& run);
Outcome figures(const Arguments& arguments, const Run& run);
// inspect.cpp
Outcome inspect(const Arguments& arguments, const Run& run);
Outcome doctor(const Arguments& arguments, const Run& run);

}  // namespace commands
}  // namespace taskdict
