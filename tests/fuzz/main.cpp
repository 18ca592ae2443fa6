// fuzz SEED ROUNDS [FILE]
//
// Gives each reader, or only that of the format with this file name, ROUNDS mutants of small files.
// It must accept each, or throw an InputError that names the file, soon and with no large
// allocation. Whatever ends the program otherwise, the input is left in the folder that it printed.
#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <set>

#include "core/error.hpp"
#include "formats.hpp"
#include "mutation.hpp"

namespace taskdict {
namespace {

/// Twice the largest matrix of doubles that a tiny sparse file may ask for.
constexpr std::size_t largest_allocation = 1 << 28;
constexpr unsigned most_seconds_an_input = 120;
const pid_t own_process = getpid();

/// The message of the refusal; empty if the input is accepted.
std::string outcome_of(const FuzzedFormat& format, const std::string& input, const Path& folder) {
  const Path path = folder / format.file;
  std::filesystem::remove(path);  // Truncating a file makes some file systems flush it.
  std::ofstream(path, std::ios::binary) << (format.wrap ? format.wrap(input) : input);
  alarm(most_seconds_an_input);
  try {
    format.read(path);
    return "";
  } catch (const InputError& error) {
    if (!std::string_view(error.what()).starts_with(folder.native())) throw;
    return error.what() + folder.native().size();
  }
}

/// The first letters of a message outside its quotes, which tell roughly where it was thrown.
std::string kind_of_message(std::string_view message) {
  std::string kind;
  bool is_quoted = false;
  for (const char letter : message) {
    if (letter == '\'') is_quoted = !is_quoted;
    if (!is_quoted && letter >= 'a' && letter <= 'z') kind += letter;
  }
  return kind.substr(0, 48);
}

void fuzz(const FuzzedFormat& format, Index rounds, Random random, const Path& folder) {
  constexpr std::size_t longest_parent = 1 << 13;
  fmt::print("{:<22}", format.file);
  std::fflush(stdout);
  for (const std::string& seed : format.seeds) {
    const std::string refusal = outcome_of(format, seed, folder);
    if (!refusal.empty()) throw std::logic_error("a seed is refused: " + refusal);
  }
  // Mutants that reach a new message breed, and so do a few that are accepted.
  std::vector<std::string> parents = format.seeds;
  std::set<std::string> kinds;
  Index accepted = 0;
  const auto any_parent = [&] {
    return parents[random.below(random.below(2) == 0 ? format.seeds.size() : parents.size())];
  };
  for (Index round = 0; round < rounds; ++round) {
    const std::string other = any_parent();
    const std::string mutant = mutated(any_parent(), other, random);
    const std::string refusal = outcome_of(format, mutant, folder);
    const bool breeds =
        refusal.empty() ? ++accepted % 16 == 0 : kinds.insert(kind_of_message(refusal)).second;
    if (breeds && mutant.size() <= longest_parent) parents.push_back(mutant);
  }
  fmt::print("{:>8} mutants {:>8} accepted {:>5} kinds of refusal\n", rounds, accepted,
             kinds.size());
  std::filesystem::remove(folder / format.file);
}

}  // namespace
}  // namespace taskdict

void* operator new(std::size_t size) {
  void* memory = size <= taskdict::largest_allocation ? std::malloc(size) : nullptr;
  if (memory != nullptr) return memory;
  std::fprintf(stderr, "\nan allocation of %zu bytes\n", size);
  std::abort();
}
void* operator new(std::size_t size, const std::nothrow_t& /*unused*/) noexcept {
  return operator new(size);
}
void operator delete(void* memory) noexcept {
  std::free(memory);
}
void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}

/// AddressSanitizer calls this before a report. In a reader's child process nobody would see that,
/// and writing it can deadlock for want of memory.
extern "C" void __asan_on_error() {
  if (getpid() != taskdict::own_process) _exit(EXIT_FAILURE);
}

int main(int argc, char** argv) try {
  using namespace taskdict;
  if (argc < 3 || argc > 4) throw std::invalid_argument("usage: fuzz SEED ROUNDS [FILE]");
  const Random random(std::stoull(argv[1]));
  const Index rounds = std::stoll(argv[2]);
  std::string folder = std::filesystem::temp_directory_path() / "taskdict-fuzz-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw std::runtime_error("cannot create " + folder);
  fmt::print("An input that fails is left in {}\n", folder);

  bool is_found = false;
  for (const FuzzedFormat& format : fuzzed_formats(folder)) {
    if (argc == 4 && format.file != argv[3]) continue;
    is_found = true;
    fuzz(format, rounds / format.cost, random.fork(format.file), folder);
  }
  std::filesystem::remove_all(folder);
  if (!is_found) throw std::invalid_argument("no format has that file name");
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::fprintf(stderr, "\n%s\n", error.what());
  return EXIT_FAILURE;
}
