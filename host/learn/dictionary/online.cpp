#include "learn/dictionary/online.hpp"
#include <bit>
#include <numeric>
#include "backend/cpu/simd.hpp"
#include "core/message.hpp"
#include "learn/dictionary/sparse_coding.hpp"
#include "learn/dictionary/unsupervised.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {
namespace {

/// A random order of 0 … size − 1 that takes no memory: a Feistel network on the next power of
/// four, applied until it lands in range.
class RandomOrder {
 public:
  RandomOrder(Index size, Random random)
      : size_(size), half_((std::bit_width(static_cast<std::uint64_t>(size)) + 1) / 2) {
    for (std::uint64_t& key : keys_) key = random.bits();
  }

  /// Those at the places first … end − 1, ascending.
  std::vector<Index> between(Index first, Index end) const {
    std::vector<Index> rows = numbers_between(first, end);
    for (Index& row : rows) {
      do row = scrambled(row);
      while (row >= size_);
    }
    std::ranges::sort(rows);
    return rows;
  }

 private:
  Index scrambled(std::uint64_t number) const {
    const std::uint64_t mask = (std::uint64_t{1} << half_) - 1;
    std::uint64_t left = number >> half_;
    std::uint64_t right = number & mask;
    for (const std::uint64_t key : keys_)
      left = std::exchange(right, left ^ (Random(key ^ right).bits() & mask));
    return static_cast<Index>(left << half_ | right);
  }

  Index size_;
  std::uint64_t half_;
  std::array<std::uint64_t, 4> keys_{};
};

/// Every rank has all of it, though each has coded only its own rows.
struct CodedBatch {
  Matrix<float> signals;
  CsrMatrix codes;
  Matrix<float> residuals = {};  ///< X − ZD
};

class OnlineLearner {
 public:
  OnlineLearner(const SignalSource& signals, const OnlineOptions& options, Random random,
                const Run& run)
      : source_(signals),
        options_(options),
        random_(random),
        run_(run),
        share_(signals.rows, run.ranks),
        batches_(block_count(share_.total(), options.batch)),
        patience_(std::min(share_.total(), std::max(4 * options.batch, 16 * options.atoms))),
        inertia_(1, options.atoms),
        idle_(1, options.atoms),
        objectives_(1, options.epochs) {}

  OnlineDictionary learn() {
    constexpr std::string_view stage = "dictionary";
    const Index steps = options_.epochs * batches_;
    Index step = 0;
    if (const std::optional<Snapshot> saved = run_.checkpoint.recall(stage)) {
      step = restore(*saved);
    } else {
      dictionary_ = first_atoms();
    }
    run_.monitor.begin(stage, steps - std::min(step, steps));
    while (step < steps) {
      HostCoder coder(run_.backend, dictionary_, options_.coding);
      CodedBatch batch = code(coder, batch_rows("batches", step));
      find_residuals(batch);
      const double objective = objective_of(batch);
      objectives_(0, step / batches_) += objective / static_cast<double>(share_.total());
      update_atoms(batch, ++step);
      replace_atoms(idle_atoms(batch), batch);
      run_.monitor.advance(fmt::format("objective {:.5g}", objective / batch.signals.rows()));
      if (step == steps || run_.checkpoint.is_due()) run_.checkpoint.keep(stage, snapshot(step));
    }
    stop_if_diverged(dictionary_);
    const Index unused = revive_unused_atoms();
    return {
        std::move(dictionary_), {objectives_.values().begin(), objectives_.values().end()}, unused};
  }

 private:
  // Epoch by epoch, each in an order of its own.
  std::vector<Index> batch_rows(std::string_view purpose, Index step) const {
    const Index rows = share_.total();
    const Index part = step % batches_;
    const auto start = [&](Index i) {
      return i * (rows / batches_) + std::min(i, rows % batches_);
    };
    return RandomOrder(rows, random_.fork(purpose, step / batches_))
        .between(start(part), start(part + 1));
  }

  Matrix<float> gathered(Matrix<float> own) const {
    const RowPartition part(own.rows(), run_.ranks);
    return part.gather(std::move(own));
  }

