#include "learn/shapes/metric.hpp"
#include <numeric>
#include "core/classes.hpp"
#include "core/error.hpp"
#include "linalg/algebra.hpp"
#include "linalg/eigenpairs.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

bool is_zero_row(std::span<const float> row) {
  return std::ranges::all_of(row, [](float entry) { return entry == 0; });
}

/// Orthonormal rows that span those of `rows`, the strongest first, and at most `most`.
Matrix<double> spanning_directions(const Matrix<double>& rows, Index most) {
  const bool is_wide = rows.rows() < rows.cols();
  const Eigenpairs pairs =
      dense_eigenpairs(is_wide ? product_of(rows, rows, {.b = Transpose::yes})
                               : product_of(rows, rows, {.a = Transpose::yes}));
  std::vector<Index> kept;
  for (Index k = std::ssize(pairs.values) - 1; k >= 0 && std::ssize(kept) < most; --k) {
    if (pairs.values[k] > 1e-12 * pairs.values.back()) kept.push_back(k);
  }
  Matrix<double> directions = pairs.vectors.select_rows(kept);
  if (is_wide)
    directions = kept.empty() ? Matrix<double>(0, rows.cols()) : product_of(directions, rows);
  for (Index k = 0; k < directions.rows(); ++k) scale_to_unit_norm(directions.row(k));
  return directions;
}

Matrix<double> along(const Matrix<double>& rows, const Matrix<double>& directions) {
  return directions.rows() == 0 ? Matrix<double>(rows.rows(), 0)
                                : product_of(rows, directions, {.b = Transpose::yes});
}

Matrix<double> means_by_class(const Matrix<double>& rows, std::span<const int> labels) {
  const std::vector<std::vector<Index>> classes = members_by_class(labels);
  Matrix<double> means(std::ssize(classes), rows.cols());
  for (Index c = 0; c < means.rows(); ++c)
    std::ranges::copy(column_means(rows.select_rows(classes[c])), means.row(c).begin());
  return means;
}

/// (S + ρI)^−½ but for a rotation, for the scatter S within classes.
Matrix<double> within_class_whitening(Matrix<double> rows, std::span<const int> labels,
                                      double ridge) {
  const double total = squared_norm(rows.values());
  const Matrix<double> means = means_by_class(rows, labels);
  for (Index i = 0; i < rows.size(); ++i)
    rows.data()[i] -= means(labels[i / rows.cols()], i % rows.cols());
  const double shift =
      (ridge * squared_norm(rows.values()) + 1e-9 * total) / static_cast<double>(rows.cols());
  Eigenpairs pairs = dense_eigenpairs(product_of(rows, rows, {.a = Transpose::yes}));
  for (Index k = 0; k < pairs.vectors.rows(); ++k) {
    for (double& entry : pairs.vectors.row(k))
      entry /= std::sqrt(std::max(pairs.values[k], 0.0) + shift);
  }
  return std::move(pairs.vectors);
}

}  // namespace

double ShapeMetric::share_of(std::initializer_list<ViewKind> kinds) const {
  double sum = 0;
  for (std::size_t v = 0; v < views.size(); ++v)
    sum += std::ranges::count(kinds, views[v].kind) > 0 ? weights[v] * weights[v] : 0;
  return sum == 0 ? 0 : sum / squared_norm(weights);
}

Matrix<double> standardised_view(ConstView rows, std::vector<double>* mean, double* spread) {
  std::vector<Index> present = numbers_between(0, rows.rows);
  std::erase_if(present, [&](Index i) { return is_zero_row(std::span(rows.row(i), rows.cols)); });
  const std::vector<double> centre =
      present.empty() ? std::vector<double>(rows.cols) : column_means(select_rows(rows, present));
  Matrix<double> centred(rows.rows, rows.cols);
  for (const Index i : present)
    std::ranges::transform(std::span(rows.row(i), rows.cols), centre, &centred(i, 0), std::minus());
  // A view that varies only by rounding must not be blown up.
  const double deviation =
      std::sqrt(squared_norm(centred.values()) / static_cast<double>(rows.rows) +
                1e-10 * squared_norm(centre) + 1e-30);
  for (double& entry : centred.values()) entry /= deviation;
  if (mean != nullptr) *mean = centre;
  if (spread != nullptr) *spread = deviation;
  return centred;
}

