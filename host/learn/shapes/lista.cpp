#include "learn/shapes/lista.hpp"

#include "core/row_partition.hpp"
#include "learn/shapes/bags.hpp"
#include "learn/shapes/filters.hpp"
#include "learn/shapes/parameter.hpp"
#include "learn/shapes/steps.hpp"
#include "linalg/algebra.hpp"
#include "linalg/eigenpairs.hpp"

namespace taskdict {
namespace {

constexpr double signal_floor = 1e-5;
constexpr double input_pace = 0.3;  // Of W, whitened, beside θ and S.
constexpr double imitation_rate = 0.015;
constexpr Index imitation_rows = 500;

/// Signals in a random order, which is cut into groups of `imitation_rows`.
struct ImitationSet {
  Matrix<float> signals;      ///< Those that this rank holds.
  std::vector<Index> starts;  ///< Of its part of each whole group, and then the end of the last.
};

ImitationSet draw_lessons(const TrainingSet& set, const BagModel& model, Random random,
                          const Run& run) {
  std::vector<Index> order = numbers_between(0, model.options.dictionary.samples);
  random.shuffle(order);
  const Matrix<float> samples = sample_descriptors(set.shapes, std::ssize(order), random);
  const RowPartition share(samples.rows(), run.ranks);
  ImitationSet lessons{samples.select_rows(share.places_of(order)), {0}};
  if (model.filters.size() > 0) lessons.signals = filtered(lessons.signals, model.filters);
  const Index rows = std::min(imitation_rows, share.total());
  for (Index first = 0; first + rows <= share.total(); first += rows) {
    const Index held = std::ssize(share.places_of(std::span(order).subspan(first, rows)));
    lessons.starts.push_back(lessons.starts.back() + held);
  }
  return lessons;
}

/// Lowers ½‖z − z*‖², with z* the exact code, on a few of the signals at each step. From ISTA, the
/// triplets alone would fit the training shapes and little else.
Matrix<float> imitate(const BagModel& model, const ImitationSet& lessons,
                      const Matrix<float>& conditioner, const Run& run) {
  Backend& backend = run.backend;
  const auto& [samples, starts] = lessons;
  const Index steps = model.options.encoder.imitation_steps;
  const Index rows = std::min(imitation_rows, samples.rows());
  const Index atoms = model.dictionary.rows();
  const DeviceMatrix<> signals(backend, samples);
  const DeviceMatrix<> exact(
      backend, code_signals(backend, samples, model.dictionary, model.options.coding).codes);
  const DeviceMatrix<Index> offsets(backend, {rows + 1, 1, numbers_between(0, rows + 1)});
  const DeviceMatrix<> ones(backend, {rows, 1, std::vector<float>(rows, 1)});
  const DeviceMatrix<> identity(backend, identity_matrix(atoms));
  DeviceMatrix<> errors(backend, rows, atoms);
  DeviceMatrix<> gradient(backend, model.network.rows(), atoms);
  Parameter weights(backend, model.network, {imitation_rate, steps}, conditioner);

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

class EncoderTrainee final : public Trainee {
 public:
  EncoderTrainee(Backend& backend, const BagModel& model, Matrix<float> conditioner)
      : model_(model),
        filters_(backend, model.filters),
        weights_(backend, model.network, {model.options.encoder.rate, model.options.encoder.steps},
                 std::move(conditioner)),
        gradient_(backend, model.network.rows(), model.network.cols()) {}

  Matrix<double> bags(Batch& batch) override {
    if (filters_.rows() > 0) batch.filter(filters_.view());
    batch.unroll(network());
    pooled_ = batch.pool();
    return weighted(pooled_, model_.log_weights);
  }

  void descend(Batch& batch, const Matrix<double>& bags, std::vector<Triplet> triplets,
               Index t) override {
    const Loss loss = triplet_loss(bags, triplets, model_.options.loss);
    batch.back_propagate(weighted_adjoint(pooled_, model_.log_weights, loss.bag_slopes).bags,
                         network(), gradient_.view());
    weights_.descend(gradient_.download(), t);
  }

  void save(Snapshot& snapshot) const override { weights_.save("network", snapshot); }
  void restore(const Snapshot& snapshot) override { weights_.restore("network", snapshot); }

  const Matrix<float>& weights() const { return weights_.value(); }

 private:
  Network network() const { return model_.network_of(weights_.view()); }

  const BagModel& model_;
  DeviceMatrix<> filters_;
  Parameter weights_;
  DeviceMatrix<> gradient_;
  Matrix<double> pooled_;
};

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
  const EncoderOptions& options = model.options.encoder;
  model.network = unrolled_ista(model.dictionary, model.options.coding, options.layers);
  const ImitationSet lessons = draw_lessons(set, model, random.fork("samples"), run);
  Matrix<float> conditioner = whitening(lessons.signals, signal_floor, input_pace, run.ranks);
  if (!run.checkpoint.recall("encoder")) model.network = imitate(model, lessons, conditioner, run);

  EncoderTrainee trainee(run.backend, model, std::move(conditioner));
  std::vector<StepRecord> history =
      take_steps("encoder", options.steps, trainee, set, model, random, run);
  model.network = trainee.weights();
  return history;
}

}  // namespace taskdict
