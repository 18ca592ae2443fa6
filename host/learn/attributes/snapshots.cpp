#include "learn/attributes/snapshots.hpp"

namespace taskdict {
namespace {

constexpr Index history_columns = 1 + std::ssize(objective_terms);
constexpr std::array<std::pair<const char*, Index StoppingState::*>, 4> stopping_counts = {
    {{"most_atoms", &StoppingState::most_atoms},
     {"passes_since_growth", &StoppingState::passes_since_growth},
     {"calm_passes", &StoppingState::calm_passes},
     {"refills", &StoppingState::refills}}};

Index whole_number(double value, const std::string& name, Index least = 0,
                   Index most = Index{1} << 53) {
  if (!(value >= least && value <= most))
    throw input_error("the checkpoint is damaged: it has no valid {}", name);
  return static_cast<Index>(value);
}

void save_count(const std::string& name, Index count, Snapshot& snapshot) {
  snapshot.arrays[name] = Matrix<double>(1, 1, {static_cast<double>(count)});
}

Index saved_count(const Snapshot& snapshot, const std::string& name, Index least = 0) {
  return whole_number(snapshot.array<double>(name, 1, 1)(0, 0), name, least);
}

// Zᵀ, ZᵀX and W, from which the rest follows to the bit; and the number of ranks, unless it is 1.
void save_factorisation(const BinaryFactorisation& state, const Objective& objective,
                        Snapshot& snapshot) {
  if (const Index ranks = objective.samples().share().ranks().count(); ranks > 1)
    save_count("ranks", ranks, snapshot);
  snapshot.arrays["codes"] = state.by_atom.words();
  snapshot.arrays["sums"] = state.fit.sums;
  snapshot.arrays["classifier"] = state.classifier;
}

BinaryFactorisation saved_factorisation(const Snapshot& snapshot, const Objective& objective) {
  const DeviceSamples& samples = objective.samples();
  const Bits by_atom(snapshot.array<Word>("codes", -1, words_for(samples.rows())), samples.rows());
  Matrix<float> sums = snapshot.array<float>("sums", by_atom.rows(), samples.cols());
  // Preprocessing that is fitted again with other rounding may turn its axes. The codes still hold.
  const Index ranks = snapshot.arrays.contains("ranks") ? saved_count(snapshot, "ranks", 2) : 1;
  if (ranks != samples.share().ranks().count()) sums = samples.sums(by_atom.transposed());
  return objective.evaluate(
      by_atom, std::move(sums),
      snapshot.array<float>("classifier", by_atom.rows(), objective.class_count()));
}

// How many each sample has, and then a row of class and amount for each.
void save_duals(const Svm& svm, Snapshot& snapshot) {
  Matrix<float> counts(std::ssize(svm.duals()), 1);
  std::vector<float> entries;
  for (Index i = 0; i < counts.rows(); ++i) {
    counts(i, 0) = static_cast<float>(svm.duals()[i].size());
    for (const auto [label, amount] : svm.duals()[i]) {
      entries.push_back(static_cast<float>(label));
      entries.push_back(amount);
    }
  }
  const Index total = std::ssize(entries) / 2;
  snapshot.arrays["dual_counts"] = std::move(counts);
  snapshot.arrays["duals"] = Matrix<float>(total, 2, std::move(entries));
}

Svm::AllDuals saved_duals(const Snapshot& snapshot, const Objective& objective) {
  const Matrix<float>& counts = snapshot.array<float>("dual_counts", objective.samples().rows(), 1);
  const Matrix<float>& entries = snapshot.array<float>("duals", -1, 2);
  Svm::AllDuals duals(counts.rows());
  for (Index i = 0, next = 0; i < counts.rows(); ++i) {
    const Index end = next + whole_number(counts(i, 0), "dual_counts", 0, entries.rows() - next);
    for (; next < end; ++next) {
      const Index label = whole_number(entries(next, 0), "duals", 0, objective.class_count() - 1);
      duals[i].push_back({static_cast<int>(label), entries(next, 1)});
    }
  }
  return duals;
}

// A row for each pass: the number of atoms, and then the `objective_terms`.
void save_history(std::span<const ObjectiveTerms> history, Snapshot& snapshot) {
  Matrix<double> table(std::ssize(history), history_columns);
  for (Index pass = 0; pass < table.rows(); ++pass) {
    table(pass, 0) = static_cast<double>(history[pass].atoms);
    for (Index j = 1; j < history_columns; ++j)
      table(pass, j) = history[pass].*objective_terms[j - 1].second;
  }
  snapshot.arrays["history"] = std::move(table);
}

std::vector<ObjectiveTerms> saved_history(const Snapshot& snapshot) {
  const Matrix<double>& table = snapshot.array<double>("history", -1, history_columns);
  std::vector<ObjectiveTerms> history(table.rows());
  for (Index pass = 0; pass < table.rows(); ++pass) {
    history[pass].atoms = whole_number(table(pass, 0), "history");
    for (Index j = 1; j < history_columns; ++j)
      history[pass].*objective_terms[j - 1].second = table(pass, j);
  }
  return history;
}

}  // namespace

Snapshot snapshot_of(const LearnerState& state, const Objective& objective) {
  Snapshot snapshot;
  save_factorisation(state.current, objective, snapshot);
  if (state.svm) save_duals(*state.svm, snapshot);
  save_count("block_rows", objective.samples().block_rows(), snapshot);
  if (state.better_split) save_count("better_split", *state.better_split ? 1 : 0, snapshot);
  save_history(state.stopping.history, snapshot);
  for (const auto& [name, count] : stopping_counts)
    save_count(name, state.stopping.*count, snapshot);
  return snapshot;
}

void restore(const Snapshot& snapshot, Objective& objective, LearnerState& state) {
  state.current = saved_factorisation(snapshot, objective);
  if (state.svm) state.svm->set_duals(saved_duals(snapshot, objective));
  objective.samples().set_block_rows(saved_count(snapshot, "block_rows", 1));
  if (snapshot.arrays.contains("better_split"))
    state.better_split = saved_count(snapshot, "better_split") == 1;
  state.stopping.history = saved_history(snapshot);
  for (const auto& [name, count] : stopping_counts)
    state.stopping.*count = saved_count(snapshot, name);
}

Snapshot snapshot_of(const FittedPreprocessor& fitted, const RowPartition& share) {
  Snapshot snapshot;
  for (const auto& [name, array] : fitted.preprocessor.arrays) snapshot.arrays[name] = array;
  snapshot.arrays["samples"] = share.gather(fitted.training);
  return snapshot;
}

FittedPreprocessor saved_preprocessing(const Snapshot& snapshot, const PreprocessOptions& options,
                                       const RowPartition& share) {
  Preprocessor preprocessor;
  for (const auto& [name, array] : snapshot.arrays) {
    if (name != "samples") preprocessor.arrays[name] = snapshot.array<float>(name);
  }
  const Index columns = dimensions_of(preprocessor, options).output;
  return {std::move(preprocessor),
          snapshot.array<float>("samples", share.total(), columns).select_rows(share.rows())};
}

}  // namespace taskdict
