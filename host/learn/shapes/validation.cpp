#include "learn/shapes/validation.hpp"
#include <map>
#include "core/classes.hpp"
#include "learn/predict/splits.hpp"
#include "linalg/algebra.hpp"
#include "linalg/eigenpairs.hpp"
#include "linalg/vectors.hpp"
#include "search/retrieval.hpp"

namespace taskdict {
namespace {

constexpr Index most_validated = 400;
constexpr Index most_families_a_class = 16;
constexpr Index most_copies = 8;
/// The first is kept unless another does better.
constexpr std::array ridges = {0.1, 1.0, 1e-2, 1e-3, 1e-4, 1e-6};

/// Whether `next` gains more on the same queries than chance would explain.
bool is_clear_gain(std::span<const double> next, std::span<const double> current) {
  constexpr double least_gain = 0.002;
  Matrix<double> gains(std::ssize(next), 1);
  std::ranges::transform(next, current, gains.data(), std::minus());
  const std::vector<double> mean = column_means(gains);
  return mean[0] > std::max(least_gain, std::sqrt(column_variances(gains, mean)[0] /
                                                  static_cast<double>(gains.rows())));
}

Matrix<double> gram_block(const Matrix<double>& gram, std::span<const Index> rows,
                          std::span<const Index> cols) {
  return gram.select_rows(cols).transposed().select_rows(rows);
}

}  // namespace

MetricValidation::MetricValidation(std::span<const int> labels, std::span<const int> families,
                                   Random random) {
  const std::vector<std::vector<Index>> members = members_by_class(families);
  std::vector<std::vector<int>> classes(std::ranges::max(labels) + 1);
  for (int family = 0; family < std::ssize(members); ++family)
    classes[labels[members[family].front()]].push_back(family);
  std::erase_if(classes, [](const std::vector<int>& own) { return own.size() < 2; });
  if (classes.size() < 2) return;
  random.shuffle(classes);

  // Where the shapes are too many, copies go first, then the families of large classes, then
  // classes.
  const Index fair_share = std::max<Index>(most_validated / std::ssize(classes), folds);
  for (int label = 0; label < std::ssize(classes) && std::ssize(rows_) < most_validated; ++label) {
    std::vector<int>& own = classes[label];
    random.shuffle(own);
    own.resize(std::min({std::ssize(own), fair_share, most_families_a_class}));
    for (Index k = 0; k < std::ssize(own); ++k) {
      std::vector<Index> copies = members[own[k]];
      random.shuffle(copies);
      copies.resize(std::min({std::ssize(copies), fair_share / std::ssize(own), most_copies}));
      rows_.insert(rows_.end(), copies.begin(), copies.end());
      labels_.resize(rows_.size(), label);
      families_.resize(rows_.size(), own[k]);
      folds_.resize(rows_.size(), (label + k) % folds);
    }
  }
}

std::vector<Index> MetricValidation::training(Index fold) const {
  std::vector<Index> rows;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    if (folds_[i] != fold) rows.push_back(rows_[i]);
  }
  std::ranges::sort(rows);
  return rows;
}

void MetricValidation::add(std::span<const Matrix<float>> rows) {
  std::vector<Matrix<double>>& grams = grams_.emplace_back();
  for (const Matrix<float>& own : rows) {
    const Matrix<double> view = standardised_view(own.select_rows(rows_));
    grams.push_back(product_of(view, view, {.b = Transpose::yes}));
  }
  widths_.push_back(rows.front().cols());
}

