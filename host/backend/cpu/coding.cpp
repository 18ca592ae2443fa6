// Codes for a batch: where each signal starts, and which solver it gets.
#include <bit>
#include <numeric>
#include <vector>

#include "backend/cpu/active_set.hpp"
#include "backend/cpu/memory.hpp"
#include "backend/cpu/operations.hpp"
#include "backend/cpu/regions.hpp"
#include "backend/cpu/working_set.hpp"
#include "contract/checks.hpp"
#include "core/random.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict::cpu {
namespace {

/// A sample of a batch's signals in a k-d tree. A descriptor nearly always has the support of a
/// nearby one, or is a step away from it, so the codes of these few start all the others.
class LandmarkTree {
 public:
  /// Fewer are not worth a tree.
  static constexpr Index least_signals = 256;

  explicit LandmarkTree(ConstView signals);

  const Matrix<float>& landmarks() const { return landmarks_; }

  /// For each signal, the landmark in its cell.
  std::vector<int> find_leaves(ConstView signals) const;
  /// Whether a landmark is close enough to a signal to be a better start than zero.
  bool is_near(const float* signal, int leaf) const;

 private:
  struct Split {
    int coordinate = 0;
    float threshold = 0;
  };

  void split(ConstView signals, Index node, std::span<Index> rows);

  std::vector<Split> splits_;  // Node 1 is the root, and node i has the children 2i and 2i + 1.
  Matrix<float> landmarks_;    // Row i is the leaf `splits_.size() + i`.
};

constexpr Index signals_per_landmark = 48;
constexpr Index most_landmarks = 4096;
constexpr float largest_squared_distance = 0.1F;  // Relative to the signal's squared norm.

// Judged from a sample: a near miss costs little.
int widest_coordinate(ConstView signals, std::span<const Index> rows) {
  std::vector<double> sums(signals.cols);
  std::vector<double> squares(signals.cols);
  const Index samples = std::min<Index>(std::ssize(rows), 32);
  for (Index i = 0; i < samples; ++i) {
    const float* signal = signals.row(rows[i * std::ssize(rows) / samples]);
    for (Index j = 0; j < signals.cols; ++j) {
      sums[j] += signal[j];
      squares[j] += static_cast<double>(signal[j]) * signal[j];
    }
  }
  for (Index j = 0; j < signals.cols; ++j) squares[j] -= sums[j] * sums[j] / samples;
  return std::ranges::max_element(squares) - squares.begin();
}

LandmarkTree::LandmarkTree(ConstView signals) {
  const Index count = std::bit_floor(static_cast<std::size_t>(
      std::clamp<Index>(signals.rows / signals_per_landmark, 1, most_landmarks)));
  Random random(0);
  Matrix<float> sample(count, signals.cols);
  for (Index i = 0; i < count; ++i) {
    std::copy_n(signals.row(random.below(signals.rows)), signals.cols, sample.row(i).data());
  }
  std::vector<Index> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  splits_.resize(count);
  split(sample.view(), 1, rows);
  landmarks_ = sample.select_rows(rows);
}

void LandmarkTree::split(ConstView signals, Index node, std::span<Index> rows) {
  if (rows.size() == 1) return;
  const int coordinate = widest_coordinate(signals, rows);
  const auto value = [&](Index row) { return signals(row, coordinate); };
  const auto lower = rows.first(rows.size() / 2);
  const auto upper = rows.last(rows.size() / 2);
  std::ranges::nth_element(rows, upper.begin(), {}, value);
  const float below = value(std::ranges::max(lower, {}, value));
  splits_[node] = {coordinate, std::midpoint(below, value(upper.front()))};
  split(signals, 2 * node, lower);
  split(signals, 2 * node + 1, upper);
}

std::vector<int> LandmarkTree::find_leaves(ConstView signals) const {
  const int leaves = std::ssize(splits_);
  std::vector<int> nodes(signals.rows, 1);
  // A level at a time, so that the descents overlap and do not wait on their own loads.
  constexpr Index at_once = 64;
  for (Index first = 0; first < signals.rows; first += at_once) {
    const Index end = std::min(first + at_once, signals.rows);
    for (int width = 1; width < leaves; width *= 2) {
      for (Index i = first; i < end; ++i) {
        const Split& cut = splits_[nodes[i]];
        nodes[i] = 2 * nodes[i] + static_cast<int>(signals(i, cut.coordinate) > cut.threshold);
      }
    }
  }
  for (int& node : nodes) node -= leaves;
  return nodes;
}

bool LandmarkTree::is_near(const float* signal, int leaf) const {
  float excess = 0;
  for (Index j = 0; j < landmarks_.cols(); ++j) {
    const float difference = signal[j] - landmarks_(leaf, j);
    excess += difference * difference - largest_squared_distance * signal[j] * signal[j];
  }
  return excess < 0;
}

/// Appends the non-zero entries of dense codes.
void compress(ConstView dense, CsrMatrix& sparse) {
  constexpr Index block = 1024;
  const Index first_row = sparse.rows();
  sparse.starts.resize(first_row + dense.rows + 1);
  Index* starts = &sparse.starts[first_row];
  parallel_blocks(dense.rows, block, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) {
      int found = 0;
      for (const float entry : std::span(dense.row(i), dense.cols)) found += entry != 0 ? 1 : 0;
      starts[i + 1] = found;
    }
  });
  std::partial_sum(starts, starts + dense.rows + 1, starts);
  sparse.columns.resize(sparse.nonzeros());
  sparse.values.resize(sparse.nonzeros());
  parallel_blocks(dense.rows, block, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) {
      simd().nonzeros(dense.row(i), dense.cols, sparse.columns.data() + starts[i]);
      for (Index at = starts[i]; at < starts[i + 1]; ++at)
        sparse.values[at] = dense(i, sparse.columns[at]);
    }
  });
}

