// Fails each call to the runtime and the libraries in turn.
#include <regex>
#include <set>

#include "backend/code_search.hpp"
#include "cuda/machine_fixture.hpp"

namespace taskdict {
namespace {

/// The calls and kernels in the back end's sources, but for those that give something back or only
/// describe an error.
std::set<std::string> calls_in_the_sources() {
  const std::regex call(R"re((?:\b(cu(?:da|blas|solver)[A-Z]\w+)\(|thrust::(\w+)\(policy|)re"
                        R"re(\(stream_?,\s+(?:limits_?,\s+)?"(\w+)"))re");
  const std::regex exempt("Free|Error|String");
  std::set<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(TASKDICT_SOURCE_DIR "/cuda")) {
    if (file.path().extension() == ".cmake") continue;
    const std::string text = read_bytes(file.path());
    for (std::sregex_iterator at(text.begin(), text.end(), call), end; at != end; ++at) {
      const std::string name =
          (*at)[3].matched ? fmt::format("of {}", at->str(3)) : at->str((*at)[1].matched ? 1 : 2);
      if (!std::regex_search(name, exempt)) names.insert(name);
    }
  }
  return names;
}

}  // namespace

class Failure : public Machine {
 protected:
  /// Runs `work` again and again, each time after `prepare`, and fails one call later each time.
  void fail_each_call(const std::function<void()>& prepare, const std::function<void()>& work) {
    for (bool failed = true; failed; ++calls_before_failure_) {
      backend.reset();
      machine() = {};
      prepare();
      const std::string message = message_of(work);
      failed = !machine().failed_call.empty();
      ASSERT_EQ(failed, !message.empty()) << machine().failed_call << message;
      ASSERT_THAT(message, testing::HasSubstr(machine().failed_call));
      ASSERT_EQ(emulator::allocated_bytes(), 0) << message;
      ASSERT_EQ(emulator::live_handles(), 0) << message;
      messages.insert(message);
    }
    calls_before_failure_ = 0;
  }

  /// The calls that no step makes.
  void make_the_other_calls() {
    auto copy = poisoned(signals.rows(), signals.cols());
    copy.copy_from(upload(signals));
    backend->multiply({nullptr, copy.rows(), 0}, {nullptr, 0, copy.cols()}, {}, copy.view());
    code(signals, dictionary, {.solver = Solver::fista, .iterations = 1});
    const Matrix<std::uint8_t> codes(3, 1);
    const std::vector<float> scales(3);
    nearest_codes(*backend, {Matrix<int>(1, 9), scales.data()}, codes, 2);
  }

  /// Without H, and in two blocks.
  void code_from_the_host() {
    HostCoder(*backend, dictionary, {.lambda = 2}).sparse_codes(signals);
  }

  std::set<std::string> messages;

 private:
  std::string message_of(const std::function<void()>& work) {
    std::string message;
    machine().calls_before_failure = calls_before_failure_;
    try {
      work();
      backend->synchronise();
    } catch (const std::runtime_error& error) {
      message = error.what();
    }
    machine().calls_before_failure = -1;  // A destructor can report nothing.
    backend.reset();
    return message;
  }

  int calls_before_failure_ = 0;
};

TEST_F(Failure, OfEveryCallAndLaunchIsNamedAndNothingLeaks) {
  const auto usual = [&] { backend = make_test_backend(); };
  const auto without_pools = [&] {
    machine().has_pools = false;
    backend = make_test_backend();
  };
  const auto with_arrays_on_the_host = [&] {
    machine().memory_bytes = 100;
    backend = gpu::make_cuda_backend({.staging_bytes = 16});
    machine() = {};
  };
  fail_each_call([] {}, usual);
  fail_each_call(usual, [&] { take_a_binary_step(); });
  fail_each_call(usual, [&] { take_a_shape_step(); });
  fail_each_call(usual, [&] { take_a_shape_step(5); });
  fail_each_call(usual, [&] { take_a_network_step(); });
  fail_each_call(usual, [&] { make_the_other_calls(); });
  fail_each_call([&] { backend = gpu::make_cuda_backend({.hessian_bytes = 0, .chunk_rows = 6}); },
                 [&] { code_from_the_host(); });
  fail_each_call(without_pools, [&] { take_a_network_step(); });
  fail_each_call(with_arrays_on_the_host, [&] { make_the_other_calls(); });

  const std::set<std::string> calls = calls_in_the_sources();
  EXPECT_THAT(calls, testing::IsSupersetOf({"cudaMalloc", "cublasSgemm_64", "cusolverDnSpotrf",
                                            "upper_bound", "of active_set", "of shrink"}));
  for (const std::string& call : calls) {
    EXPECT_THAT(messages,
                testing::Contains(testing::ContainsRegex(fmt::format("{}( of .*)? failed", call))));
  }
}

TEST_F(Failure, ToFindANetworkItsScratchNamesTheCallAndLeavesTheBackEndUsable) {
  const NetworkProblem problem({100, 3, 40, 2}, random);
  const auto runs_out = testing::ThrowsMessage<std::runtime_error>(
      testing::ContainsRegex("cudaMallocFromPoolAsync of [0-9]+ bytes failed: out of memory"));
  machine().memory_bytes = 30'000;
  EXPECT_THAT([&] { problem.codes(*backend); }, runs_out);
  EXPECT_THAT([&] { problem.gradient(*backend); }, runs_out);
  machine().memory_bytes = 1'000'000;
  expect_plain_answers(problem, *backend);
}

}  // namespace taskdict
