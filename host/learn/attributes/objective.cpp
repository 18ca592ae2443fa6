#include "learn/attributes/objective.hpp"

#include "core/error.hpp"
#include "learn/predict/svm.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

// Scores are scaled to unit variance first, so that γ does not depend on their unit.
Matrix<float> regression_columns(const TargetSet& targets, double gamma,
                                 const RowPartition& share) {
  const bool regresses =
      targets.kind == TargetKind::label_sets || targets.kind == TargetKind::scores;
  if (!regresses || gamma == 0) return {};
  Matrix<double> columns = targets.select(share.rows()).matrix().cast<double>();
  subtract_from_rows(columns, share.pooled(column_means(columns)));
  const double variance = share.sum(squared_norm(columns.values())) / share.total();
  const bool rescales = targets.kind == TargetKind::scores && variance > 0;
  for (double& entry : columns.values()) entry *= std::sqrt(rescales ? gamma / variance : gamma);
  return columns.cast<float>();
}

Matrix<float> beside(ConstView left, ConstView right) {
  Matrix<float> both(left.rows, left.cols + right.cols);
  for (Index i = 0; i < left.rows; ++i)
    std::copy_n(right.row(i), right.cols, std::copy_n(left.row(i), left.cols, both.view().row(i)));
  return both;
}

}  // namespace

Objective::Objective(Backend& backend, ConstView centred, const TargetSet& targets,
                     const Relatedness* relatedness, const ObjectiveOptions& options,
                     Communicator& ranks)
    : options_(options),
      share_(centred.rows, ranks),
      features_(centred.cols),
      regressed_(regression_columns(targets, options.gamma, share_)),
      feature_energy_(share_.sum(squared_norm(std::span(centred.data, centred.size())))),
      regressed_energy_(share_.sum(squared_norm(regressed_.values()))),
      widened_(regressed_.cols() == 0 ? Matrix<float>() : beside(centred, regressed_)),
      samples_(backend, regressed_.cols() == 0 ? centred : ConstView(widened_), share_) {
  if (targets.kind == TargetKind::classes && targets.names.size() > 1 && options.gamma > 0) {
    classes_ = std::ssize(targets.names);
    supervision_.gamma = options.gamma;
    supervision_.labels = targets.classes();
  }
  if (relatedness != nullptr && relatedness->mean_row_sum() > 0) {
    supervision_.relatedness = relatedness;
    supervision_.relatedness_weight = options.beta / relatedness->mean_row_sum();
  }
}

BinaryFactorisation Objective::evaluate(Bits by_atom, Matrix<float> sums,
                                        Matrix<float> classifier) const {
  BinaryFactorisation state;
  state.codes = by_atom.transposed();
  state.fit = fit_atoms(samples_.backend(), by_atom, std::move(sums), rho());
  state.by_atom = std::move(by_atom);
  const Matrix<float>& atoms = state.fit.dictionary.atoms;

  // For the best atoms, the squared error and the ridge add up to ‖X‖² − A · ZᵀX, in each column.
  ObjectiveTerms& terms = state.terms;
  terms.atoms = atoms.rows();
  terms.atom_price = atom_price() * atoms.rows();
  terms.reconstruction = feature_energy_;
  terms.classifier_loss = regressed_energy_;
  for (Index k = 0; k < atoms.rows(); ++k) {
    for (Index j = 0; j < atoms.cols(); ++j) {
      const double entry = atoms(k, j);
      const double ridge = rho() * entry * entry;
      (j < features_ ? terms.reconstruction : terms.classifier_loss) -=
          entry * state.fit.sums(k, j) + ridge;
      (j < features_ ? terms.atom_norm : terms.classifier_norm) += ridge;
    }
  }

  const double weight = supervision_.relatedness_weight;
  state.disagreements = weight > 0 ? supervision_.relatedness->disagreement(state.codes)
                                   : std::vector<double>(atoms.rows());
  for (double& share : state.disagreements) terms.relatedness += share *= weight;
  set_classifier(state, std::move(classifier));
  return state;
}

BinaryFactorisation Objective::refit(const Bits& codes, const Matrix<float>& classifier) const {
  const Bits by_atom = codes.transposed();
  const std::vector<Index> kept = informative_atoms(by_atom);
  return evaluate(by_atom.select_rows(kept), samples_.sums(codes).select_rows(kept),
                  classifier.select_rows(kept));
}

BinaryFactorisation Objective::keep_atoms(const BinaryFactorisation& state,
                                          std::span<const Index> atoms) const {
  return evaluate(state.by_atom.select_rows(atoms), state.fit.sums.select_rows(atoms),
                  state.classifier.select_rows(atoms));
}

void Objective::set_classifier(BinaryFactorisation& state, Matrix<float> classifier) const {
  state.classifier = std::move(classifier);
  if (classes_ > 0) {
    state.terms.classifier_loss =
        supervision_.gamma * total_hinge(state.codes, supervision_.labels, state.classifier);
    state.terms.classifier_norm = squared_norm(state.classifier.values());
  }
  // Every state passes here, and the objective holds the norms of its atoms and its classifier.
  if (!std::isfinite(state.terms.total())) {
    throw input_error(
        "training diverged: the objective is not finite with {} atoms; raise objective.ridge, or "
        "lower objective.gamma and objective.beta",
        state.terms.atoms);
  }
}

}  // namespace taskdict