/// The working-set solver on all threads, each of which keeps its workspace.
class WorkingSets {
 public:
  WorkingSets(ConstView dictionary, const CodingOptions& options)
      : dictionary_(dictionary),
        options_(options),
        scaled_(dictionary, options.lambda2,
                ScaledDictionary::suits_gram(dictionary.rows, dictionary.cols)) {}

  void code(ConstView signals, const GuessOfRow& guess, View codes) {
    for_each_block(signals, guess, [&](Index first, const CsrMatrix& block) {
      block.expand(codes.slice(first, block.rows()));
    });
  }

  CsrMatrix code(ConstView signals) {
    const Index size = block_rows(signals);
    std::vector<CsrMatrix> blocks(block_count(signals.rows, size));
    for_each_block(signals, {},
                   [&](Index first, CsrMatrix block) { blocks[first / size] = std::move(block); });
    CsrMatrix codes{dictionary_.rows};
    for (CsrMatrix& block : blocks) codes.append(std::exchange(block, {}));
    return codes;
  }

  // Rows go by in chunks whose residuals stay in the cache. A task then owns some atoms, and adds
  // their terms in the order of the rows.
  void back_propagate(ConstView signals, ConstView codes, ConstView slopes, View gradient,
                      View signal_slopes) {
    constexpr Index block = 32;
    const Index stride = scaled_.stride();
    const Index chunk = std::min(signals.rows, std::clamp<Index>((1 << 16) / stride, 128, 1024));
    AlignedFloats vectors(2 * chunk * stride);
    std::vector<std::vector<GradientTerm>> by_block(block_count(chunk, block));
    std::vector<GradientTerm> by_atom;
    solvers_.resize(std::max<Index>(std::ssize(solvers_), thread_count()));
    std::fill_n(gradient.data, gradient.size(), 0.0F);
    for (Index start = 0; start < signals.rows; start += chunk) {
      for (std::vector<GradientTerm>& terms : by_block) terms.clear();
      parallel_blocks(std::min(chunk, signals.rows - start), block, [&](Index first, Index count) {
        for (Index i = first; i < first + count; ++i) {
          const Index row = start + i;
          float* residual = &vectors[2 * i * stride];
          own_solver().find_terms(signals.row(row), codes.row(row), slopes.row(row), residual,
                                  residual + stride, by_block[first / block]);
          if (signal_slopes.rows > 0)
            std::copy_n(residual + stride, signals.cols, signal_slopes.row(row));
        }
      });
      const std::vector<Index> starts = sort_by_atom(by_block, by_atom);
      parallel_blocks(gradient.rows, 64, [&](Index first, Index count) {
        for (Index k = first; k < first + count; ++k) {
          if (starts[k] == starts[k + 1]) continue;
          own_solver().add_terms(std::span(by_atom).subspan(starts[k], starts[k + 1] - starts[k]),
                                 gradient.row(k));
        }
      });
    }
  }

