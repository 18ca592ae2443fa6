// Feng, Jegelka, Yan and Darrell 2014, Algorithm 1. Samples, codes and atoms are rows here, and
// columns in the paper.
#include "learn/attributes/learner.hpp"

#include "core/error.hpp"
#include "learn/attributes/snapshots.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {
namespace {

constexpr Index most_refills = 10;
constexpr std::string_view learner_stage = "dictionary";

/// Takes `next` unless that raises the objective.
bool accept(BinaryFactorisation next, BinaryFactorisation& current) {
  if (next.terms.total() > current.terms.total()) return false;
  current = std::move(next);
  return true;
}

PassSchedule schedule_at(const Objective& objective, const BinaryFactorisation& current) {
  const DeviceSamples& samples = objective.samples();
  return pass_schedule(samples.rows(), samples.cols(), current.terms.atoms, objective.options());
}

/// The checkpoint's; or else no atoms, which leaves the mean sample as the offset a₀.
LearnerState starting_state(Objective& objective, Checkpoint& checkpoint) {
  const DeviceSamples& samples = objective.samples();
  const Index classes = objective.class_count();
  LearnerState state;
  state.current = objective.evaluate(Bits(0, samples.rows()), {0, samples.cols()}, {0, classes});
  if (classes > 0) state.svm.emplace(objective.supervision().labels, classes);
  if (const std::optional<Snapshot> saved = checkpoint.recall(learner_stage))
    restore(*saved, objective, state);
  return state;
}

/// Starts again from unmixed codes, if a few passes take those below the present objective.
void try_unmixing(const Objective& objective, BinaryFactorisation& current) {
  const DeviceSamples& samples = objective.samples();
  const Index least = objective.options().min_atoms;
  const std::optional<Bits> unmixed = unmix(samples, current);
  if (!unmixed || unmixed->cols() < least) return;
  BinaryFactorisation next = objective.refit(*unmixed, {unmixed->cols(), objective.class_count()});
  for (int pass = 0; pass < 3 && next.terms.atoms > 0; ++pass) {
    const Bits codes =
        samples.assign(next.codes, next.fit.dictionary, next.classifier, objective.supervision());
    if (codes != next.codes) next = objective.refit(codes, next.classifier);
  }
  next = prune_atoms(objective, std::move(next), least);
  if (next.terms.atoms >= least) accept(std::move(next), current);
}

/// The dictionary with those new atoms that pay, from the better kind of split. Empty if none are
/// to be tried, or if `min_atoms` asks for more and none were found.
std::optional<BinaryFactorisation> with_new_atoms(const Objective& objective, LearnerState& state,
                                                  Random random) {
  const Index atoms = state.current.terms.atoms;
  const Index least = objective.options().min_atoms;
  const PassSchedule schedule = schedule_at(objective, state.current);
  const std::optional<bool> only = schedule.tries_both_splits ? std::nullopt : state.better_split;

  std::optional<BinaryFactorisation> best;
  for (const bool keep_related : {false, true}) {
    if (schedule.proposals == 0 || only == !keep_related) continue;
    if (keep_related && objective.supervision().relatedness_weight == 0) continue;
    BinaryFactorisation grown = prune_atoms(
        objective,
        propose_atoms(objective, state.current, schedule.proposals, keep_related, random), least);
    if (atoms < least && grown.terms.atoms == atoms) continue;
    if (best && grown.terms.total() >= best->terms.total()) continue;
    best = std::move(grown);
    state.better_split = keep_related;
  }
  if (!best || best->terms.atoms == atoms) state.better_split.reset();
  return best;
}

/// Meets `min_atoms` when the samples have too few different splits, as tight clusters do. The
/// copies of a bit share its atom, and new samples can set any number of them.
BinaryFactorisation with_repeated_bits(const Objective& objective,
                                       const BinaryFactorisation& current) {
  const Index distinct = current.terms.atoms;
  if (distinct == 0) throw input_error("the training samples are all equal");
  std::vector<Index> atoms = numbers_between(0, objective.options().min_atoms);
  for (Index& atom : atoms) atom %= distinct;
  const Matrix<float> unused(std::ssize(atoms) - distinct, objective.class_count());
  return objective.evaluate(current.by_atom.select_rows(atoms), current.fit.sums.select_rows(atoms),
                            stacked(current.classifier, unused));
}

}  // namespace

