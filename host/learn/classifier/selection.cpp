#include "learn/classifier/selection.hpp"

#include <map>

#include "core/classes.hpp"
#include "learn/classifier/head.hpp"
#include "learn/classifier/learner.hpp"
#include "learn/dictionary/online.hpp"
#include "learn/preprocess/selection.hpp"
#include "learn/preprocess/units.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {
namespace {

/// The choices are made on no more samples than this, unless there are hundreds of labels.
constexpr Index most_choosing_samples = 20'000;
constexpr double first_lambda = 0.1;

/// A rank's share of some samples.
struct LabelledRows {
  Matrix<float> centred;
  Matrix<float> signals;
  TargetSet targets;

  LabelledRows select(std::span<const Index> places) const {
    return {centred.select_rows(places), signals.select_rows(places), targets.select(places)};
  }
};

struct ValidationFold {
  LabelledRows kept;
  LabelledRows held;
  Matrix<float> linear_head;
};

// Each sample's fifth, or −1 for one that always trains. Classes are dealt evenly, and copies stay
// together.
std::vector<int> deal_fifths(const TargetSet& targets, std::span<const Index> rows,
                             std::span<const Index> first_copies, Random random) {
  std::map<int, std::vector<Index>> originals;
  for (const Index row : rows) {
    if (first_copies[row] != row) continue;
    originals[targets.kind == TargetKind::classes ? targets.labels[row][0] : 0].push_back(row);
  }
  std::vector<int> fifths(targets.size(), -1);
  int dealt = 0;
  for (auto& [label, members] : originals) {
    if (members.size() == 1) continue;
    random.shuffle(members);
    for (const Index row : members) fifths[row] = dealt++ % 5;
  }
  for (const Index row : rows) fifths[row] = fifths[first_copies[row]];
  return fifths;
}

// Goes from `start` by steps of `factor`, down or else up, while each lowers the loss by the
// share `gain`.
double climb_ladder(double start, double factor, Interval range, double gain,
                    const std::function<double(double)>& loss_at) {
  double best = start;
  double least = loss_at(start);
  for (const double step : {1 / factor, factor}) {
    while (best * step >= range.least && best * step <= range.most) {
      const double loss = loss_at(best * step);
      if (!(loss < (1 - gain) * least)) break;
      least = loss;
      best *= step;
    }
    if (best != start) break;
  }
  return best;
}

// Scales scores to a mean of 0 and a variance of 1, and returns what they had.
std::pair<double, double> standardise_scores(TargetSet& targets, Communicator& ranks) {
  if (targets.kind != TargetKind::scores) return {0, 1};
  const Matrix<float> scores = targets.matrix();
  const RowPartition share(scores.rows(), ranks);
  const std::vector<double> mean = share.pooled(column_means(scores));
  const double spread = std::sqrt(share.pooled(column_variances(scores, mean))[0]);
  for (float& score : targets.scores)
    score = spread > 0 ? static_cast<float>((score - mean[0]) / spread) : 0;
  return {mean[0], spread};
}

class ClassifierTrainer {
 public:
  ClassifierTrainer(const FeatureRows& set, std::span<const Index> training,
                    const ClassifierOptions& options, Random random, const Run& run)
      : random_(random), run_(run), targets_(set.targets.select(training).without_unused_names()) {
    if (training.size() < 2)
      throw input_error("training needs two samples, and has {}", training.size());
    if (targets_.kind == TargetKind::classes && targets_.names.size() < 2)
      throw input_error("all training samples are of the class {}", targets_.names.front());
    if (output_count(targets_) == 0) throw input_error("no training sample has a label");
    std::tie(score_mean_, score_spread_) = standardise_scores(targets_, alone());
    model_ = {options, set.schema, {}, targets_.kind, targets_.names};
    model_.schema.dimension = set.features.cols;
    model_.schema.score_origin = targets_.score_origin;

    const Matrix<float> features =
        select_rows(set.features, places_among(set, training, run.ranks));
    const RowPartition share(features.rows(), run.ranks);
    settle_signals(features, share);
    all_ = {centred_rows(features, model_.centring), model_.signals(features),
            targets_.select(share.rows())};
    variances_ = share.pooled(column_variances(all_.centred, std::vector<double>(features.cols())));
    make_folds(first_copies<float>(features, run.ranks), share);
  }

