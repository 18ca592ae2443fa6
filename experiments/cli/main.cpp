#include <cstdio>
#include <new>

#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "core/error.hpp"
#include "core/interruption.hpp"
#include "core/parallel.hpp"

namespace taskdict {
namespace {

Outcome learn(const Arguments& arguments, Console& console) {
  const Config config = load_config(arguments.config, arguments.assignments);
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

int execute(int argc, const char* const* argv) {
  const std::optional<Arguments> arguments = parse_arguments(argc, argv);
  if (!arguments) return 0;
  stop_cleanly_on_signals();
  check_apart_from_inputs(*arguments);
  if (arguments->threads > 0) set_thread_count(arguments->threads);
  const Outcome outcome = [&] {
    Console console;  // Erases its bar before the result is printed.
    return dispatch(*arguments, console);
  }();
  fmt::print("{}", arguments->json ? dump(outcome.json) : outcome.text);
  if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write to standard output");
  return outcome.status;
}

int fail(const char* message, int status) {
  std::fprintf(stderr, "error: %s\n", message);
  return status;
}

}  // namespace
}  // namespace taskdict

int main(int argc, char** argv) {
  try {
    return taskdict::execute(argc, argv);
  } catch (const taskdict::InputError& error) {
    return taskdict::fail(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return taskdict::fail("out of memory", 1);
  } catch (const std::exception& error) {
    return taskdict::fail(error.what(), 1);
  }
}