// With the residuals R of the training shapes from their class means M, the whitened product of a
// and b is in proportion to K(a, b) = a·b − (Ra)ᵀ(RRᵀ + ρI)⁻¹(Rb). A shape x has the place
// K(x, M) · K(M, M)^−½, and the centres are the rows of K(M, M)^½.
void MetricValidation::place_fold(Index fold, Index part, Index parts, const Matrix<double>& gram,
                                  double ridge, Index width, bool draws_in,
                                  Matrix<double>& places) const {
  std::vector<Index> seen;
  std::vector<Index> held;
  for (Index i = 0; i < std::ssize(rows_); ++i)
    (folds_[i] == fold && labels_[i] % parts == part ? held : seen).push_back(i);
  if (held.empty()) return;
  const Index classes = places.cols();
  const std::vector<int> labels = select_items(labels_, seen);
  Matrix<double> averaging(classes, std::ssize(seen));
  for (Index i = 0; i < averaging.cols(); ++i)
    averaging(labels[i], i) = 1.0 / static_cast<double>(std::ranges::count(labels, labels[i]));
  const auto residual_rows = [&](Matrix<double> products) {
    const Matrix<double> means = product_of(averaging, products);
    for (Index i = 0; i < products.size(); ++i)
      products.data()[i] -= means(labels[i / products.cols()], i % products.cols());
    return products;
  };

  // The columns are the class means, and then the held-out shapes.
  const Matrix<double> among = gram_block(gram, seen, seen);
  const Matrix<double> with_all = side_by_side(product_of(among, averaging, {.b = Transpose::yes}),
                                               gram_block(gram, seen, held));
  Matrix<double> system = residual_rows(residual_rows(among).transposed());
  double shift = 0;
  for (Index i = 0; i < system.rows(); ++i)
    shift += (ridge * system(i, i) + 1e-9 * among(i, i) + 1e-20) /
             static_cast<double>(std::min(system.rows(), width));
  for (Index i = 0; i < system.rows(); ++i) system(i, i) += shift;
  const Matrix<double> projections = residual_rows(with_all);
  Matrix<double> solved = first_columns(projections, classes);
  solve_in_place(system.view(), solved.view());
  Matrix<double> products =
      product_of(with_all, averaging, {.a = Transpose::yes, .b = Transpose::yes});
  multiply_into<double>(projections, solved, {.a = Transpose::yes, .scale = -1, .keep = 1},
                        products.view());

  // About the mean of the class means.
  subtract_from_rows(products, column_means(products.view().slice(0, classes)));
  products = products.transposed();
  subtract_from_rows(products, column_means(products));
  products = products.transposed();
  Eigenpairs pairs = dense_eigenpairs(Matrix<double>(products.view().slice(0, classes)));
  for (Index k = 0; k < classes; ++k) {
    const double factor = pairs.values[k] > 1e-9 * pairs.values.back() && pairs.values[k] > 0
                              ? std::pow(pairs.values[k], -0.25)
                              : 0;
    for (double& entry : pairs.vectors.row(k)) entry *= factor;
  }
  Matrix<double> placed =
      product_of(products, product_of(pairs.vectors, pairs.vectors, {.a = Transpose::yes}));
  for (Index i = 0; i < placed.rows(); ++i) scale_to_unit_norm(placed.row(i));
  for (Index k = 0; k < std::ssize(held); ++k) {
    if (draws_in) draw_towards(placed.row(classes + k), placed.view().slice(0, classes));
    std::ranges::copy(placed.row(classes + k), places.row(held[k]).begin());
  }
}

Matrix<double> MetricValidation::places(const std::vector<double>& weights, double ridge,
                                        bool draws_in) const {
  Matrix<double> all(std::ssize(rows_), labels_.back() + 1);
  parallel_for(folds, [&](Index fold) {
    Matrix<double> gram(all.rows(), all.rows());
    Index width = 0;
    for (std::size_t v = 0; v < weights.size(); ++v) {
      if (weights[v] == 0) continue;
      const Matrix<double>& own = grams_[v][fold % std::ssize(grams_[v])];
      for (Index i = 0; i < gram.size(); ++i)
        gram.data()[i] += weights[v] * weights[v] * own.data()[i];
      width += widths_[v];
    }
    // Few shapes are held out a third of a fold at a time, for a metric more like the final one.
    const Index parts = all.rows() <= most_validated / 2 ? 3 : 1;
    for (Index part = 0; part < parts; ++part)
      place_fold(fold, part, parts, gram, ridge, width, draws_in, all);
  });
  return all;
}

