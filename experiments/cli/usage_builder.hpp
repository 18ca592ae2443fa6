#pragma once

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"

namespace taskdict {

/// One command, with a method for each flag that several commands share.
class Usage {
 public:
  Usage(CLI::App& program, Arguments& arguments, Command command, const std::string& name,
        const std::string& purpose, const std::string& example)
      : app_(*program.add_subcommand(name, purpose)), arguments_(arguments) {
    app_.callback([&arguments, command] { arguments.command = command; });
    app_.footer("Example:\n  taskdict " + name + " " + example);
    app_.add_flag("--json", arguments.json, "Print the result as one JSON object")->group(general);
    app_.add_option("--threads", arguments.threads, "CPU threads [one a core]")
        ->check(CLI::Range(1, 4096).description(""))
        ->type_name("N")
        ->group(general);
  }

  template <class T>
  Usage& required(const std::string& name, const std::string& type, T& field,
                  const std::string& help) {
    app_.add_option(name, field, help)->required()->type_name(type);
    return *this;
  }

  Usage& optional(const std::string& name, const std::string& type, std::string& field,
                  const std::string& help) {
    app_.add_option(name, field, help)->type_name(type);
    return *this;
  }

  Usage& flag(const std::string& name, bool& field, const std::string& help) {
    app_.add_flag(name, field, help);
    return *this;
  }

  Usage& count(const std::string& name, Index& field, const std::string& help, Index least = 1,
               Index most = 10'000) {
    app_.add_option(name, field, fmt::format("{} [{}]", help, field))
        ->check(CLI::Range(least, most).description(""))
        ->type_name("N");
    return *this;
  }

  Usage& number(const std::string& name, std::optional<double>& field, const std::string& help) {
    app_.add_option_function<double>(
            name, [&field](double value) { field = value; }, help)
        ->check(CLI::Range(0.0, 1e30).description(""))
        ->type_name("X");
    return *this;
  }

  template <class Enum>
  Usage& choice(const std::string& name, Enum& field, const std::map<std::string, Enum>& values,
                const std::string& help) {
    const auto choose = [&field, values](const std::string& word) { field = values.at(word); };
    app_.add_option_function<std::string>(name, choose, help)
        ->check(CLI::IsMember(values))
        ->type_name("");
    return *this;
  }

  template <class Field>
  Usage& metric(Field& field, const std::string& help) {
    return choice<Field>("--metric", field, {metric_names().begin(), metric_names().end()}, help);
  }

  /// A metric, or "asymmetric".
  Usage& query_metric(const std::string& help) {
    std::map<std::string, std::optional<Metric>> values(metric_names().begin(),
                                                        metric_names().end());
    values["asymmetric"] = std::nullopt;
    const auto choose = [&query = arguments_.query, values](const std::string& word) {
      query.metric = values.at(word);
      query.asymmetric = !query.metric;
    };
    app_.add_option_function<std::string>("--metric", choose, help)
        ->check(CLI::IsMember(values))
        ->type_name("");
    return *this;
  }

  /// Some of `words`, separated by commas.
  Usage& subset(const std::string& name, std::vector<std::string>& field,
                const std::vector<std::string>& words, const std::string& help) {
    app_.add_option(name, field, help + ", separated by commas [all]")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember(words))
        ->type_name("");
    return *this;
  }

  /// A flag that is short for --set KEY=VALUE.
  Usage& key(const std::string& name, const std::string& type, const std::string& key,
             const std::string& help) {
    const auto assign = [&assignments = arguments_.assignments, key](const std::string& value) {
      assignments.push_back(key + "=" + value);
    };
    app_.add_option_function<std::string>(name, assign, help)->type_name(type);
    return *this;
  }

  Usage& key_flag(const std::string& name, const std::string& key, const std::string& help) {
    const auto assign = [&assignments = arguments_.assignments, key] {
      assignments.push_back(key + "=true");
    };
    app_.add_flag_callback(name, assign, help);
    return *this;
  }

  Usage& settings() {
    const auto assign = [&assignments =
                             arguments_.assignments](const std::vector<std::string>& all) {
      assignments.insert(assignments.begin(), all.begin(), all.end());
    };
    app_.add_option_function<std::vector<std::string>>("--set", assign,
                                                       "Change a config key; may be repeated")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    return *this;
  }

  Usage& seed() {
    return key("--seed", "N", "seed", "Seed of all random choices [0, unless a config sets it]");
  }

  Usage& device() {
    app_.preparse_callback(
        [&device = arguments_.device](std::size_t) { device = Device::automatic; });
    return choice("--device", arguments_.device,
                  {{"auto", Device::automatic}, {"cpu", Device::cpu}, {"cuda", Device::cuda}},
                  "auto takes a GPU if it passes a brief check against the CPU [auto]");
  }

  Usage& skips_bad() {
    return flag("--skip-bad", arguments_.reading.skip_bad,
                "Leave out unreadable files, and list them");
  }

  Usage& reads_meshes() {
    skips_bad();
    return optional("--cache", "DIR", arguments_.reading.cache,
                    "Keep the meshes' spectra here for reuse");
  }

  Usage& overwrites() {
    return flag("--overwrite", arguments_.out.overwrite, "Replace earlier output");
  }

 private:
  static constexpr const char* general = "Every command";
  CLI::App& app_;
  Arguments& arguments_;
};

}  // namespace taskdict
