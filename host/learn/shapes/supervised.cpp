#include "learn/shapes/supervised.hpp"

#include "learn/dictionary/unsupervised.hpp"
#include "learn/shapes/bags.hpp"
#include "learn/shapes/filters.hpp"
#include "learn/shapes/parameter.hpp"
#include "learn/shapes/steps.hpp"

namespace taskdict {
namespace {

constexpr int most_halvings = 5;
constexpr double weight_rate = 0.005;
constexpr double filter_floor = 1e-4;

Index step_count(const TrainingOptions& training) {
  return training.optimiser == Optimiser::adam ? training.adam.steps : training.sgd.steps;
}

class DictionaryTrainee final : public Trainee {
 public:
  DictionaryTrainee(Backend& backend, const BagModel& model, Matrix<float> conditioner,
                    Random random)
      : backend_(backend),
        options_(model.options),
        random_(random),
        dictionary_(backend, model.dictionary),
        gradient_(backend, dictionary_.rows(), dictionary_.cols()),
        mean_(backend, Matrix<float>(dictionary_.rows(), dictionary_.cols())),
        square_(backend, Matrix<float>(dictionary_.rows(), dictionary_.cols())),
        filters_(backend, model.filters, {options_.filters.rate, step_count(options_.training)},
                 std::move(conditioner)),
        filter_gradient_(backend, model.filters.rows(), model.filters.cols()),
        log_weights_(backend, model.log_weights, {weight_rate, step_count(options_.training)}) {}

  Matrix<double> bags(Batch& batch) override {
    if (!filters_.is_empty()) batch.filter(filters_.view());
    batch.code(dictionary_.view());
    pooled_ = batch.pool();
    return weighted(pooled_, log_weights_.value());
  }

  void descend(Batch& batch, const Matrix<double>& bags, std::vector<Triplet> triplets,
               Index t) override {
    const bool is_sgd = options_.training.optimiser == Optimiser::sgd;
    if (is_sgd) {
      random_.fork("triplets", t).shuffle(triplets);
      triplets.resize(std::min(std::ssize(triplets), options_.training.sgd.triplets));
    }
    const Loss loss = triplet_loss(bags, triplets, options_.loss);
    const WeightedSlopes slopes = weighted_adjoint(pooled_, log_weights_.value(), loss.bag_slopes);
    batch.back_propagate(slopes.bags, dictionary_.view(), gradient_.view(),
                         filter_gradient_.view());
    if (is_sgd) {
      descend_with_backtracking(batch, t, triplets, loss.value);
    } else {
      const AdamState adam{mean_.view(), square_.view(), ++adam_steps_};
      const auto rate = static_cast<float>(options_.training.adam.rate);
      backend_.descend(gradient_.view(), rate, &adam, dictionary_.view());
    }
    if (!filters_.is_empty()) filters_.descend(filter_gradient_.download(), t);
    log_weights_.descend(slopes.log_weights, t);
  }

  void save(Snapshot& snapshot) const override {
    snapshot.arrays["dictionary"] = dictionary_.download();
    snapshot.arrays["dictionary_mean"] = mean_.download();
    snapshot.arrays["dictionary_square"] = square_.download();
    snapshot.arrays["adam_steps"] = Matrix<double>(1, 1, {static_cast<double>(adam_steps_)});
    filters_.save("filters", snapshot);
    log_weights_.save("log_weights", snapshot);
  }

  void restore(const Snapshot& snapshot) override {
    const Index v = dictionary_.rows();
    const Index q = dictionary_.cols();
    dictionary_.upload(snapshot.array<float>("dictionary", v, q));
    mean_.upload(snapshot.array<float>("dictionary_mean", v, q));
    square_.upload(snapshot.array<float>("dictionary_square", v, q));
    adam_steps_ = std::llround(snapshot.array<double>("adam_steps", 1, 1)(0, 0));
    filters_.restore("filters", snapshot);
    log_weights_.restore("log_weights", snapshot);
  }

  void store_in(BagModel& model) const {
    model.dictionary = dictionary_.download();
    model.filters = filters_.value();
    model.log_weights = log_weights_.value();
  }

 private:
  // Halves the step until these triplets' loss falls, and stays put if it never does.
  void descend_with_backtracking(Batch& batch, Index t, std::span<const Triplet> triplets,
                                 double loss) {
    const SgdOptions& sgd = options_.training.sgd;
    double rate = sgd.rate * std::min(1.0, static_cast<double>(sgd.decay_after) / t);
    DeviceMatrix<> previous(backend_, dictionary_.rows(), dictionary_.cols());
    previous.copy_from(dictionary_);
    for (int halvings = 0; halvings <= most_halvings; ++halvings, rate /= 2) {
      backend_.descend(gradient_.view(), static_cast<float>(rate), nullptr, dictionary_.view());
      if (triplet_loss(bags(batch), triplets, options_.loss).value < loss) return;
      dictionary_.copy_from(previous);
    }
  }

  Backend& backend_;
  const ShapeOptions& options_;
  Random random_;
  DeviceMatrix<> dictionary_;
  DeviceMatrix<> gradient_;
  DeviceMatrix<> mean_;
  DeviceMatrix<> square_;
  Parameter filters_;
  DeviceMatrix<> filter_gradient_;
  Parameter log_weights_;
  Matrix<double> pooled_;  // The latest bags, before their weights.
  Index adam_steps_ = 0;
};

}  // namespace

std::vector<StepRecord> learn_supervised(const TrainingSet& set, BagModel& model, Random random,
                                         const Run& run) {
  const ShapeOptions& options = model.options;
  Matrix<float> conditioner;
  if (options.filters.learn) {
    Random sampling = random.fork("filters");
    const Matrix<float> samples =
        sample_descriptors(set.shapes, options.dictionary.samples, sampling);
    model.filters = initial_filters(samples, options.filters.count, run.ranks);
    model.dictionary = filtered(model.dictionary, model.filters);
    conditioner = whitening(samples, filter_floor, 1, run.ranks);
  }
  model.log_weights = options.weighting == Weighting::learnt
                          ? Matrix<float>(1, model.dictionary.rows())
                          : Matrix<float>();

  DictionaryTrainee trainee(run.backend, model, std::move(conditioner), random);
  std::vector<StepRecord> history =
      take_steps("supervised", step_count(options.training), trainee, set, model, random, run);
  trainee.store_in(model);
  stop_if_diverged(model.dictionary);
  return history;
}

}  // namespace taskdict