  // Signals, which for a small dictionary are drawn far apart. Noise stands in for those of norm 0.
  Matrix<float> first_atoms() const {
    const Index v = options_.atoms;
    const Index drawn = std::min(share_.total(), v <= 256 ? 32 * v : v);
    const std::vector<Index> rows =
        RandomOrder(share_.total(), random_.fork("atoms")).between(0, drawn);
    Matrix<float> atoms = gathered(source_.select(share_.places_of(rows)));
    if (drawn > v) atoms = spread_directions(atoms, v, random_.fork("seeds"));
    atoms = stacked(atoms, Matrix<float>(v - atoms.rows(), atoms.cols()));
    Random noise = random_.fork("noise");
    for (Index k = 0; k < v; ++k) {
      if (squared_norm(atoms.row(k)) == 0)
        std::ranges::generate(atoms.row(k), [&] { return static_cast<float>(noise.normal()); });
      scale_to_unit_norm(atoms.row(k));
    }
    return atoms;
  }

  CodedBatch code(HostCoder& coder, std::span<const Index> rows) const {
    Matrix<float> own = source_.select(share_.places_of(rows));
    CsrMatrix codes = coder.sparse_codes(own);
    if (run_.ranks.count() == 1) return {std::move(own), std::move(codes)};
    Message message;
    message.put(codes.starts);
    message.put(codes.columns);
    message.put(codes.values);
    CsrMatrix all{codes.cols};
    for (std::string& bytes : run_.ranks.gather(message.bytes)) {
      Message theirs{std::move(bytes)};
      theirs.take(codes.starts);
      theirs.take(codes.columns);
      theirs.take(codes.values);
      all.append(codes);
    }
    return {gathered(std::move(own)), std::move(all)};
  }

  void find_residuals(CodedBatch& batch) const {
    const CsrMatrix& codes = batch.codes;
    batch.residuals = batch.signals;
    parallel_blocks(codes.rows(), 128, [&](Index first, Index count) {
      for (Index i = first; i < first + count; ++i) {
        for (Index at = codes.starts[i]; at < codes.starts[i + 1]; ++at) {
          simd_.add_floats(-codes.values[at], dictionary_.row(codes.columns[at]).data(),
                           source_.cols, batch.residuals.row(i).data());
        }
      }
    });
  }

  double objective_of(const CodedBatch& batch) const {
    const float* residuals = batch.residuals.data();
    double sum = simd_.wide_dot(residuals, residuals, batch.residuals.size()) / 2;
    for (const double entry : batch.codes.values)
      sum += options_.coding.lambda * std::abs(entry) + options_.coding.lambda2 * entry * entry / 2;
    return sum;
  }

  // With the codes and the other atoms fixed, the batch's best atom points along Σ zᵢ(rᵢ + zᵢd),
  // over the signals i that use it. Earlier batches add their own such sums, which point along d.
  // They fade, since their codes were those of other atoms, but slowly while each atom has seen few
  // signals. A small first sum keeps one tiny entry of a code from throwing its atom far.
  void update_atoms(CodedBatch& batch, Index step) {
    std::vector<std::vector<std::pair<Index, float>>> users(options_.atoms);
    for (Index i = 0; i < batch.codes.rows(); ++i) {
      for (Index at = batch.codes.starts[i]; at < batch.codes.starts[i + 1]; ++at)
        users[batch.codes.columns[at]].emplace_back(i, batch.codes.values[at]);
    }
    const auto rows = static_cast<double>(batch.codes.rows());
    const double kept =
        std::pow(1 - 1 / (static_cast<double>(step) + 8 * options_.atoms / rows), 6);
    if (step == 1) {
      const float* signals = batch.signals.data();
      std::ranges::fill(inertia_.values(),
                        0.03 * simd_.wide_dot(signals, signals, batch.signals.size()) / rows);
    }
    const Index q = source_.cols;
    std::vector<float> best(q);
    for (Index k = 0; k < options_.atoms; ++k) {
      double weight = inertia_(0, k) *= kept;
      if (users[k].empty()) continue;
      for (const auto& [i, z] : users[k]) weight += double{z} * z;
      float* atom = dictionary_.row(k).data();
      std::copy_n(atom, q, best.data());
      for (const auto& [i, z] : users[k])
        simd_.add_floats(static_cast<float>(z / weight), batch.residuals.row(i).data(), q,
                         best.data());
      const double norm = std::sqrt(simd_.wide_dot(best.data(), best.data(), q));
      if (norm == 0) continue;
      inertia_(0, k) = weight * norm;
      const auto scale = static_cast<float>(1 / norm);
      for (Index j = 0; j < q; ++j) {
        const float entry = best[j] * scale;
        best[j] = std::exchange(atom[j], entry) - entry;
      }
      for (const auto& [i, z] : users[k])
        simd_.add_floats(z, best.data(), q, batch.residuals.row(i).data());
    }
  }

