#include "learn/shapes/lista.hpp"

#include "core/row_partition.hpp"
#include "learn/dictionary/optimiser.hpp"
#include "learn/dictionary/unsupervised.hpp"
#include "learn/shapes/batch.hpp"
#include "learn/shapes/filters.hpp"
#include "linalg/algebra.hpp"
#include "linalg/eigenpairs.hpp"

namespace taskdict {
namespace {

constexpr std::string_view encoder_stage = "encoder";
constexpr double signal_floor = 1e-5;
constexpr double input_rate = 0.3;  // Of W, whitened, beside θ and S.
constexpr double imitation_rate = 0.015;
constexpr Index imitation_rows = 500;

/// Signals in a random order, which is cut into groups of `imitation_rows`.
struct ImitationSet {
  Matrix<float> signals;      ///< Those that this rank holds.
  std::vector<Index> starts;  ///< Of its part of each whole group, and then the end of the last.
};

ImitationSet draw_imitation_set(const TrainingSet& set, const BagModel& model, Random random,
                                const Run& run) {
  std::vector<Index> order = numbers_between(0, model.options.dictionary.samples);
  random.shuffle(order);
  const Matrix<float> samples = sample_descriptors(set.shapes, std::ssize(order), random);
  const RowPartition share(samples.rows(), run.ranks);
  ImitationSet examples{samples.select_rows(share.places_of(order)), {0}};
  if (model.filters.size() > 0) examples.signals = filtered(examples.signals, model.filters);
  const Index rows = std::min(imitation_rows, share.total());
  for (Index first = 0; first + rows <= share.total(); first += rows) {
    const Index held = std::ssize(share.places_of(std::span(order).subspan(first, rows)));
    examples.starts.push_back(examples.starts.back() + held);
  }
  return examples;
}

/// Lowers ½‖z − z*‖², with z* the exact code, on a few of the signals at each step. From ISTA, the
/// triplets alone would fit the training shapes and little else.
Matrix<float> imitate(const BagModel& model, const ImitationSet& examples,
                      const Matrix<float>& conditioner, const Run& run) {
  Backend& backend = run.backend;
  const auto& [samples, starts] = examples;
  const Index steps = model.options.encoder.imitation_steps;
  const Index rows = std::min(imitation_rows, samples.rows());
  const Index atoms = model.dictionary.rows();
  const DeviceInput signals(backend, samples);
  const DeviceMatrix<> exact(
      backend, HostCoder(backend, model.dictionary, model.options.coding).dense_codes(samples));
  const DeviceMatrix<Index> offsets(backend, {rows + 1, 1, numbers_between(0, rows + 1)});
  const DeviceMatrix<> ones(backend, {rows, 1, std::vector<float>(rows, 1)});
  const DeviceMatrix<> identity(backend, identity_matrix(atoms));
  DeviceMatrix<> errors(backend, rows, atoms);
  DeviceMatrix<> gradient(backend, model.network.rows(), atoms);
  AdamParameter weights(backend, model.network, {imitation_rate, steps}, conditioner);

  run.monitor.begin("imitation", steps);
  for (Index t = 1; t <= steps; ++t) {
    const Index group = t % (std::ssize(starts) - 1);
    const Index first = starts[group];
    const Index count = starts[group + 1] - first;
    const View error = errors.view().slice(0, count);
    // With a segment for each row, the pooled sums are the codes.
    const UnrolledForward forward{signals.view().slice(first, count),
                                  model.network_of(weights.view()),
                                  {offsets.data(), ones.data(), count}};
    backend.unroll(forward.signals, forward.network, error);
    backend.multiply(exact.view().slice(first, count), identity.view(), {.scale = -1, .keep = 1},
                     error);
    backend.unroll_adjoint(forward, error, gradient.view());
    Matrix<float> sum = gradient.download();
    run.ranks.sum(sum.values());
    weights.descend(std::move(sum), t);
    run.monitor.advance("");
  }
  return weights.value();
}

}  // namespace

// With G = DDᵀ + λ₂I and L its largest eigenvalue: W = Dᵀ/L, S = I − G/L and θ = λ/L.
Matrix<float> unrolled_ista(const Matrix<float>& dictionary, const CodingOptions& coding,
                            Index layers) {
  const Matrix<double> atoms = dictionary.cast<double>();
  const Index v = atoms.rows();
  const double largest =
      dense_eigenpairs(product_of(atoms, atoms, {.a = Transpose::yes})).values.back() +
      coding.lambda2;
  Matrix<double> input = atoms.transposed();
  for (double& entry : input.values()) entry /= largest;
  Matrix<double> lateral = product_of(atoms, input, {.scale = -1});
  for (Index k = 0; k < v; ++k) lateral(k, k) += 1 - coding.lambda2 / largest;

  Matrix<double> weights =
      stacked(input, {layers, v, std::vector<double>(layers * v, coding.lambda / largest)});
  for (Index l = 1; l < layers; ++l) weights = stacked(weights, lateral);
  return weights.cast<float>();
}

std::vector<StepRecord> learn_encoder(const TrainingSet& set, BagModel& model, Random random,
                                      const Run& run) {
  const ShapeOptions& options = model.options;
  const Index steps = options.encoder.steps;
  model.network = unrolled_ista(model.dictionary, options.coding, options.encoder.layers);
  const ImitationSet examples = draw_imitation_set(set, model, random.fork("samples"), run);
  Matrix<float> conditioner = whitening(examples.signals, signal_floor, input_rate, run.ranks);
  const std::optional<Snapshot> saved = run.checkpoint.recall(encoder_stage);
  if (!saved) model.network = imitate(model, examples, conditioner, run);

  AdamParameter weights(run.backend, model.network, {options.encoder.rate, steps},
                        std::move(conditioner));
  std::vector<StepRecord> history;
  if (saved) {
    history = saved_steps(*saved);
    weights.restore("network", *saved);
  }
  const Network network = model.network_of(weights.view());
  const DeviceInput filters(run.backend, model.filters);
  DeviceMatrix<> gradient(run.backend, model.network.rows(), model.network.cols());

  // The loop of `learn_supervised`, with the network in the place of the exact solver.
  run.monitor.begin(encoder_stage, steps - std::ssize(history));
  for (Index t = std::ssize(history) + 1; t <= steps;) {
    const ShapeSample sample = draw_batch(set, options.training, random.fork("batch", t));
    ShapeBatch batch(run.backend, sample.set.shapes, gradient.cols(), options.coding,
                     options.pooling, run.ranks);
    batch.filter(filters.view());
    for (const Index last = std::min(steps, t - 1 + options.training.resample_every); t <= last;
         ++t) {
      batch.unroll(network);
      const Matrix<double> pooled = batch.pool();
      const Matrix<double> bags = weighted(pooled, model.log_weights);
      stop_if_diverged(bags);
      const Violations found = find_violations(bags, sample.set.labels, options.loss);
      if (!found.triplets.empty()) {
        const TripletLoss loss = triplet_loss(bags, found.triplets, options.loss);
        const WeightedSlopes slopes = weighted_adjoint(pooled, model.log_weights, loss.bag_slopes);
        batch.back_propagate(slopes.bags, network, gradient.view());
        weights.descend(gradient.download(), t);
      }
      record_step({found.mean_loss, found.share}, history, run.monitor);
    }
    run.checkpoint.offer(encoder_stage, [&] {
      Snapshot snapshot = snapshot_of(history);
      weights.save("network", snapshot);
      return snapshot;
    });
  }
  model.network = weights.value();
  return history;
}

}  // namespace taskdict
