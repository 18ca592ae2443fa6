// Ranks over MPI. Every call starts with a roll call, in which each rank says what it has come for.
// A rank that has failed answers the others' next roll call, and so they all learn of it.
#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <cstring>
#include <thread>

#include "backend/cluster.hpp"
#include "core/error.hpp"
#include "core/stopwatch.hpp"

namespace taskdict {
namespace {

constexpr double seconds_of_spinning = 1e-3;
constexpr double seconds_between_checks = 0.05;

enum class Purpose : Index { floats, doubles, gather, broadcast, check, end, bad_input, failure };

struct Answer {
  Purpose purpose;
  Index size;

  bool has_failed() const { return purpose == Purpose::bad_input || purpose == Purpose::failure; }
};

// MPI's own wait spins, which takes a core from the ranks that are waited for if cores are short.
void wait_politely(MPI_Request request) {
  const Stopwatch stopwatch;
  for (int is_done = 0; MPI_Test(&request, &is_done, MPI_STATUS_IGNORE), is_done == 0;) {
    if (const double waited = stopwatch.seconds(); waited > seconds_of_spinning)
      std::this_thread::sleep_for(std::chrono::duration<double>(std::min(waited / 20, 0.01)));
  }
}

class MpiCluster final : public Cluster {
 public:
  explicit MpiCluster(Index piece) : piece_(piece) {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    allows_threads_ = provided >= MPI_THREAD_SERIALIZED;
    MPI_Comm_size(MPI_COMM_WORLD, &count_);
    MPI_Comm_rank(MPI_COMM_WORLD, &own_);
    survey_machine();
  }
  MpiCluster(const MpiCluster&) = delete;
  MpiCluster& operator=(const MpiCluster&) = delete;
  ~MpiCluster() override { MPI_Finalize(); }

  Index count() const override { return count_; }
  Index own() const override { return own_; }
  Index own_on_machine() const override { return own_on_machine_; }
  Index sharing_cores() const override { return sharing_cores_; }

  void sum(std::span<float> values) override { add(Purpose::floats, MPI_FLOAT, values); }
  void sum(std::span<double> values) override { add(Purpose::doubles, MPI_DOUBLE, values); }

  std::vector<std::string> gather(std::string_view bytes) override {
    const std::vector<Answer> answers = call_roll({Purpose::gather, std::ssize(bytes)});
    const Index longest = std::ranges::max(answers, {}, &Answer::size).size;
    const Index share = std::max<Index>(1, piece_ / count_);
    std::vector<std::string> parts(count_);
    std::vector<int> sizes(count_);
    std::vector<int> starts(count_ + 1);
    std::string round;
    for (int rank = 0; rank < count_; ++rank) parts[rank].reserve(answers[rank].size);
    for (Index done = 0; done < longest; done += share) {
      for (int rank = 0; rank < count_; ++rank) {
        sizes[rank] = static_cast<int>(std::clamp<Index>(answers[rank].size - done, 0, share));
        starts[rank + 1] = starts[rank] + sizes[rank];
      }
      round.resize(starts.back());
      MPI_Allgatherv(bytes.data() + parts[own_].size(), sizes[own_], MPI_BYTE, round.data(),
                     sizes.data(), starts.data(), MPI_BYTE, MPI_COMM_WORLD);
      for (int rank = 0; rank < count_; ++rank)
        parts[rank].append(round, starts[rank], sizes[rank]);
    }
    return parts;
  }

  void broadcast(std::string& bytes, Index source) override {
    bytes.resize(call_roll({Purpose::broadcast, std::ssize(bytes)})[source].size);
    spread(bytes, static_cast<int>(source));
  }

  void check() override {
    if (failure_) std::rethrow_exception(failure_);
    if (!allows_threads_ || since_check_.seconds() < seconds_between_checks) return;
    since_check_.lap();
    int has_notice = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &has_notice, MPI_STATUS_IGNORE);
    if (has_notice != 0) call_roll({Purpose::check, 0});
  }

  void end(const std::exception_ptr& failure) override {
    if (failure_) std::rethrow_exception(failure_);
    Purpose purpose = Purpose::end;
    try {
      Cluster::end(failure);
    } catch (const std::exception& error) {
      const bool is_input = dynamic_cast<const InputError*>(&error) != nullptr;
      purpose = is_input ? Purpose::bad_input : Purpose::failure;
      message_ = error.what();
      send_notices();
    }
    call_roll({purpose, std::ssize(message_)});
  }

