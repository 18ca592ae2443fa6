#include "learn/shapes/blend.hpp"
#include <fmt/ranges.h>
#include <map>
#include <utility>
#include "learn/predict/splits.hpp"
#include "learn/shapes/validation.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {
namespace {

/// Of width 0 if no shape has what it needs.
ShapeView fit_view(ViewKind kind, DescribedShapes shapes, Index components, Communicator& ranks) {
  std::vector<const DescriptorSet*> sets;
  Index columns = 0;
  for (const DescribedShape* shape : shapes) {
    const DescriptorSet& set = kind == ViewKind::spectral ? shape->spectral : shape->points;
    const Index own = kind == ViewKind::size ? std::ssize(shape->sizes)
                      : components == 0      ? shape->heights.cols()
                                             : set.descriptors.cols();
    // Among meshes and given descriptors, those of the first kind to come have their say.
    if (columns == 0) columns = own;
    if (own == columns) sets.push_back(&set);
  }
  const Index width = ranks.most(columns);
  if (components == 0 || width == 0) return {kind, 0, width};
  if (width != columns) sets.clear();
  const Index kept = std::min(components, width);
  return {kind, 0, kept * (kept + 1) / 2, fit_whitening(sets, width, kept, ranks)};
}

constexpr Index spectral_components = 32;
constexpr Index point_components = 48;

/// The views on offer, with their rows for all the training shapes.
class ViewOffer {
 public:
  ViewOffer(const BlendSet& set, Random random, const Run& run)
      : validation(set.labels, set.families, random), set_(set), run_(run) {}

  /// Returns its number. `by_fold` stand in for its rows in the validation, if there are any.
  Index add(const ShapeView& view, Matrix<float> own, std::span<const Matrix<float>> by_fold = {}) {
    views.push_back(view);
    rows.push_back(std::move(own));
    if (validation.is_possible())
      validation.add(by_fold.empty() ? std::span(&rows.back(), 1) : by_fold);
    return std::ssize(views) - 1;
  }

  Index add(const ShapeView& view) {
    Matrix<float> own = view_rows(view, set_.shapes, {});
    run_.ranks.sum(own.values());
    return add(view, std::move(own));
  }

  /// With zeros for the shapes that have nothing to code.
  Matrix<float> bags_of(const BagModel& model) const {
    const Matrix<float> coded = training_bags(set_.coded, model, run_);
    Matrix<float> bags(std::ssize(set_.shapes), coded.cols());
    for (Index i = 0; i < coded.rows(); ++i)
      std::ranges::copy(coded.row(i), bags.row(set_.coded_places[i]).begin());
    return bags;
  }

  Matrix<float> bag_rows(const BagModel& model) const {
    return view_rows(bag_view(model), set_.shapes, bags_of(model));
  }
  static ShapeView bag_view(const BagModel& model) {
    return {ViewKind::bag, 0, model.dictionary.rows()};
  }

  std::vector<double> only(std::span<const Index> chosen) const {
    std::vector<double> weights(views.size());
    for (const Index v : chosen) weights[v] = 1;
    return weights;
  }
  std::vector<double> only(Index view) const { return only({&view, 1}); }

  /// For each fold, the bag's rows under a dictionary that was trained without it, for a share of
  /// the steps. Empty if some fold has no triplet.
  std::vector<Matrix<float>> supervised_by_fold(BagModel start, Random random) const {
    TrainingOptions& training = start.options.training;
    training.adam.steps /= MetricValidation::folds;
    training.sgd.steps /= MetricValidation::folds;
    start.options.encoder.layers = 0;
    std::vector<Matrix<float>> by_fold;
    for (Index fold = 0; fold < MetricValidation::folds; ++fold) {
      const std::vector<Index> seen = validation.training(fold);
      TrainingSet part;
      std::map<int, int> numbers;
      for (std::size_t i = 0; i < set_.coded_places.size(); ++i) {
        if (!std::ranges::binary_search(seen, set_.coded_places[i])) continue;
        part.shapes.push_back(set_.coded.shapes[i]);
        part.labels.push_back(
            numbers.try_emplace(set_.coded.labels[i], numbers.size()).first->second);
      }
      if (numbers.size() < 2 || numbers.size() == part.labels.size()) return {};
      by_fold.push_back(bag_rows(
          supervise_shape_model(part, start, random.fork("fold", fold), run_.with(no_checkpoint()))
              .model));
    }
    return by_fold;
  }

  MetricValidation validation;
  std::vector<ShapeView> views;
  std::vector<Matrix<float>> rows;

 private:
  const BlendSet& set_;
  const Run& run_;
};

void say_choice(const TrainedBagModel& trained, const MetricChoice& choice, const Run& run) {
  const ShapeMetric& metric = trained.model.metric;
  Words parts;
  for (std::size_t v = 0; v < metric.views.size(); ++v) {
    const bool is_start = metric.views[v].kind == ViewKind::bag && trained.model.keeps_start;
    parts.push_back(fmt::format("{}{} {}", is_start ? "unsupervised " : "",
                                name_of(metric.views[v].kind, view_names()), metric.weights[v]));
  }
  if (choice.map < 0)
    return run.note("The shapes are too few to cross-validate, so the metric weighs: {}.",
                    fmt::join(parts, ", "));
  run.note("Cross-validation chose the views {}; ridge {}{} (mAP {:.3f}).", fmt::join(parts, ", "),
           choice.ridge, choice.draws_in ? ", drawn towards the classes" : "", choice.map);
}

}  // namespace