void draw_towards(std::span<double> vector, MatrixView<double> centres) {
  constexpr double sharpness = 10;
  const double norm = std::sqrt(squared_norm(vector));
  if (norm == 0) return;
  std::vector<double> pulls(centres.rows);
  for (Index c = 0; c < centres.rows; ++c)
    pulls[c] = std::exp(
        sharpness * std::inner_product(vector.begin(), vector.end(), centres.row(c), 0.0) / norm);
  const double total = std::accumulate(pulls.begin(), pulls.end(), 0.0);
  for (Index i = 0; i < centres.size(); ++i)
    vector[i % centres.cols] += norm * pulls[i / centres.cols] / total * centres.data[i];
  scale_to_unit_norm(vector);
  for (double& entry : vector) entry *= norm;
}

Matrix<float> apply_metric(const ShapeMetric& metric, DescribedShapes shapes, ConstView bags) {
  const bool projects = metric.projection.rows() > 0;
  Matrix<double> joined(std::ssize(shapes), metric.mean.cols());
  for (Index first = 0; const ShapeView& view : metric.views) {
    const Matrix<float> rows = view_rows(view, shapes, bags);
    for (Index i = 0; i < rows.rows(); ++i) {
      if (is_zero_row(rows.row(i))) continue;
      for (Index j = 0; j < view.width; ++j)
        joined(i, first + j) = double{rows(i, j)} - metric.mean(0, first + j);
    }
    first += view.width;
  }
  Matrix<double> vectors = projects && joined.rows() > 0
                               ? along(joined, metric.projection.cast<double>())
                               : std::move(joined);
  const Matrix<double> centres = metric.centres.cast<double>();
  for (Index i = 0; i < vectors.rows(); ++i) {
    if (centres.rows() > 0) draw_towards(vectors.row(i).first(centres.cols()), centres);
    scale_to_unit_norm(vectors.row(i));
  }
  return vectors.rows() > 0 ? vectors.cast<float>() : Matrix<float>(0, metric.length());
}

ShapeMetric fit_metric(std::span<const ShapeView> views, std::span<const Matrix<float>> rows,
                       std::span<const int> labels, const MetricChoice& choice, Index length) {
  ShapeMetric metric;
  Matrix<double> joined(std::ssize(labels), 0);
  std::vector<float> means;
  std::vector<double> factors;
  for (std::size_t v = 0; v < views.size(); ++v) {
    if (choice.weights[v] == 0) continue;
    std::vector<double> mean;
    double spread = 0;
    Matrix<double> view = standardised_view(rows[v], &mean, &spread);
    for (double& entry : view.values()) entry *= choice.weights[v];
    joined = side_by_side(joined, view);
    means.insert(means.end(), mean.begin(), mean.end());
    factors.resize(means.size(), choice.weights[v] / spread);
    metric.views.push_back(views[v]);
    metric.weights.push_back(choice.weights[v]);
  }
  metric.mean = {1, joined.cols(), std::move(means)};
  const Matrix<double> span = spanning_directions(joined, joined.cols());
  if (span.rows() == 0)
    throw input_error("all training shapes have the same descriptors, so no metric can part them");
  const Matrix<double> whitening =
      product_of(within_class_whitening(along(joined, span), labels, choice.ridge), span);

  // The class means span the first directions. The strongest of the rest serve classes that were
  // not taught; they weigh less, unless the taught ones are far apart.
  Matrix<double> whitened = along(joined, whitening);
  const Matrix<double> class_means = means_by_class(whitened, labels);
  const Matrix<double> between = spanning_directions(class_means, class_means.rows() - 1);
  if (between.rows() > 0)
    multiply_into<double>(along(whitened, between), between, {.scale = -1, .keep = 1},
                          whitened.view());
  length = std::max(length, class_means.rows() - 1);
  Matrix<double> others =
      spanning_directions(whitened, std::min(length, whitened.cols()) - between.rows());
  const double weight = choice.map >= 0 && choice.map < 0.98 ? 0.3 : 0.6;
  for (double& entry : others.values()) entry *= weight;

  Matrix<double> projection = product_of(stacked(between, others), whitening);
  for (Index i = 0; i < projection.size(); ++i)
    projection.data()[i] *= factors[i % projection.cols()];
  metric.projection =
      stacked(projection, Matrix<double>(length - projection.rows(), projection.cols()))
          .cast<float>();
  if (!choice.draws_in || between.rows() == 0) return metric;
  Matrix<double> centres = along(class_means, between);
  for (Index c = 0; c < centres.rows(); ++c) scale_to_unit_norm(centres.row(c));
  metric.centres = centres.cast<float>();
  return metric;
}