MetricValidation::Outcome MetricValidation::judge(MetricChoice choice,
                                                  const Matrix<double>& vectors,
                                                  Metric distance) const {
  const std::vector<Index> all = numbers_between(0, vectors.rows());
  std::vector<double> precisions(all.size());
  parallel_for(vectors.rows(), [&](Index query) {
    double found = 0;
    double rank = 0;
    for (const Match match : rank_gallery(vectors, query, all, distance)) {
      if (families_[match.sample] == families_[query]) continue;
      ++rank;
      if (labels_[match.sample] == labels_[query]) precisions[query] += ++found / rank;
    }
    precisions[query] /= found;
  });
  // Copies are no independent evidence, so a family counts once.
  Outcome outcome = {std::move(choice), {}};
  for (Index i = 0; i < vectors.rows(); ++i) {
    if (i == 0 || families_[i] != families_[i - 1]) outcome.precisions.push_back(0);
    outcome.precisions.back() +=
        precisions[i] / static_cast<double>(std::ranges::count(families_, families_[i]));
  }
  outcome.choice.map = column_means(
      MatrixView<double>{outcome.precisions.data(), std::ssize(outcome.precisions), 1})[0];
  return outcome;
}

MetricValidation::Outcome MetricValidation::at_best_ridge(
    const std::vector<double>& weights) const {
  Outcome best;
  double highest = -1;
  for (const double ridge : ridges) {
    Outcome next = judge({weights, ridge}, places(weights, ridge, false));
    // Past the best ridge, smaller ones only get worse.
    if (ridge < ridges.front() && next.choice.map < best.choice.map - 0.01) break;
    // The final metric has more shapes than a fold's, and so needs no larger a ridge.
    const double slack = ridge < best.choice.ridge && highest < 0.97 ? 0.003 : -0.001;
    if (next.choice.map > highest - slack) best = std::move(next);
    highest = std::max(highest, best.choice.map);
  }
  return best;
}

double MetricValidation::score(const std::vector<double>& weights) const {
  return at_best_ridge(weights).choice.map;
}

std::optional<MetricChoice> MetricValidation::choose(std::span<const std::vector<double>> starts,
                                                     std::span<const std::vector<Index>> additions,
                                                     ConstView unsupervised,
                                                     Metric distance) const {
  Outcome current = at_best_ridge(starts.front());
  const auto take_best = [&](std::span<const std::vector<double>> candidates) {
    Outcome best;
    for (const std::vector<double>& weights : candidates) {
      if (Outcome next = at_best_ridge(weights); next.choice.map > best.choice.map)
        best = std::move(next);
    }
    if (!candidates.empty() && is_clear_gain(best.precisions, current.precisions))
      current = std::move(best);
  };
  take_best(starts.subspan(1));
  for (const std::vector<Index>& rivals : additions) {
    if (current.choice.map > 0.998 ||
        std::ranges::any_of(rivals, [&](Index v) { return current.choice.weights[v] > 0; }))
      continue;
    std::vector<std::vector<double>> candidates;
    for (const Index v : rivals) {
      for (const double weight : {0.25, 0.5, 1.0})
        candidates.emplace_back(current.choice.weights)[v] = weight;
    }
    take_best(candidates);
  }
  const MetricChoice& plain = current.choice;
  const Outcome drawn =
      judge({plain.weights, plain.ridge, true}, places(plain.weights, plain.ridge, true));
  if (plain.map < 0.97 && drawn.choice.map > plain.map) current = drawn;
  if (is_clear_gain(judge({}, select_rows(unsupervised, rows_).cast<double>(), distance).precisions,
                    current.precisions))
    return std::nullopt;
  return current.choice;
}

}  // namespace taskdict
