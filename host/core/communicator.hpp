// The processes that share one piece of work.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "contract/matrix_view.hpp"

namespace taskdict {

/// Every rank makes the same calls in the same order, from one thread, and all get the same bits.
/// This base is one rank alone.
class Communicator {
 public:
  virtual ~Communicator() = default;

  virtual Index count() const { return 1; }
  /// From 0.
  virtual Index own() const { return 0; }
  /// The same among the ranks of this machine.
  virtual Index own_on_machine() const { return own(); }

  /// Replaces each value by its sum over the ranks.
  virtual void sum(std::span<float> /*values*/) {}
  virtual void sum(std::span<double> /*values*/) {}
  /// What each rank gave, in their order.
  virtual std::vector<std::string> gather(std::string_view bytes) { return {std::string(bytes)}; }
  /// Replaces `bytes` by those of the rank `source`.
  virtual void broadcast(std::string& /*bytes*/, Index /*source*/) {}
  /// Returns when every rank has come this far.
  void meet() { gather(""); }
  /// The largest that any rank gave.
  Index most(Index own) {
    for (const std::string& text : gather(std::to_string(own)))
      own = std::max<Index>(own, std::stoll(text));
    return own;
  }

  /// Throws the error of another rank, if one has failed. A rank calls it on its own, now and then
  /// in long work, from any thread but never from two at once.
  virtual void check() {}

  /// Items are dealt in order: a rank's share of `items` starts here, and ends at the next rank's.
  Index first_of(Index rank, Index items) const { return rank * items / count(); }
};

inline Communicator& alone() {
  static Communicator one;
  return one;
}

}  // namespace taskdict