  TrainedClassifier train_linear() {
    const Matrix<float> linear = fit_linear_part();
    Matrix<float> outputs = head_outputs(all_.centred, linear);
    const double loss = to_slopes(outputs, all_.targets, 0).plain;
    const HeadMixture mixture =
        folds_.empty() ? HeadMixture{0, 1} : best_mixture({}, held_linear_outputs(), held_targets_);
    set_heads({1, output_count(targets_)}, linear, mixture);
    return {model_, {RowPartition(0, run_.ranks).sum(loss) / static_cast<double>(targets_.size())}};
  }

  TrainedClassifier train(ConstView unlabelled) {
    ClassifierOptions& options = model_.options;
    const Matrix<float> extra =
        model_.signals({unlabelled.data, unlabelled.rows, model_.dimension()});
    settle_atoms(targets_.size() + RowPartition(extra.rows(), run_.ranks).total());
    const Matrix<float> linear =
        options.linear ? fit_linear_part()
                       : Matrix<float>(model_.dimension() + 1, output_count(targets_));
    const HeadMixture mixture = choose_lambda(extra);
    TaskDrivenFit fit = fit_code_part(all_, linear, extra, options, run_);
    model_.dictionary = std::move(fit.dictionary);
    set_heads(fit.head, linear, mixture);
    return {model_, std::move(fit.losses), fit.seconds / static_cast<double>(options.epochs),
            mixture.of_code / (mixture.of_code + mixture.of_features)};
  }

 private:
  void settle_signals(const Matrix<float>& features, const RowPartition& share) {
    ClassifierOptions& options = model_.options;
    const Index q = features.cols();
    check_image(options, q);
    if (options.image.empty() && options.normalisation == Normalisation::automatic)
      options.image = find_image_shape(features, share);
    if (options.image.empty() && options.shift) {
      throw input_error(
          "image.shift needs images, and these {} features do not look like a square one; set "
          "image.shape = [height, width]",
          q);
    }
    const bool standardises =
        options.normalisation == Normalisation::standardise ||
        (options.normalisation == Normalisation::automatic && options.image.empty() &&
         needs_standardising(features, targets_, random_.fork("units"), share));
    options.normalisation = standardises ? Normalisation::standardise : Normalisation::none;
    model_.centring = fit_centring(features, std::span(&q, standardises ? 1 : 0), run_.ranks);
    // A column that never varied says nothing, whatever it holds later.
    const std::vector<double> variances =
        share.pooled(column_variances(features, share.pooled(column_means(features))));
    for (Index j = 0; j < q; ++j) {
      if (variances[j] == 0) model_.centring.spread(0, j) = 0;
    }
    if (std::ranges::max(model_.centring.spread.values()) == 0)
      throw input_error("all training samples have the same features");
  }

  void settle_atoms(Index rows) {
    Index& atoms = model_.options.atoms;
    if (atoms > rows) {
      throw input_error("there are {} samples, and dictionary.atoms = {} needs at least as many",
                        rows, atoms);
    }
    if (atoms == 0)
      atoms = std::min(std::clamp<Index>(8 * output_count(targets_), 256, 1024), rows / 2);
  }

  // Fifths are held out in turn, until enough samples have been.
  void make_folds(std::span<const Index> first_copies, const RowPartition& share) {
    constexpr Index enough = 500;
    const std::vector<Index> rows =
        draw_subset(share.total(), std::max(most_choosing_samples, 50 * output_count(targets_)),
                    random_.fork("choosing"));
    const std::vector<int> fifths =
        deal_fifths(targets_, rows, first_copies, random_.fork("folds"));
    std::vector<Index> all_held;
    for (int fifth = 0; fifth < 5 && std::ssize(all_held) < enough; ++fifth) {
      std::vector<Index> kept;
      std::vector<Index> held;
      for (const Index row : rows) (fifths[row] == fifth ? held : kept).push_back(row);
      if (held.empty()) break;
      folds_.push_back({all_.select(share.places_of(kept)),
                        all_.select(share.places_of(held)),
                        {model_.dimension() + 1, output_count(targets_)}});
      all_held.insert(all_held.end(), held.begin(), held.end());
    }
    held_targets_ = targets_.select(all_held);
  }

