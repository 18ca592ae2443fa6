// Runs the program as a user does.
#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "io/array/matrix_file.hpp"
#include "support/support.hpp"

namespace taskdict {

class Program : public testing::Test {
 protected:
  struct Finished {
    int status;
    std::string out;
    std::string err;
  };

  /// In the scratch folder. $CONFIGS is the shipped configs, and $SHARED the reference folder.
  Finished run(const std::string& arguments) const {
    return shell(fmt::format("'{}' {}", TASKDICT_PROGRAM, arguments));
  }

  Finished shell(const std::string& command) const {
    // NOLINTNEXTLINE(bugprone-command-processor): the tests write shell commands.
    const int status = std::system(
        fmt::format("cd '{}' && CONFIGS='{}/configs' SHARED='{}' && {} >.out 2>.err",
                    folder.path().string(), TASKDICT_SOURCE_DIR, shared_path("").string(), command)
            .c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_bytes(folder / ".out"),
            read_bytes(folder / ".err")};
  }

  /// The JSON object of a command that must succeed.
  nlohmann::json ask(const std::string& arguments) const {
    const Finished finished = run(arguments + " --json");
    if (finished.status != 0) throw std::runtime_error(arguments + "\n" + finished.err);
    return nlohmann::json::parse(finished.out);
  }

  /// The message of a command that must be refused.
  std::string refusal(const std::string& arguments) const {
    const Finished finished = run(arguments);
    EXPECT_EQ(finished.status, 2) << arguments;
    EXPECT_EQ(finished.out, "") << arguments;
    return finished.err;
  }

  static double mean_of(const nlohmann::json& metrics, const std::string& method,
                        const std::string& metric = "map", const std::string& setting = "default") {
    for (const auto& result : metrics.at("results")) {
      if (result.at("method") == method && result.at("metric") == metric &&
          result.at("setting") == setting)
        return result.at("mean");
    }
    throw std::runtime_error("no " + metric + " for " + method);
  }

  Matrix<double> matrix(const std::string& name) const {
    return read_matrix<double>(folder / name);
  }

  ScratchFolder folder;
};

template <class... Parts>
auto Says(const Parts&... parts) {
  return testing::AllOf(testing::HasSubstr(parts)...);
}

}  // namespace taskdict