 private:
  void survey_machine() {
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, own_, MPI_INFO_NULL, &machine);
    int neighbours = 0;
    MPI_Comm_size(machine, &neighbours);
    MPI_Comm_rank(machine, &own_on_machine_);
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0) std::memset(&cores, 0xff, sizeof cores);
    std::vector<cpu_set_t> all(neighbours);
    MPI_Allgather(&cores, sizeof cores, MPI_BYTE, all.data(), sizeof cores, MPI_BYTE, machine);
    MPI_Comm_free(&machine);
    for (cpu_set_t& theirs : all) {
      CPU_AND(&theirs, &theirs, &cores);
      sharing_cores_ += CPU_COUNT(&theirs) > 0 ? 1 : 0;
    }
  }

  // MPI_Allreduce does not promise every rank the same bits.
  template <class T>
  void add(Purpose purpose, MPI_Datatype type, std::span<T> values) {
    const std::vector<Answer> answers = call_roll({purpose, std::ssize(values)});
    require_equal(answers, &Answer::size);
    in_pieces(values, [&](T* piece, int size) {
      MPI_Reduce(own_ == 0 ? MPI_IN_PLACE : piece, own_ == 0 ? piece : nullptr, size, type, MPI_SUM,
                 0, MPI_COMM_WORLD);
      MPI_Bcast(piece, size, type, 0, MPI_COMM_WORLD);
    });
  }

  void spread(std::span<char> bytes, int source) const {
    in_pieces(bytes, [&](char* piece, int size) {
      MPI_Bcast(piece, size, MPI_BYTE, source, MPI_COMM_WORLD);
    });
  }

  template <class T, class Move>
  void in_pieces(std::span<T> items, const Move& move) const {
    const std::size_t most = piece_ / sizeof(T);
    for (std::size_t first = 0; first < items.size(); first += most)
      move(&items[first], static_cast<int>(std::min(most, items.size() - first)));
  }

  std::vector<Answer> call_roll(Answer own) {
    if (failure_) std::rethrow_exception(failure_);
    std::vector<Answer> answers(count_);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallgather(&own, sizeof own, MPI_BYTE, answers.data(), sizeof own, MPI_BYTE, MPI_COMM_WORLD,
                   &request);
    wait_politely(request);
    if (std::ranges::any_of(answers, &Answer::has_failed)) take_up_failure(answers);
    require_equal(answers, &Answer::purpose);
    return answers;
  }

  template <class Field>
  void require_equal(std::span<const Answer> answers, Field Answer::* field) {
    if (std::ranges::count(answers, answers.front().*field, field) == count_) return;
    fail(std::runtime_error(
        "the ranks are out of step: all must have one version, command line and data"));
  }

  // Empty messages, by which `check` finds that a roll call is waiting.
  void send_notices() {
    for (int rank = 0; rank < count_; ++rank)
      MPI_Isend(nullptr, 0, MPI_BYTE, rank, 0, MPI_COMM_WORLD, &notices_.emplace_back());
  }

  [[noreturn]] void take_up_failure(std::span<const Answer> answers) {
    int first = 0;
    for (int rank = count_ - 1; rank >= 0; --rank) {
      if (!answers[rank].has_failed()) continue;
      MPI_Recv(nullptr, 0, MPI_BYTE, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      first = rank;
    }
    MPI_Waitall(static_cast<int>(notices_.size()), notices_.data(), MPI_STATUSES_IGNORE);
    message_.resize(answers[first].size);
    spread(message_, first);
    if (answers[first].purpose == Purpose::bad_input) fail(input_error("{}", message_));
    fail(std::runtime_error(message_));
  }

  template <class Error>
  [[noreturn]] void fail(const Error& error) {
    failure_ = std::make_exception_ptr(error);
    std::rethrow_exception(failure_);
  }

  Index piece_;
  bool allows_threads_ = false;
  int count_ = 0;
  int own_ = 0;
  int own_on_machine_ = 0;
  Index sharing_cores_ = 0;
  Stopwatch since_check_;
  std::string message_;
  std::vector<MPI_Request> notices_;
  std::exception_ptr failure_;  // Once the ranks agree on one, every call throws it.
};

}  // namespace
}  // namespace taskdict

taskdict::Cluster* taskdict_join_mpi(taskdict::Index piece) {
  return new taskdict::MpiCluster(piece);
}
