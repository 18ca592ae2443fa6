#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <new>

#include "backend/cluster.hpp"
#include "backend/devices.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "core/error.hpp"
#include "core/interruption.hpp"
#include "core/parallel.hpp"

namespace taskdict {
namespace {

// Rank 0 runs any other command alone.
bool is_spread(const Arguments& arguments) {
  const Command command = arguments.command;
  if (command == commands::encode) return read_model(arguments.model).task == Task::shapes;
  return command == commands::run || command == commands::train || command == commands::describe;
}

void check_apart_from_inputs(const Arguments& arguments) {
  std::vector<Path> inputs = {arguments.data,   arguments.model, arguments.input,
                              arguments.labels, arguments.names, arguments.dictionary};
  inputs.insert(inputs.end(), arguments.inputs.begin(), arguments.inputs.end());
  check_apart(std::array{Path(arguments.out.path)}, inputs);
}

// Each of several ranks takes a GPU of its own. `doctor` opens the GPU itself, to report on it.
std::unique_ptr<Backend> open_device(const Arguments& arguments, const Communicator& ranks,
                                     Console& console) {
  const bool is_alone = ranks.count() == 1;
  const auto warn = [&](const std::string& warning) {
    console.warn(is_alone ? warning : fmt::format("rank {}: {}", ranks.own(), warning));
  };
  return make_backend(arguments.command == commands::doctor ? Device::cpu : arguments.device, warn,
                      is_alone ? -1 : static_cast<int>(ranks.own_on_machine()));
}

void choose_thread_count(const Arguments& arguments, const Cluster& cluster) {
  if (arguments.threads > 0) {
    set_thread_count(arguments.threads);
  } else if (std::getenv("OMP_NUM_THREADS") == nullptr) {
    set_thread_count(thread_count() / static_cast<int>(cluster.sharing_cores()));
  }
}

int execute(int argc, const char* const* argv, Cluster& cluster) {
  const bool leads = cluster.own() == 0;
  if (!leads) std::cout.setstate(std::ios::failbit);  // The help is printed once.
  const std::optional<Arguments> arguments = parse_arguments(argc, argv);
  if (!arguments) return 0;
  stop_cleanly_on_signals();
  check_apart_from_inputs(*arguments);
  choose_thread_count(*arguments, cluster);

  Communicator& ranks = cluster.count() > 1 && is_spread(*arguments) ? cluster : alone();
  const bool others_idle = ranks.count() < cluster.count();
  if (others_idle && !leads) return 0;
  const Outcome outcome = [&] {
    Console console(ranks);  // Erases its bar before the result is printed.
    if (others_idle) console.warn("this command is not spread over ranks, so rank 0 runs it alone");
    const std::unique_ptr<Backend> backend = open_device(*arguments, ranks, console);
    return arguments->command(*arguments, {*backend, console, ranks});
  }();
  ranks.meet();
  if (!leads) return 0;
  fmt::print("{}", arguments->json ? dump(outcome.json) : outcome.text);
  if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write to standard output");
  return outcome.status;
}

// An error on any rank is thrown on all.
int execute_together(int argc, const char* const* argv, Cluster& cluster) {
  int status = 0;
  std::exception_ptr failure;
  try {
    status = execute(argc, argv, cluster);
  } catch (const std::bad_alloc&) {
    failure = std::make_exception_ptr(std::runtime_error("out of memory"));
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  cluster.end(failure);
  return status;
}

}  // namespace
}  // namespace taskdict

int main(int argc, char** argv) {
  // It outlives the error's message, since mpirun ends all ranks as soon as one exits in failure.
  std::unique_ptr<taskdict::Cluster> cluster;
  try {
    cluster = taskdict::join_cluster();
    return taskdict::execute_together(argc, argv, *cluster);
  } catch (const std::exception& error) {
    if (!cluster || cluster->own() == 0) std::fprintf(stderr, "error: %s\n", error.what());
    return dynamic_cast<const taskdict::InputError*>(&error) != nullptr ? 2 : 1;
  }
}
