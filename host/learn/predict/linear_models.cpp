#include "learn/predict/linear_models.hpp"

#include <cmath>
#include <limits>
#include <numeric>

#include "core/classes.hpp"
#include "core/parallel.hpp"
#include "learn/predict/splits.hpp"
#include "learn/predict/svm.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {
namespace {

// What the fit needs of the targets Y, which is not formed: it may have a thousand columns.
struct TargetMoments {
  Matrix<double> means;     // ȳ: 1 × outputs
  Matrix<double> products;  // FᵀY: axes × outputs
};

TargetMoments target_moments(const PrincipalAxes& axes, const Bits& codes,
                             const TargetSet& targets) {
  const bool scored = targets.kind == TargetKind::scores;
  const Index outputs = scored ? 1 : std::ssize(targets.names);
  Matrix<double> means(1, outputs);
  Matrix<double> sums(outputs, codes.cols());
  std::vector<double> ones(codes.cols());
  for (Index i = 0; i < codes.rows(); ++i) {
    const auto add = [&](Index output, double value) {
      means(0, output) += value;
      codes.for_each_one(i, [&](Index k) { sums(output, k) += value; });
    };
    if (scored) {
      add(0, targets.scores[i]);
    } else {
      for (const int label : targets.labels[i]) add(label, 1);
    }
    codes.for_each_one(i, [&](Index k) { ++ones[k]; });
  }
  for (Index c = 0; c < outputs; ++c) {
    means(0, c) /= codes.rows();
    for (Index k = 0; k < codes.cols(); ++k) sums(c, k) -= means(0, c) * ones[k];
  }
  return {std::move(means), axes.along(sums.transposed())};
}

// V = (FᵀF + λI)⁻¹ FᵀY
Matrix<double> ridge_weights(const PrincipalAxes& axes, const TargetMoments& moments,
                             double regularisation) {
  Matrix<double> weights = moments.products;
  for (Index j = 0; j < weights.rows(); ++j) {
    for (double& weight : weights.row(j)) weight /= axes.scatters()[j] + regularisation;
  }
  return weights;
}

// Leaving a sample out divides its residual by 1 − h, with the leverage h = 1/N + fᵀ(FᵀF + λI)⁻¹f.
// In a large set, a few thousand samples stand for all: each is still left out of the whole set.
double best_ridge(const PrincipalAxes& axes, const Bits& codes, const TargetSet& targets,
                  const TargetMoments& moments, Random random) {
  constexpr Index most_held_out = 4096;
  constexpr double weakest = 1.0 / 4096;
  std::vector<Index> held_out(codes.rows());
  std::iota(held_out.begin(), held_out.end(), 0);
  random.shuffle(held_out);
  held_out.resize(std::min(codes.rows(), most_held_out));
  const Matrix<double> coordinates = axes.coordinates<double>(codes.select_rows(held_out));
  const Matrix<float> wanted = targets.select(held_out).matrix();

  double best = 1;
  double least_error = std::numeric_limits<double>::infinity();
  // The scatters add up to N, so the strongest leaves little but the bias.
  // NOLINTNEXTLINE(bugprone-float-loop-counter): doubling is exact.
  for (double lambda = weakest; lambda <= 8.0 * codes.rows(); lambda *= 2) {
    const Matrix<double> fitted = product_of(coordinates, ridge_weights(axes, moments, lambda));
    double error = 0;
    for (Index i = 0; i < fitted.rows(); ++i) {
      double leverage = 1.0 / codes.rows();
      for (Index j = 0; j < coordinates.cols(); ++j) {
        leverage += coordinates(i, j) * coordinates(i, j) / (axes.scatters()[j] + lambda);
      }
      double squares = 0;
      for (Index c = 0; c < fitted.cols(); ++c) {
        const double residual = wanted(i, c) - moments.means(0, c) - fitted(i, c);
        squares += residual * residual;
      }
      error += squares / ((1 - leverage) * (1 - leverage));
    }
    if (error < least_error) {
      least_error = error;
      best = lambda;
    }
  }
  return best;
}

constexpr Index fold_count = 3;

// A last feature of 1, whose weights are the biases.
Matrix<float> with_constant(const Matrix<float>& coordinates) {
  Matrix<float> features(coordinates.rows(), coordinates.cols() + 1);
  for (Index i = 0; i < features.rows(); ++i) {
    std::ranges::copy(coordinates.row(i), features.row(i).begin());
    features.row(i).back() = 1;
  }
  return features;
}

// Each class is dealt round the folds, but for a class of one sample, which always trains. A large
// set holds out enough samples with fewer than all its folds.
std::vector<Split> deal_folds(std::span<const int> labels, Random random) {
  constexpr Index enough_held_out = 2000;
  std::vector<Split> folds(
      std::min(fold_count, block_count(fold_count * enough_held_out, std::ssize(labels))));
  Index dealt = 0;
  for (std::vector<Index>& members : members_by_class(labels)) {
    random.shuffle(members);
    for (const Index i : members) {
      const Index own = members.size() > 1 ? dealt++ % fold_count : fold_count;
      for (Index f = 0; f < std::ssize(folds); ++f) {
        (f == own ? folds[f].test : folds[f].train).push_back(i);
      }
    }
  }
  return folds;
}

// Keeps its machine, so that each regularisation starts from the one before.
class Fold {
 public:
  Fold(const Matrix<float>& features, std::span<const int> labels, Index classes,
       const Split& split)
      : training_(features.select_rows(split.train)),
        held_out_(features.select_rows(split.test)),
        answers_(select_items(labels, split.test)),
        svm_(select_items(labels, split.train), classes) {}

