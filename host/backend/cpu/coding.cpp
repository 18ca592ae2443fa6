// Exact codes for a batch: where each signal starts, and which solver it gets.
#include "backend/cpu/active_set.hpp"
#include "backend/cpu/landmark_tree.hpp"
#include "backend/cpu/operations.hpp"
#include "backend/cpu/pivoting.hpp"
#include "backend/cpu/workspaces.hpp"

namespace taskdict::cpu {
namespace {

// No start depends on the order in which rows are solved.
class ExactCoder {
 public:
  ExactCoder(ConstView dictionary, const CodingOptions& options, RegionTable& table)
      : gram_(dictionary, options.lambda2),
        options_(options),
        table_(table),
        solvers_(gram_, options) {
    table.clear();
  }

  void code_warm(ConstView signals, View codes) {
    if (!supports_recur(codes)) {
      return descend(signals, codes, [&](Index i) { return codes.row(i); });
    }
    pivot(signals, codes, [](ConstView) { return std::vector<SignedSupport>(); });
  }

  // The landmarks get their own starts from landmarks in turn.
  void code_cold(ConstView signals, View codes) {
    if (signals.rows < LandmarkTree::least_signals) {
      return descend(signals, codes, [](Index) { return nullptr; });
    }
    const LandmarkTree tree(signals);
    Matrix<float> known(tree.landmarks().rows(), codes.cols);
    code_cold(tree.landmarks().view(), known.view());

    if (!supports_recur(known.view())) {
      return descend(signals, codes, [&](Index i) {
        const int leaf = tree.find_leaves(signals.slice(i, 1)).front();
        return tree.is_near(signals.row(i), leaf) ? known.row(leaf).data() : nullptr;
      });
    }
    const std::vector<SignedSupport> supports = supports_of(known.view());
    pivot(signals, codes, [&](ConstView block) {
      std::vector<SignedSupport> guesses(block.rows);
      std::ranges::transform(tree.find_leaves(block), guesses.begin(),
                             [&](int leaf) { return supports[leaf]; });
      return guesses;
    });
  }

 private:
  template <class Guess>
  void descend(ConstView signals, View codes, const Guess& guess) {
    const auto task = [&](ActiveSet& solver, Index i) {
      solver.solve(signals.row(i), guess(i), codes.row(i));
    };
    for_each_row<ActiveSet>(signals.rows, task, gram_, options_);
  }

  template <class Guesses>
  void pivot(ConstView signals, View codes, const Guesses& guesses) {
    const Index size = 384 * std::clamp<Index>(signals.rows / 16'384, 1, 5);
    parallel_blocks(signals.rows, size, [&](Index first, Index count) {
      const ConstView block = signals.slice(first, count);
      const View out = codes.slice(first, count);
      for (const Index i : code_by_pivoting(block, gram_, options_, table_, guesses(block), out)) {
        solvers_.own().solve(block.row(i), out.row(i), out.row(i));
      }
    });
  }

  const Gram gram_;
  const CodingOptions& options_;
  RegionTable& table_;
  Workspaces<ActiveSet> solvers_;
};

}  // namespace

void code_exactly(ConstView signals, ConstView dictionary, const CodingOptions& options,
                  Start start, RegionTable& table, View codes) {
  ExactCoder coder(dictionary, options, table);
  start == Start::warm ? coder.code_warm(signals, codes) : coder.code_cold(signals, codes);
}

}  // namespace taskdict::cpu
