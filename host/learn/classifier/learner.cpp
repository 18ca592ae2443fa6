#include "learn/classifier/learner.hpp"

#include "backend/host_operands.hpp"
#include "core/stopwatch.hpp"
#include "learn/classifier/head.hpp"
#include "learn/classifier/signals.hpp"
#include "learn/dictionary/optimiser.hpp"
#include "learn/dictionary/unsupervised.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {
namespace {

/// Down and to the right. The first leaves an image as it is.
constexpr std::array<std::array<int, 2>, 9> pixel_shifts = {
    {{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}}};

/// Each epoch takes every sample, and every shifted copy, in an order of its own.
class LabelledBatches {
 public:
  struct Batch {
    Matrix<float> signals;  ///< Of this rank.
    TargetSet targets;
  };

  LabelledBatches(const Matrix<float>& signals, const TargetSet& targets,
                  const ClassifierOptions& options, Random random, Communicator& ranks)
      : signals_(signals),
        targets_(targets),
        image_(options.image),
        random_(random),
        share_(signals.rows(), ranks),
        copies_(options.shift ? std::ssize(pixel_shifts) : 1),
        count_(std::max(block_count(samples(), options.batch),
                        std::min(least_batches, block_count(samples(), 4)))) {}

  Index samples() const { return share_.total() * copies_; }
  /// In an epoch.
  Index count() const { return count_; }

  Batch at(Index step) {
    if (step / count_ != epoch_) {
      epoch_ = step / count_;
      order_ = numbers_between(0, samples());
      random_.fork("order", epoch_).shuffle(order_);
    }
    std::vector<Index> places;
    std::vector<Index> shifts;
    const Index part = step % count_;
    for (Index at = part * samples() / count_; at < (part + 1) * samples() / count_; ++at) {
      const Index row = order_[at] / copies_;
      if (row < share_.first() || row >= share_.end()) continue;
      places.push_back(row - share_.first());
      shifts.push_back(order_[at] % copies_);
    }
    Batch batch = {signals_.select_rows(places), targets_.select(places)};
    for (Index i = 0; i < batch.signals.rows(); ++i) {
      if (shifts[i] == 0) continue;
      const auto [down, right] = pixel_shifts[shifts[i]];
      shift_signal(signals_.row(places[i]), image_, down, right, batch.signals.row(i));
    }
    return batch;
  }

 private:
  /// Few samples still need some hundreds of steps.
  static constexpr Index least_batches = 16;

  const Matrix<float>& signals_;
  const TargetSet& targets_;
  const Counts& image_;
  const Random random_;
  const RowPartition share_;
  const Index copies_;
  const Index count_;
  Index epoch_ = -1;
  std::vector<Index> order_;
};

void sum_over_ranks(DeviceMatrix<>& own, Communicator& ranks) {
  if (ranks.count() == 1) return;
  Matrix<float> sum = own.download();
  ranks.sum(sum.values());
  own.upload(sum);
}

}  // namespace

TaskDrivenFit learn_task_driven(const Matrix<float>& signals, const TargetSet& targets,
                                const Matrix<float>& dictionary, const ClassifierOptions& options,
                                Random random, const Run& run) {
  constexpr std::string_view stage = "classifier";
  Backend& backend = run.backend;
  const Index v = dictionary.rows();
  LabelledBatches batches(signals, targets, options, random, run.ranks);
  const Index steps = options.epochs * batches.count();
  DictionaryParameter atoms(backend, dictionary);
  AdamParameter head(backend, {v + 1, output_count(targets)}, {options.head_rate, steps});
  DeviceMatrix<> gradient(backend, v, dictionary.cols());
  Matrix<double> losses(1, options.epochs);
  Index step = 0;
  if (const std::optional<Snapshot> saved = run.checkpoint.recall(stage)) {
    atoms.restore(*saved);
    head.restore("head", *saved);
    losses = saved->array<double>("losses", 1, options.epochs);
    step = static_cast<Index>(
        std::min<std::uint64_t>(saved->array<std::uint64_t>("steps", 1, 1)(0, 0), steps));
  }

  const Stopwatch stopwatch;
  run.monitor.begin(stage, steps - step);
  while (step < steps) {
    const LabelledBatches::Batch batch = batches.at(step);
    const DeviceInput x(backend, batch.signals);
    // z = argmin ½‖x − Dᵀz‖² + λ‖z‖₁ + (λ₂/2)‖z‖²
    const std::unique_ptr<Coder> coder = backend.prepare(atoms.view(), options.coding);
    Matrix<float> codes(batch.signals.rows(), v);
    fill_from_device(backend, codes.view(), [&](View z) { coder->code(x.view(), Start::cold, z); });

    // The slope of the loss in Wᵀz + b is p − y.
    Matrix<float> slopes = head_outputs(codes, head.value());
    double loss = to_slopes(slopes, batch.targets, options.smoothing).plain;
    run.ranks.sum(std::span(&loss, 1));
    double& mean_loss = losses(0, step / batches.count());
    mean_loss += loss / static_cast<double>(batches.samples());
    ++step;

    // ∂ℓ/∂z = W(p − y) gives β on the support, and ∂ℓ/∂D = β(x − Dᵀz)ᵀ − z(Dᵀβ)ᵀ.
    if (options.rate > 0) {
      const Matrix<float> code_slopes =
          product_of(slopes, head.value().view().slice(0, v), {.b = Transpose::yes});
      coder->back_propagate(x.view(), DeviceInput(backend, codes).view(),
                            DeviceInput(backend, code_slopes).view(), gradient.view(), {});
      sum_over_ranks(gradient, run.ranks);
      // The atoms start slowly, since a young head says little about them.
      const double warmth = std::min(1.0, 10 * static_cast<double>(step) / steps);
      atoms.descend(gradient.view(), warmth * RateSchedule{options.rate, steps}.at(step));
    }
    Matrix<float> head_slopes = head_gradient(codes, slopes);
    run.ranks.sum(head_slopes.values());
    head.descend(std::move(head_slopes), step);

    run.monitor.advance(fmt::format("loss {:.4f}", loss * batches.count() / batches.samples()));
    if (!run.checkpoint.is_due()) continue;
    Snapshot snapshot = {
        {{"losses", losses},
         {"steps", Matrix<std::uint64_t>(1, 1, {static_cast<std::uint64_t>(step)})}}};
    atoms.save(snapshot);
    head.save("head", snapshot);
    run.checkpoint.keep(stage, snapshot);
  }
  TaskDrivenFit fit = {atoms.value(),
                       head.value(),
                       {losses.data(), losses.data() + losses.size()},
                       stopwatch.seconds()};
  stop_if_diverged(fit.dictionary);
  return fit;
}

}  // namespace taskdict
