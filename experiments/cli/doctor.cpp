#include "backend/cpu/cpu_backend.hpp"
#include "backend/self_check.hpp"
#include "cli/commands.hpp"
#include "core/error.hpp"

namespace taskdict::commands {
namespace {

void examine_gpu(Backend& gpu, Outcome& outcome) {
  Json& cuda = outcome.json["cuda"] = {{"available", true}, {"name", gpu.name()}};
  outcome.text += fmt::format("CUDA  {}\n", gpu.name());
  for (const Comparison& comparison : check_against_cpu(gpu)) {
    cuda["errors"][comparison.subject] = comparison.error;
    outcome.text += fmt::format("      {:<13} {:.1e} from the CPU: {}\n", comparison.subject,
                                comparison.error, comparison.passed() ? "ok" : "WRONG");
    if (!comparison.passed()) outcome.status = 1;
  }
  cuda["passed"] = outcome.status == 0;
  if (outcome.status == 0) outcome.json["device"] = gpu.name();
}

}  // namespace

Outcome doctor(const Arguments& arguments) {
  Outcome outcome;
  outcome.json = {
      {"version", TASKDICT_VERSION},
      {"device", "cpu"},
      {"cpu", {{"threads", thread_count()}, {"instruction_set", cpu_instruction_set()}}}};
  outcome.text = fmt::format("taskdict {}\nCPU   {} thread(s), {}\n", TASKDICT_VERSION,
                             thread_count(), cpu_instruction_set());
  if (arguments.device == Device::cpu) return outcome;
  try {
    examine_gpu(*make_backend(Device::cuda), outcome);
  } catch (const InputError& error) {
    if (arguments.device == Device::cuda) throw;
    outcome.json["cuda"] = {{"available", false}, {"reason", error.what()}};
    outcome.text += fmt::format("CUDA  {}\n", error.what());
  }
  outcome.text +=
      fmt::format("--device auto uses {}.\n", outcome.json["device"].get<std::string>());
  return outcome;
}

}  // namespace taskdict::commands