void store_whitening(const Whitening& whitening, const std::string& name, StoredModel& stored) {
  if (whitening.projection.rows() == 0) return;
  stored.arrays.insert(
      {{name + "_mean", whitening.mean}, {name + "_projection", whitening.projection}});
}

Whitening restore_whitening(const StoredModel& stored, const std::string& name) {
  if (!stored.arrays.contains(name + "_mean")) return {};
  const Matrix<float>& mean = stored.array(name + "_mean", 1);
  return {mean, stored.array(name + "_projection", -1, mean.cols())};
}

void store_metric(const ShapeMetric& metric, StoredModel& stored) {
  if (metric.is_empty()) return;
  Words names;
  Matrix<float> layout(std::ssize(metric.views), 3);
  for (Index v = 0; v < layout.rows(); ++v) {
    const ShapeView& view = metric.views[v];
    store_whitening(view.whitening, names.emplace_back(name_of(view.kind, view_names())), stored);
    std::ranges::copy(std::array{static_cast<float>(metric.weights[v]),
                                 static_cast<float>(view.first), static_cast<float>(view.width)},
                      &layout(v, 0));
  }
  stored.facts.emplace_back("views", names);
  stored.arrays.insert({{"metric_views", layout}, {"metric_mean", metric.mean}});
  if (metric.projection.rows() > 0) stored.arrays["metric_projection"] = metric.projection;
  if (metric.centres.rows() > 0) stored.arrays["metric_centres"] = metric.centres;
}

ShapeMetric restore_metric(const StoredModel& stored) {
  ShapeMetric metric;
  if (!stored.has_fact("views")) return metric;
  const auto& names = stored.fact<Words>("views");
  const Matrix<float>& layout = stored.array("metric_views", std::ssize(names), 3);
  const auto whole = [&](Index v, Index j) {
    return static_cast<Index>(std::clamp(layout(v, j), 0.0F, 1e9F));
  };
  Index columns = 0;
  for (Index v = 0; v < layout.rows(); ++v) {
    ShapeView& view = metric.views.emplace_back(
        ShapeView{{}, whole(v, 1), whole(v, 2), restore_whitening(stored, names[v])});
    KeyTable kind;
    kind.bind("views", view.kind, view_names());
    kind.set("views", names[v]);
    if (view.kind == ViewKind::vector &&
        view.first + view.width > stored.array("dictionary").cols())
      throw input_error("it is damaged: its views do not fit the rest");
    metric.weights.push_back(layout(v, 0));
    columns += view.width;
  }
  metric.mean = stored.array("metric_mean", 1, columns);
  if (stored.arrays.contains("metric_projection"))
    metric.projection = stored.array("metric_projection", -1, columns);
  if (stored.arrays.contains("metric_centres")) metric.centres = stored.array("metric_centres");
  if (metric.centres.cols() > metric.length())
    throw input_error("it is damaged: its metric_centres do not fit the rest");
  return metric;
}

}  // namespace taskdict