  // In the order of `held_targets_`, on every rank.
  Matrix<float> held_outputs(const std::function<Matrix<float>(const ValidationFold&)>& own) const {
    Matrix<float> outputs(0, output_count(targets_));
    for (const ValidationFold& fold : folds_) {
      const RowPartition share(fold.held.centred.rows(), run_.ranks);
      outputs = stacked(outputs, share.gather(own(fold)));
    }
    return outputs;
  }

  Matrix<float> held_linear_outputs() const {
    return held_outputs([](const ValidationFold& fold) {
      return head_outputs(fold.held.centred, fold.linear_head);
    });
  }

  // Where columns vary unequally, a ridge in proportion to their variances is tried too, which is
  // that of standardised columns. Leaves each fold with its head.
  Matrix<float> fit_linear_part() {
    run_.monitor.begin("linear part", Monitor::unknown);
    const auto q = static_cast<double>(variances_.size());
    std::vector<double> sorted = variances_;
    std::erase(sorted, 0);
    std::ranges::sort(sorted);
    const bool are_uneven = sorted.back() > 10 * sorted[sorted.size() / 4];

    std::vector<double> best_ridges(variances_.size(), 1);
    std::vector<Matrix<float>> best_heads(folds_.size());
    double least = HUGE_VAL;
    for (const bool by_variance : {false, true}) {
      if (folds_.empty() || (by_variance && !are_uneven)) break;
      climb_ladder(0.25, 4, {1e-7, 1e3}, 0.002, [&](double ridge) {
        std::vector<double> ridges = variances_;
        for (double& each : ridges) each = ridge * (by_variance ? each * q : 1);
        for (ValidationFold& fold : folds_)
          fit_linear_head(fold.kept.centred, fold.kept.targets, ridges, fold.linear_head, run_);
        const double loss = best_mixture({}, held_linear_outputs(), held_targets_).loss;
        if (loss < least) {
          least = loss;
          best_ridges = ridges;
          std::ranges::transform(folds_, best_heads.begin(), &ValidationFold::linear_head);
        }
        return loss;
      });
    }
    Matrix<float> head(model_.dimension() + 1, output_count(targets_));
    for (std::size_t i = 0; i < folds_.size(); ++i) head = folds_[i].linear_head = best_heads[i];
    fit_linear_head(all_.centred, all_.targets, best_ridges, head, run_);
    return head;
  }

  // Labels are learnt afresh, since the linear part is too sure of those that it was fitted to. Of
  // scores, only what it has left is learnt.
  TaskDrivenFit fit_code_part(const LabelledRows& rows, const Matrix<float>& linear_head,
                              const Matrix<float>& unlabelled, const ClassifierOptions& options,
                              const Run& run) const {
    TargetSet targets = rows.targets;
    if (targets.kind == TargetKind::scores) {
      const Matrix<float> fitted = head_outputs(rows.centred, linear_head);
      for (Index i = 0; i < fitted.rows(); ++i) targets.scores[i] -= fitted(i, 0);
    }
    const double spread = standardise_scores(targets, run.ranks).second;

    const Index labelled = rows.signals.rows();
    const auto select = [&](std::span<const Index> places) {
      Matrix<float> selected(std::ssize(places), rows.signals.cols());
      for (Index i = 0; i < selected.rows(); ++i) {
        const Index place = places[i];
        std::ranges::copy(
            place < labelled ? rows.signals.row(place) : unlabelled.row(place - labelled),
            selected.row(i).begin());
      }
      return selected;
    };
    const OnlineDictionary start = learn_online(
        {labelled + unlabelled.rows(), rows.signals.cols(), select},
        {options.atoms, options.start_epochs, 512, options.coding}, random_.fork("start"), run);
    TaskDrivenFit fit = learn_task_driven(rows.signals, targets, start.dictionary, options,
                                          random_.fork("training"), run);
    scale_by(fit.head, spread);
    for (double& loss : fit.losses) loss *= spread * spread;
    return fit;
  }