ShapeMetric plain_views(DescribedShapes shapes, const ShapeOptions& options,
                        std::span<const Index> blocks, Communicator& ranks) {
  ShapeMetric metric;
  Index columns = 0;
  for (const Index width : blocks)
    metric.views.push_back({ViewKind::vector, std::exchange(columns, columns + width), width});
  if (blocks.empty()) {
    const bool has_points = options.describe.descriptor.kind == DescriptorKind::points;
    metric.views = {fit_view(has_points ? ViewKind::points : ViewKind::spectral, shapes,
                             spectral_components, ranks)};
    columns = metric.views.front().width;
  }
  metric.weights.assign(metric.views.size(), 1);
  metric.mean = {1, columns};
  return metric;
}

TrainedBagModel learn_blend(const BlendSet& set, BagModel start,
                            const std::function<TrainedBagModel()>& supervise, Random random,
                            const Run& run) {
  ViewOffer offer(set, random.fork("folds"), run);
  const MetricValidation& validation = offer.validation;
  const MetricOptions& options = start.options.metric;
  const bool codes = start.metric.is_empty();
  std::vector<Index> first;  // What the unsupervised model weighs.
  if (codes) first.push_back(offer.add(ViewOffer::bag_view(start), offer.bag_rows(start)));
  for (const ShapeView& view : start.metric.views) first.push_back(offer.add(view));

  // Descriptors may stand alone. Heights and size give up an invariance, and only ever join them.
  std::vector<Index> alone = first;
  std::vector<std::vector<Index>> additions;
  const auto offer_family = [&](ViewFamily family, std::initializer_list<ViewKind> kinds,
                                Index components) {
    if (!options.offers(family) || start.metric.share_of(kinds) > 0) return;
    std::vector<Index>& rivals = additions.emplace_back();
    for (const ViewKind kind : kinds) {
      if (const ShapeView view = fit_view(kind, set.shapes, components, run.ranks); view.width > 0)
        rivals.push_back(offer.add(view));
    }
    if (components > 0) alone.insert(alone.end(), rivals.begin(), rivals.end());
  };
  offer_family(ViewFamily::spectral, {ViewKind::spectral}, spectral_components);
  offer_family(ViewFamily::points, {ViewKind::points}, point_components);
  offer_family(ViewFamily::upright, {ViewKind::x_up, ViewKind::y_up, ViewKind::z_up}, 0);
  offer_family(ViewFamily::size, {ViewKind::size}, 0);

  // Training the dictionary takes most of the time, and is tried where its start is in the running.
  std::optional<Index> trained_bag;
  if (codes && supervise) {
    double best = 0;
    for (const Index v : validation.is_possible() ? alone : std::vector<Index>())
      best = std::max(best, validation.score(offer.only(v)));
    if (!validation.is_possible() || validation.score(offer.only(first)) > 0.85 * best) {
      const std::vector<Matrix<float>> by_fold = validation.is_possible()
                                                     ? offer.supervised_by_fold(start, random)
                                                     : std::vector<Matrix<float>>();
      trained_bag = offer.add(ViewOffer::bag_view(start), offer.rows.front(), by_fold);
    }
  }
  std::vector<std::vector<double>> starts;
  // Of point descriptors, second moments are as a rule better than codes, and so have the first
  // word.
  if (start.options.describe.descriptor.kind == DescriptorKind::points &&
      offer.views[alone.back()].kind == ViewKind::points)
    starts.push_back(offer.only(alone.back()));
  if (trained_bag) starts.push_back(offer.only(*trained_bag));
  starts.push_back(offer.only(first));
  for (const Index v : alone) {
    if (offer.only(v) != offer.only(first)) starts.push_back(offer.only(v));
  }
  if (codes)
    additions.insert(additions.begin(), trained_bag ? std::vector{first[0], *trained_bag} : first);

  TrainedBagModel trained = {start, {}};
  trained.model.keeps_start = codes;
  Matrix<float> plain = codes ? offer.bags_of(start) : apply_metric(start.metric, set.shapes, {});
  if (!codes) run.ranks.sum(plain.values());
  const std::optional<MetricChoice> chosen =
      validation.is_possible() ? validation.choose(starts, additions, plain, start.distance())
                               : MetricChoice{starts.front()};
  if (!chosen) {
    run.note("Cross-validation found nothing as good as the unsupervised model, which is kept.");
    return trained;
  }
  const MetricChoice& choice = *chosen;
  if (trained_bag && choice.weights[*trained_bag] > 0) {
    trained = supervise();
    offer.rows[*trained_bag] = offer.bag_rows(trained.model);
  }
  trained.model.metric =
      fit_metric(offer.views, offer.rows, set.labels, choice, start.options.dictionary.atoms);
  say_choice(trained, choice, run);
  return trained;
}

}  // namespace taskdict
