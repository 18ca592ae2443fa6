#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <new>

#include "backend/cluster.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "core/error.hpp"
#include "core/interruption.hpp"
#include "core/parallel.hpp"

namespace taskdict {
namespace {

Outcome learn(const Arguments& arguments, Console& console) {
  const JobConfig config = load_config(arguments.config, arguments.assignments);
  const bool runs = arguments.command == Command::run;
  if (config.task == Task::shapes) {
    return (runs ? commands::run_shapes : commands::train_shapes)(arguments, config, console);
  }
  return (runs ? commands::run_features : commands::train_features)(arguments, config, console);
}

Outcome encode(const Arguments& arguments, Console& console) {
  const StoredModel model = read_model(arguments.model);
  return (model.task == Task::shapes ? commands::encode_shapes : commands::encode_features)(
      arguments, model, console);
}

Outcome dispatch(const Arguments& arguments, Console& console) {
  switch (arguments.command) {
    case Command::run:
    case Command::train:
      return learn(arguments, console);
    case Command::encode:
      return encode(arguments, console);
    case Command::predict:
      return commands::predict(arguments, console);
    case Command::index:
      return commands::index(arguments, console);
    case Command::query:
      return commands::query(arguments, console);
    case Command::evaluate:
      return commands::evaluate(arguments, console);
    case Command::describe:
      return commands::describe(arguments, console);
    case Command::perturb:
      return commands::perturb(arguments, console);
    case Command::code:
      return commands::code(arguments, console);
    case Command::inspect:
      return commands::inspect(arguments);
    case Command::doctor:
      return commands::doctor(arguments);
    case Command::figures:
      return commands::figures(arguments, console);
  }
  throw std::logic_error("unknown command");
}

// Rank 0 runs any other command alone.
bool is_spread(const Arguments& arguments) {
  const Command command = arguments.command;
  if (command == Command::encode) return read_model(arguments.model).task == Task::shapes;
  return command == Command::run || command == Command::train || command == Command::describe;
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
    return dispatch(*arguments, console);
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