 private:
  // A counting sort. Returns where each atom's terms start, and then their number.
  std::vector<Index> sort_by_atom(std::span<const std::vector<GradientTerm>> blocks,
                                  std::vector<GradientTerm>& sorted) const {
    std::vector<Index> starts(dictionary_.rows + 2);
    for (const std::vector<GradientTerm>& terms : blocks) {
      for (const GradientTerm& term : terms) ++starts[term.atom + 2];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    sorted.resize(starts.back());
    for (const std::vector<GradientTerm>& terms : blocks) {
      for (const GradientTerm& term : terms) sorted[starts[term.atom + 1]++] = term;
    }
    return starts;
  }

  WorkingSetSolver& own_solver() {
    std::unique_ptr<WorkingSetSolver>& solver = solvers_[thread_index()];
    if (!solver) solver = WorkingSetSolver::make(dictionary_, scaled_, options_);
    return *solver;
  }

  // No code depends on its block. The last signals of one leave seats of a product empty.
  static Index block_rows(ConstView signals) {
    return std::clamp<Index>(block_count(signals.rows, 2 * Index{thread_count()}), 6, 384);
  }

  template <class Take>
  void for_each_block(ConstView signals, const GuessOfRow& guess, const Take& take) {
    if (std::ssize(solvers_) < thread_count()) solvers_.resize(thread_count());
    parallel_blocks(signals.rows, block_rows(signals), [&](Index first, Index count) {
      const GuessOfRow shifted = [&](Index i) { return guess ? guess(first + i) : nullptr; };
      take(first, own_solver().solve(signals.slice(first, count), shifted));
    });
  }

  ConstView dictionary_;
  const CodingOptions& options_;
  ScaledDictionary scaled_;
  std::vector<std::unique_ptr<WorkingSetSolver>> solvers_;
};

// No start depends on the order in which rows are solved.
class CpuCoder final : public Coder {
 public:
  CpuCoder(ConstView dictionary, const CodingOptions& options, RegionTable& table)
      : dictionary_(dictionary), options_(options), table_(table) {
    if (options.solver == Solver::exact && dictionary.rows > most_tabulated_atoms) {
      working_sets_.emplace(dictionary, options_);
      return;
    }
    gram_.emplace(dictionary, options.lambda2);
    if (options.solver != Solver::exact) step_ = 1 / gram_->lipschitz_constant();
  }

  void code(ConstView signals, Start start, View codes) override {
    check_coding("code", signals, dictionary_, codes);
    if (signals.rows == 0) return;
    if (options_.solver != Solver::exact)
      return code_by_shrinkage(signals, *gram_, options_, step_, start, codes);
    if (!gram_) {
      const auto guess = [&](Index i) { return start == Start::warm ? codes.row(i) : nullptr; };
      return working_sets_->code(signals, guess, codes);
    }
    table_.clear();
    start == Start::warm ? code_warm(signals, codes) : code_cold(signals, codes);
  }

  CsrMatrix code_from_host(ConstView signals) override {
    check_signals("code", signals, dictionary_);
    if (!gram_) return working_sets_->code(signals);
    constexpr Index block_entries = 1 << 22;
    const Index block = std::min(signals.rows, block_count(block_entries, dictionary_.rows));
    if (std::ssize(dense_) < block * dictionary_.rows) dense_.resize(block * dictionary_.rows);
    CsrMatrix codes{dictionary_.rows};
    for (Index first = 0; first < signals.rows; first += block) {
      const View dense{dense_.data(), std::min(block, signals.rows - first), codes.cols};
      code(signals.slice(first, dense.rows), Start::cold, dense);
      compress(dense, codes);
    }
    return codes;
  }

  void back_propagate(ConstView signals, ConstView codes, ConstView code_slopes, View gradient,
                      View signal_slopes) override {
    check_back_propagate({signals, dictionary_, options_.lambda2, codes, {.count = codes.rows}},
                         code_slopes, gradient, signal_slopes);
    if (!working_sets_) working_sets_.emplace(dictionary_, options_);
    working_sets_->back_propagate(signals, codes, code_slopes, gradient, signal_slopes);
  }

 private:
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

  // Small problems do not repay the scaled dictionary, nor the refinement.
  void descend(ConstView signals, View codes, const GuessOfRow& guess) {
    if (codes.cols > 32 && signals.rows >= LandmarkTree::least_signals) {
      if (!working_sets_) working_sets_.emplace(dictionary_, options_);
      return working_sets_->code(signals, guess, codes);
    }
    const auto task = [&](ActiveSet& solver, Index i) {
      solver.solve(signals.row(i), guess(i), codes.row(i));
    };
    for_each_row<ActiveSet>(signals.rows, task, *gram_, options_);
  }

  template <class Guesses>
  void pivot(ConstView signals, View codes, const Guesses& guesses) {
    const Index size = 384 * std::clamp<Index>(signals.rows / 16'384, 1, 5);
    Workspaces<ActiveSet> solvers(*gram_, options_);
    parallel_blocks(signals.rows, size, [&](Index first, Index count) {
      const ConstView block = signals.slice(first, count);
      const View out = codes.slice(first, count);
      for (const Index i : code_by_pivoting(block, *gram_, options_, table_, guesses(block), out)) {
        solvers.own().solve(block.row(i), out.row(i), out.row(i));
      }
    });
  }

  ConstView dictionary_;
  const CodingOptions options_;
  RegionTable& table_;
  std::optional<Gram> gram_;  // Empty for exact codes in a large dictionary.
  std::optional<WorkingSets> working_sets_;
  double step_ = 0;  // Of ISTA.
  AlignedFloats dense_;
};

}  // namespace

std::unique_ptr<Coder> prepare(ConstView dictionary, const CodingOptions& options,
                               RegionTable& table) {
  return std::make_unique<CpuCoder>(dictionary, options, table);
}

}  // namespace taskdict::cpu