  // Those that so many signals in a row have not used that they count as dead.
  std::vector<Index> idle_atoms(const CodedBatch& batch) {
    for (std::uint64_t& signals : idle_.values()) signals += batch.codes.rows();
    for (const int atom : batch.codes.columns) idle_(0, atom) = 0;
    std::vector<Index> atoms;
    for (Index k = 0; k < options_.atoms; ++k) {
      if (std::cmp_greater_equal(idle_(0, k), patience_)) atoms.push_back(k);
    }
    return atoms;
  }

  // By the batch's signals that are fitted worst, as far as they go. Each of those uses its new
  // atom.
  void replace_atoms(std::span<const Index> atoms, const CodedBatch& batch) {
    if (atoms.empty()) return;
    std::vector<std::pair<double, Index>> worst;
    for (Index i = 0; i < batch.signals.rows(); ++i) {
      if (std::sqrt(squared_norm(batch.signals.row(i))) > options_.coding.lambda)
        worst.emplace_back(-squared_norm(batch.residuals.row(i)), i);
    }
    std::ranges::sort(worst);
    const auto row_of = [&](const auto& entry) { return batch.signals.row(entry.second); };
    worst.erase(std::ranges::unique(worst, std::ranges::equal, row_of).begin(), worst.end());
    for (std::size_t i = 0; i < std::min(atoms.size(), worst.size()); ++i) {
      std::ranges::copy(row_of(worst[i]), dictionary_.row(atoms[i]).begin());
      scale_to_unit_norm(dictionary_.row(atoms[i]));
      inertia_(0, atoms[i]) = 0;
      idle_(0, atoms[i]) = 0;
    }
  }

  // Codes signals until each atom has been used, which seldom takes more than a few batches. A new
  // atom may take another's signals, so a replacement starts the search again.
  Index revive_unused_atoms() {
    constexpr int most_replacements = 8;
    for (Index turn = 0, step = 0;; ++turn) {
      HostCoder coder(run_.backend, dictionary_, options_.coding);
      std::vector<Index> unused = numbers_between(0, options_.atoms);
      std::vector<bool> is_used(options_.atoms);
      CodedBatch batch;
      for (Index seen = 0; seen < patience_ && !unused.empty(); seen += batch.codes.rows()) {
        batch = code(coder, batch_rows("revival", step++));
        for (const int atom : batch.codes.columns) is_used[atom] = true;
        std::erase_if(unused, [&](Index atom) { return is_used[atom]; });
      }
      if (std::ssize(unused) == options_.atoms) {
        throw input_error("coding.lambda = {} is too large for these signals: every code is zero",
                          options_.coding.lambda);
      }
      if (unused.empty() || turn == most_replacements) return std::ssize(unused);
      find_residuals(batch);
      replace_atoms(unused, batch);
    }
  }

  Snapshot snapshot(Index step) const {
    return {{{"dictionary", dictionary_},
             {"inertia", inertia_},
             {"idle", idle_},
             {"objectives", objectives_},
             {"steps", Matrix<std::uint64_t>(1, 1, {static_cast<std::uint64_t>(step)})}}};
  }

  Index restore(const Snapshot& saved) {
    dictionary_ = saved.array<float>("dictionary", options_.atoms, source_.cols);
    inertia_ = saved.array<double>("inertia", 1, options_.atoms);
    idle_ = saved.array<std::uint64_t>("idle", 1, options_.atoms);
    objectives_ = saved.array<double>("objectives", 1, options_.epochs);
    const std::uint64_t steps = saved.array<std::uint64_t>("steps", 1, 1)(0, 0);
    return static_cast<Index>(std::min<std::uint64_t>(steps, options_.epochs * batches_));
  }

  const cpu::Simd& simd_ = cpu::simd();
  const SignalSource& source_;
  const OnlineOptions& options_;
  const Random random_;
  const Run& run_;
  const RowPartition share_;
  const Index batches_;   // In an epoch.
  const Index patience_;  // In signals.
  Matrix<float> dictionary_;
  Matrix<double> inertia_;      // For each atom, the length of the sum that it points along.
  Matrix<std::uint64_t> idle_;  // For each atom, the signals since one used it.
  Matrix<double> objectives_;
};

}  // namespace

SignalSource rows_of(ConstView signals) {
  return {signals.rows, signals.cols,
          [signals](std::span<const Index> rows) { return select_rows(signals, rows); }};
}

OnlineDictionary learn_online(const SignalSource& signals, const OnlineOptions& options,
                              Random random, const Run& run) {
  return OnlineLearner(signals, options, random, run).learn();
}

}  // namespace taskdict
