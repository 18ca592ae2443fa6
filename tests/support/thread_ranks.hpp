// Ranks as threads of one process, so that tests of the learners need no MPI.
#pragma once

#include <algorithm>
#include <barrier>
#include <cstring>
#include <functional>
#include <future>

#include "core/communicator.hpp"
#include "core/parallel.hpp"
#include "support/support.hpp"

namespace taskdict {

class ThreadRanks final : public Communicator {
 public:
  /// Runs `work` on each of `count` ranks. All must throw, or none.
  static void run(Index count, const std::function<void(ThreadRanks&)>& work) {
    Board board{std::barrier<>(count), std::vector<std::string>(count)};
    std::vector<std::future<void>> threads(count);
    for (Index rank = 0; rank < count; ++rank) {
      threads[rank] = std::async(std::launch::async, [&, rank] {
        ThreadRanks ranks(board, rank);
        const Caller one_thread(1, [] {});
        work(ranks);
      });
    }
    for (std::future<void>& thread : threads) thread.get();
  }

  Index count() const override { return std::ssize(board_.notes); }
  Index own() const override { return own_; }
  void sum(std::span<float> values) override { add(values); }
  void sum(std::span<double> values) override { add(values); }

  std::vector<std::string> gather(std::string_view bytes) override {
    bytes_sent_ += bytes.size();
    board_.notes[own_] = bytes;
    board_.barrier.arrive_and_wait();
    std::vector<std::string> all = board_.notes;
    board_.barrier.arrive_and_wait();
    return all;
  }

  void broadcast(std::string& bytes, Index source) override {
    bytes = gather(source == own_ ? std::string_view(bytes) : "")[source];
  }

  /// By this rank, so far.
  std::size_t bytes_sent() const { return bytes_sent_; }

 private:
  struct Board {
    std::barrier<> barrier;
    std::vector<std::string> notes;
  };

  ThreadRanks(Board& board, Index own) : board_(board), own_(own) {}

  template <class T>
  void add(std::span<T> values) {
    const auto parts = gather({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
    std::ranges::fill(values, T{0});
    for (const std::string& part : parts) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        T term;
        std::memcpy(&term, &part.at(i * sizeof(T)), sizeof(T));
        values[i] += term;
      }
    }
  }

  Board& board_;
  Index own_;
  std::size_t bytes_sent_ = 0;
};

/// Each of `count` ranks must get the same bits, and so near to the results of one rank alone.
inline void expect_as_on_one_rank(
    Index count, double tolerance,
    const std::function<std::vector<Matrix<float>>(Communicator&)>& work) {
  const std::vector<Matrix<float>> expected = work(alone());
  std::vector<std::vector<Matrix<float>>> found(count);
  ThreadRanks::run(count, [&](Communicator& ranks) { found[ranks.own()] = work(ranks); });
  EXPECT_EQ(std::ranges::count(found, found.front()), count);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    EXPECT_LT(relative_error(found.front().at(i), expected[i]), tolerance)
        << "result " << i << " on " << count << " ranks";
  }
}

}  // namespace taskdict