LearntDictionary learn_dictionary(ConstView centred, const TargetSet& targets,
                                  const Relatedness* relatedness, const ObjectiveOptions& options,
                                  Random random, const Run& run) {
  Objective objective(run.backend, centred, targets, relatedness, options, run.ranks);
  DeviceSamples& samples = objective.samples();
  const SupervisedTerms& supervision = objective.supervision();
  LearnerState state = starting_state(objective, run.checkpoint);
  BinaryFactorisation& current = state.current;
  StoppingState& stopping = state.stopping;

  run.monitor.begin(learner_stage, Monitor::unknown);
  for (Index pass = std::ssize(stopping.history);; ++pass) {
    // While the objective (9) falls. Then a few more passes replace the bits lost on the way.
    const ObjectiveTerms before = current.terms;
    const PassSchedule schedule = schedule_at(objective, current);
    const Index since_growth = stopping.passes_since_growth;
    const bool is_falling =
        since_growth < options.passes && stopping.calm_passes < schedule.calm_passes;
    if (!is_falling && (before.atoms >= options.min_atoms || ++stopping.refills > most_refills))
      break;

    if (is_falling && before.atoms > 0) {
      if (since_growth == 1 || since_growth == 2) try_unmixing(objective, current);

      // Codes: set each zᵢₖ ∈ {0, 1} to lower the objective, greedily.
      const Bits codes =
          samples.assign(current.codes, current.fit.dictionary, current.classifier, supervision);

      // Atoms: A ← (ZᵀZ + ρI)⁻¹ZᵀX, for centred Z
      const bool has_risen =
          codes != current.codes && !accept(objective.refit(codes, current.classifier), current);
      // Related samples that flip in one block can undo each other's gain.
      if (has_risen && supervision.relatedness_weight > 0) samples.shrink_blocks();

      // Classifiers: W ← argmin ‖W‖² + γ Σ hinge(y, Wᵀz), a linear SVM
      if (state.svm) {
        const SvmOptions svm = {options.gamma, schedule_at(objective, current).svm_epochs};
        BinaryFactorisation next = current;
        objective.set_classifier(next,
                                 state.svm->fit(next.codes, svm, random.fork("classifier", pass)));
        accept(std::move(next), current);
      }
    }

    // New atoms: drawn with P(i) ∝ ‖xᵢ − a₀ − Aᵀzᵢ‖², and each kept if it saves more than λ².
    std::optional<BinaryFactorisation> grown =
        with_new_atoms(objective, state, random.fork("proposals", pass));
    if (grown && current.terms.atoms < options.min_atoms) {
      current = std::move(*grown);
    } else if (!grown || !accept(std::move(*grown), current)) {
      accept(prune_atoms(objective, current, options.min_atoms), current);
    }

    const ObjectiveTerms& after = current.terms;
    samples.share().require_agreement(after.total());
    stopping.add_pass(before, after, schedule);
    run.monitor.advance(fmt::format("{} atoms, objective {:.6g}", after.atoms, after.total()));
    run.checkpoint.offer(learner_stage, [&] { return snapshot_of(state, objective); });
  }
  if (current.terms.atoms < options.min_atoms) {
    current = with_repeated_bits(objective, current);
    stopping.history.push_back(current.terms);
  }

  const auto& [atoms, offset] = current.fit.dictionary;
  BinaryDictionary dictionary{first_columns(atoms, centred.cols),
                              first_columns(offset, centred.cols)};
  return {std::move(current), std::move(dictionary), std::move(stopping.history)};
}

}  // namespace taskdict