  Index right_answers(double regularisation, Random random) {
    const SvmOptions rough = {.gamma = 1 / regularisation, .epochs = 6, .tolerance = 0.02};
    const Matrix<float> outputs = product_of(held_out_, svm_.fit(training_, rough, random));
    Index right = 0;
    for (Index i = 0; i < outputs.rows(); ++i) {
      right += largest_output(outputs.row(i)) == answers_[i] ? 1 : 0;
    }
    return right;
  }

 private:
  Matrix<float> training_;
  Matrix<float> held_out_;
  std::vector<int> answers_;
  Svm svm_;
};

// From strong to weak, where fits are slow, until the count is worse than chance would explain. At
// the mean size of a class, the weights are still about the class means.
double best_margin(const Matrix<float>& features, std::span<const int> labels, Index classes,
                   Random random) {
  constexpr double weakest = 2e-3;
  constexpr double stride = 5;
  std::vector<Fold> folds;
  for (const Split& split : deal_folds(labels, random.fork("folds"))) {
    folds.emplace_back(features, labels, classes, split);
  }

  double best = 1;
  Index most_right = -1;
  const double strongest = static_cast<double>(features.rows()) / classes;
  // NOLINTNEXTLINE(bugprone-float-loop-counter): a geometric ladder, of no fixed length.
  for (double lambda = strongest; lambda >= weakest; lambda /= stride) {
    std::vector<Index> each(folds.size());
    parallel_for(std::ssize(folds), [&](Index f) {
      each[f] = folds[f].right_answers(lambda, random.fork("fold", f));
    });
    const Index right = std::accumulate(each.begin(), each.end(), Index{0});
    if (right + 2 * std::sqrt(right) < most_right) break;
    if (right > most_right) {
      most_right = right;
      best = lambda;
    }
  }
  return best;
}

}  // namespace

LinearMap fit_ridge(const PrincipalAxes& axes, const Bits& codes, const TargetSet& targets,
                    double regularisation, Random random) {
  const TargetMoments moments = target_moments(axes, codes, targets);
  if (regularisation == 0) regularisation = best_ridge(axes, codes, targets, moments, random);
  return axes.from_codes({ridge_weights(axes, moments, regularisation), moments.means});
}

LinearMap fit_margin(const PrincipalAxes& axes, const Bits& codes, const TargetSet& targets,
                     double regularisation, Random random) {
  const Matrix<float> features = with_constant(axes.coordinates<float>(codes));
  const std::vector<int> labels = targets.classes();
  const Index classes = std::ssize(targets.names);
  if (regularisation == 0) regularisation = best_margin(features, labels, classes, random);

  const SvmOptions options = {.gamma = 1 / regularisation, .epochs = 50};
  const Matrix<float> fitted = Svm(labels, classes).fit(features, options, random.fork("all"));
  const std::span<const float> biases = fitted.row(fitted.rows() - 1);
  return axes.from_codes({{fitted.rows() - 1, classes, {fitted.data(), biases.data()}},
                          {1, classes, {biases.begin(), biases.end()}}});
}

}  // namespace taskdict
