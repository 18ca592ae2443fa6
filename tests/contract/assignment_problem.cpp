#include "contract/assignment_problem.hpp"

#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"
#include "support/support.hpp"

namespace taskdict {
namespace {

/// The sums that the objective of one sample is made of.
class Tally {
 public:
  Tally(const AssignmentProblem& problem, Index i, const Bits& codes)
      : problem_(problem),
        i_(i),
        residual_(problem.samples.row(i).begin(), problem.samples.row(i).end()),
        scores_(problem.classifier.cols()) {
    codes.for_each_one(i, [&](Index k) { add(k, 1); });
  }

  void add(Index k, double times) {
    for (Index j = 0; j < std::ssize(residual_); ++j) residual_[j] -= times * problem_.atoms(k, j);
    for (Index c = 0; c < std::ssize(scores_); ++c) scores_[c] += times * problem_.classifier(k, c);
    if (problem_.costs.rows() == 0) return;
    const int group = problem_.groups(i_, 0);
    const double own = problem_.own(group, 0);
    charges_ += times * (problem_.costs(group, k) + (problem_.start(i_, k) ? own : -own));
  }

  double objective() const {
    double hinge = 0;
    for (Index c = 0; c < std::ssize(scores_); ++c) {
      const int label = problem_.labels(i_, 0);
      if (c != label) hinge = std::max(hinge, 1 + scores_[c] - scores_[label]);
    }
    return squared_norm(residual_) + problem_.weight * hinge + charges_;
  }

 private:
  const AssignmentProblem& problem_;
  Index i_;
  std::vector<double> residual_;
  std::vector<double> scores_;
  double charges_ = 0;
};

}  // namespace

Assigned AssignmentProblem::solve(Backend& backend) const {
  const Matrix<float> codes = start.unpacked();
  Matrix<float> residuals = samples;
  multiply_into(codes.view(), atoms.view(), {.scale = -1, .keep = 1}, residuals.view());
  const DeviceMatrix<> gram(backend, product_of(atoms, atoms, {.b = Transpose::yes}));
  DeviceMatrix<> slopes(backend, product_of(residuals, atoms, {.b = Transpose::yes}));
  const DeviceMatrix<> device_classifier(backend, classifier);
  const DeviceMatrix<int> device_labels(backend, labels);
  DeviceMatrix<> scores(backend, product_of(codes, classifier));
  const DeviceMatrix<> device_costs(backend, costs);
  const DeviceMatrix<> device_own(backend, own);
  const DeviceMatrix<int> device_groups(backend, groups);
  DeviceMatrix<Word> words(backend, start.words());
  DeviceMatrix<> changes(backend, {start.rows(), 1, std::vector<float>(start.rows(), NAN)});
  backend.assign_bits({gram.view(),
                       slopes.view(),
                       {weight, device_classifier.view(), device_labels.data(), scores.view()},
                       {device_costs.view(), device_own.data(), device_groups.data()}},
                      words.view(), changes.view());
  return {{words.download(), start.cols()}, changes.download()};
}

double AssignmentProblem::objective(Index i, const Bits& codes) const {
  return Tally(*this, i, codes).objective();
}

std::vector<double> AssignmentProblem::neighbours(Index i, const Bits& codes) const {
  const Tally here(*this, i, codes);
  std::vector<double> objectives;
  for (Index k = 0; k < codes.cols(); ++k) {
    Tally flipped = here;
    flipped.add(k, codes(i, k) ? -1 : 1);
    objectives.push_back(flipped.objective());
  }
  return objectives;
}

double AssignmentProblem::least_gain(Index k) const {
  return Assignment::least_gain * squared_norm(atoms.row(k));
}

AssignmentProblem random_assignment(const AssignmentShape& shape, Entries entries, Random& random) {
  const auto values = [&](Index rows, Index cols, float spread) {
    Matrix<float> matrix = random_matrix(rows, cols, random);
    for (float& entry : matrix.values()) {
      entry = entries == Entries::halves ? std::round(2 * spread * entry) / 2 : spread * entry;
    }
    return matrix;
  };
  const auto choices = [&](Index count) {
    Matrix<int> chosen(count > 0 ? shape.samples : 0, 1);
    for (int& choice : chosen.values()) choice = static_cast<int>(random.below(count));
    return chosen;
  };
  // The spreads make the three terms about as strong as each other.
  const Index dimension = 3 + std::min<Index>(shape.atoms / 2, 40);
  return {.atoms = values(shape.atoms, dimension, 0.4F),
          .samples = values(shape.samples, dimension, 1),
          .start = positive_entries(random_matrix(shape.samples, shape.atoms, random)),
          .weight = shape.classes > 0 ? 2.0F : 0.0F,
          .classifier = values(shape.atoms, shape.classes, 1),
          .labels = choices(shape.classes),
          .costs = values(shape.groups, shape.atoms, 2),
          .own = values(shape.groups, 1, 1),
          .groups = choices(shape.groups)};
}

}  // namespace taskdict