  HeadMixture validate(double lambda, const Matrix<float>& unlabelled) const {
    ClassifierOptions options = model_.options;
    options.coding.lambda = lambda;
    const Matrix<float> from_code = held_outputs([&](const ValidationFold& fold) {
      const TaskDrivenFit fit = fit_code_part(fold.kept, fold.linear_head, unlabelled, options,
                                              run_.with(no_checkpoint()));
      Matrix<float> outputs = head_outputs({nullptr, fold.held.signals.rows(), 0},
                                           Matrix<float>(fit.head.view().slice(options.atoms, 1)));
      add_code_outputs(
          HostCoder(run_.backend, fit.dictionary, options.coding).sparse_codes(fold.held.signals),
          fit.head, outputs);
      return outputs;
    });
    return best_mixture(from_code, options.linear ? held_linear_outputs() : Matrix<float>(),
                        held_targets_);
  }

  // The checkpoint has a row for each λ that was tried: itself, and its mixture.
  HeadMixture choose_lambda(const Matrix<float>& unlabelled) {
    constexpr std::string_view stage = "validation";
    double& chosen = model_.options.coding.lambda;
    if (folds_.empty()) {
      if (chosen == 0) chosen = first_lambda;
      return {1, model_.options.linear ? 1.0 : 0.0};
    }
    const Matrix<float> some = unlabelled.select_rows(draw_subset(
        unlabelled.rows(), most_choosing_samples / run_.ranks.count(), random_.fork("unlabelled")));
    Matrix<double> tried(0, 4);
    if (const std::optional<Snapshot> saved = run_.checkpoint.recall(stage))
      tried = saved->array<double>("tried", -1, 4);
    const auto mixture_at = [&](double lambda) -> HeadMixture {
      for (Index i = 0; i < tried.rows(); ++i) {
        if (tried(i, 0) == lambda) return {tried(i, 1), tried(i, 2), tried(i, 3)};
      }
      const HeadMixture found = validate(lambda, some);
      tried = stacked(tried, {1, 4, {lambda, found.of_code, found.of_features, found.loss}});
      run_.checkpoint.keep(stage, {{{"tried", tried}}});
      return found;
    };
    if (chosen == 0) {
      // Half the λ costs several times the time.
      chosen = climb_ladder(first_lambda, 2, {0.02, 0.5}, 0.01,
                            [&](double lambda) { return mixture_at(lambda).loss; });
    }
    return mixture_at(chosen);
  }

  // In the units of the scores.
  void set_heads(Matrix<float> code_head, Matrix<float> linear_head, const HeadMixture& mixture) {
    const Index v = code_head.rows() - 1;
    scale_by(code_head, mixture.of_code * score_spread_);
    scale_by(linear_head, mixture.of_features * score_spread_);
    for (Index c = 0; c < code_head.cols(); ++c)
      linear_head(model_.dimension(), c) += code_head(v, c) + static_cast<float>(score_mean_);
    model_.code_weights = Matrix<float>(code_head.view().slice(0, v));
    model_.linear_head = std::move(linear_head);
  }

  const Random random_;
  const Run& run_;
  TargetSet targets_;  // Of all ranks.
  double score_mean_ = 0;
  double score_spread_ = 1;
  ClassifierModel model_;
  LabelledRows all_;
  std::vector<double> variances_;  // Of the centred columns.
  std::vector<ValidationFold> folds_;
  TargetSet held_targets_;  // Of all ranks, fold by fold.
};

}  // namespace

TrainedClassifier train_classifier_model(const FeatureRows& set, std::span<const Index> training,
                                         ConstView unlabelled, const ClassifierOptions& options,
                                         Random random, const Run& run) {
  return ClassifierTrainer(set, training, options, random, run).train(unlabelled);
}

TrainedClassifier train_linear_model(const FeatureRows& set, std::span<const Index> training,
                                     const ClassifierOptions& options, Random random,
                                     const Run& run) {
  return ClassifierTrainer(set, training, options, random, run).train_linear();
}

}  // namespace taskdict
