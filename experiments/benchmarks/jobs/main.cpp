// Times one of our jobs for the benchmark, and prints its figures as a JSON object.
//
//   taskdict_benchmarks JOB device=cpu|cuda threads=N warm_ups=N repeats=N out=FOLDER KEY=VALUE...
#include <cblas.h>

#include <cstdio>
#include <span>

#include "backend/devices.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "job.hpp"

namespace taskdict::benchmarks {
namespace {

void run_job(std::span<char*> words) {
  const std::map<std::string, Figures (*)(const Job&)> jobs = {{"code", code_signals},
                                                               {"sparse", code_sparsely},
                                                               {"online", learn_in_batches},
                                                               {"layer", run_both_passes},
                                                               {"unroll", unroll_signals},
                                                               {"steps", take_steps},
                                                               {"bags", encode_collection},
                                                               {"learn", learn_atoms},
                                                               {"eigenpairs", solve_eigenproblem},
                                                               {"points", describe_by_points},
                                                               {"bits", encode_bits},
                                                               {"search", search_codes},
                                                               {"weighted", search_by_weights},
                                                               {"product", multiply_matrices},
                                                               {"copy", move_bytes},
                                                               {"preprocess", preprocess_features}};
  if (words.empty() || !jobs.contains(words.front())) {
    throw input_error("expected JOB KEY=VALUE...; experiments/benchmark.sh runs this program");
  }
  std::map<std::string, std::string> arguments;
  for (const std::string word : words.subspan(1)) {
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos) throw input_error("{}: expected KEY=VALUE", word);
    arguments[word.substr(0, equals)] = word.substr(equals + 1);
  }

  const auto backend = make_backend(arguments["device"] == "cuda" ? Device::cuda : Device::cpu);
  const Job job(*backend, arguments);
  set_thread_count(static_cast<int>(job.count("threads")));
  const Figures figures = jobs.at(words.front())(job);
  fmt::print(R"({{"device": "{}", "blas": "{}")", backend->name(), openblas_get_config());
  for (const auto& [name, value] : figures) fmt::print(R"(, "{}": {})", name, value);
  fmt::print("}}\n");
}

}  // namespace
}  // namespace taskdict::benchmarks

int main(int argc, char** argv) {
  try {
    taskdict::benchmarks::run_job(std::span(argv, argc).subspan(1));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return dynamic_cast<const taskdict::InputError*>(&error) != nullptr ? 2 : 1;
  }
}
