#include "learn/attributes/learner.hpp"

#include <optional>

#include "core/error.hpp"
#include "learn/attributes/growth.hpp"
#include "learn/attributes/schedule.hpp"
#include "learn/attributes/snapshots.hpp"
#include "learn/attributes/unmixing.hpp"
#include "learn/predict/svm.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {
namespace {

constexpr Index most_refills = 10;
constexpr std::string_view learner_stage = "dictionary";

/// The steps of a pass. Each is kept only if the objective does not rise.
class Learner {
 public:
  Learner(Objective& objective, const ObjectiveOptions& options)
      : objective_(objective),
        options_(options),
        state_(objective.evaluate(Bits(0, objective.samples().rows()),
                                  Matrix<float>(0, objective.samples().cols()),
                                  Matrix<float>(0, objective.class_count()))) {
    if (objective.class_count() > 0)
      svm_.emplace(objective.supervision().labels, objective.class_count());
  }

  const State& state() const { return state_; }
  PassSchedule pace() const {
    return pace_for(objective_.samples().rows(), objective_.samples().cols(), state_.terms.atoms,
                    options_);
  }

  /// Z by greedy flips, then A.
  void update_codes_and_atoms() {
    // Related samples that flip in one block can undo each other's gain.
    if (!accept(reassigned(state_)) && objective_.supervision().relatedness_weight > 0) {
      objective_.samples().shrink_blocks();
    }
  }

  void update_classifier(Random random) {
    if (!svm_) return;
    State next = state_;
    objective_.set_classifier(
        next,
        svm_->fit(next.codes, {.gamma = options_.gamma, .epochs = pace().svm_epochs}, random));
    accept(std::move(next));
  }

  /// Proposes atoms, more as the dictionary grows, and keeps those that pay.
  void update_size(Random random) {
    const Index atoms = state_.terms.atoms;
    const bool is_forced = atoms < options_.min_atoms;
    const PassSchedule now = pace();
    const std::optional<bool> only = now.tries_both_splits ? std::nullopt : better_split_;

    std::optional<State> best;
    for (const bool keep_related : {false, true}) {
      if (now.proposals == 0 || only == !keep_related) continue;
      if (keep_related && objective_.supervision().relatedness_weight == 0) continue;
      State grown = prune_atoms(
          objective_, propose_atoms(objective_, state_, now.proposals, keep_related, random),
          options_.min_atoms);
      if (is_forced && grown.terms.atoms == atoms) continue;
      if (best && grown.terms.total() >= best->terms.total()) continue;
      best = std::move(grown);
      better_split_ = keep_related;
    }
    if (!best || best->terms.atoms == atoms) better_split_.reset();
    if (best && is_forced) {
      state_ = std::move(*best);
    } else if (!best || !accept(std::move(*best))) {
      accept(prune_atoms(objective_, state_, options_.min_atoms));
    }
  }

  /// Starts again from unmixed codes, if a few passes take those below the present objective.
  void try_unmixing() {
    const std::optional<Bits> codes = unmix(objective_.samples(), state_);
    if (!codes || codes->cols() < options_.min_atoms) return;
    State next = state_of(*codes, Matrix<float>(codes->cols(), objective_.class_count()));
    for (int pass = 0; pass < 3 && next.terms.atoms > 0; ++pass) next = reassigned(next);
    next = prune_atoms(objective_, std::move(next), options_.min_atoms);
    if (next.terms.atoms >= options_.min_atoms) accept(std::move(next));
  }

  /// Meets `min_atoms` when the samples have too few different splits, as tight clusters do. The
  /// copies of a bit share its atom, and new samples can set any number of them.
  void repeat_bits() {
    const Index distinct = state_.terms.atoms;
    if (distinct == 0) throw input_error("the training samples are all equal");
    std::vector<Index> atoms = numbers_between(0, options_.min_atoms);
    for (Index& atom : atoms) atom %= distinct;
    state_ = objective_.evaluate(
        state_.by_atom.select_rows(atoms), state_.fit.sums.select_rows(atoms),
        stacked(state_.classifier,
                Matrix<float>(options_.min_atoms - distinct, objective_.class_count())));
  }

  /// Adds all that the next pass depends on.
  void save(Snapshot& snapshot) const {
    save_state(state_, objective_, snapshot);
    if (svm_) save_duals(*svm_, snapshot);
    save_count("block_rows", objective_.samples().block_rows(), snapshot);
    if (better_split_) save_count("better_split", *better_split_ ? 1 : 0, snapshot);
  }

  void restore(const Snapshot& snapshot) {
    state_ = saved_state(snapshot, objective_);
    if (svm_) svm_->set_duals(saved_duals(snapshot, objective_));
    objective_.samples().set_block_rows(saved_count(snapshot, "block_rows", 1));
    if (snapshot.arrays.contains("better_split"))
      better_split_ = saved_count(snapshot, "better_split") == 1;
  }

 private:
  // Without the bits that tell nothing.
  State state_of(const Bits& codes, const Matrix<float>& classifier) const {
    const Bits by_atom = codes.transposed();
    const std::vector<Index> kept = informative_atoms(by_atom);
    return objective_.evaluate(by_atom.select_rows(kept),
                               objective_.samples().sums(codes).select_rows(kept),
                               classifier.select_rows(kept));
  }

  State reassigned(const State& state) const {
    const Bits codes = objective_.samples().assign(state.codes, state.fit.dictionary,
                                                   state.classifier, objective_.supervision());
    return codes == state.codes ? state : state_of(codes, state.classifier);
  }

  bool accept(State next) {
    if (next.terms.total() > state_.terms.total()) return false;
    state_ = std::move(next);
    return true;
  }

  Objective& objective_;
  const ObjectiveOptions& options_;
  State state_;
  std::optional<Svm> svm_;
  std::optional<bool> better_split_;  // The `keep_related` that last added atoms.
};

/// The passes so far, as far as they decide when to stop.
struct StoppingState {
  std::vector<Terms> history;
  Index most_atoms = 0;
  Index passes_since_growth = 0;
  Index calm_passes = 0;
  Index refills = 0;

  void add_pass(const Terms& before, const Terms& after, const PassSchedule& pace) {
    history.push_back(after);
    passes_since_growth = after.atoms > most_atoms ? 0 : passes_since_growth + 1;
    most_atoms = std::max(most_atoms, after.atoms);
    const bool is_calm =
        after.atoms == before.atoms && after.total() >= (1 - pace.least_fall) * before.total();
    calm_passes = is_calm ? calm_passes + 1 : 0;
  }

  void save(Snapshot& snapshot) const {
    save_history(history, snapshot);
    save_count("most_atoms", most_atoms, snapshot);
    save_count("passes_since_growth", passes_since_growth, snapshot);
    save_count("calm_passes", calm_passes, snapshot);
    save_count("refills", refills, snapshot);
  }

  void restore(const Snapshot& snapshot) {
    history = saved_history(snapshot);
    most_atoms = saved_count(snapshot, "most_atoms");
    passes_since_growth = saved_count(snapshot, "passes_since_growth");
    calm_passes = saved_count(snapshot, "calm_passes");
    refills = saved_count(snapshot, "refills");
  }
};

}  // namespace

LearntDictionary learn_dictionary(const Matrix<float>& centred, const TargetSet& targets,
                                  const Relatedness* relatedness, const ObjectiveOptions& options,
                                  Random random, const Run& run) {
  Objective objective(run.backend, centred, targets, relatedness, options, run.ranks);
  Learner learner(objective, options);
  StoppingState course;
  if (const std::optional<Snapshot> snapshot = run.checkpoint.recall(learner_stage)) {
    learner.restore(*snapshot);
    course.restore(*snapshot);
  }
  run.monitor.begin("dictionary", Monitor::unknown);
  for (Index pass = std::ssize(course.history);; ++pass) {
    const Terms before = learner.state().terms;
    const PassSchedule pace = learner.pace();
    const Index since_growth = course.passes_since_growth;
    const bool is_settling = since_growth < options.passes && course.calm_passes < pace.calm_passes;
    // Once the passes are spent, a few more replace the bits that were lost on the way.
    if (!is_settling && (before.atoms >= options.min_atoms || ++course.refills > most_refills))
      break;

    if (is_settling && before.atoms > 0) {
      if (since_growth == 1 || since_growth == 2) learner.try_unmixing();
      learner.update_codes_and_atoms();
      learner.update_classifier(random.fork("classifier", pass));
    }
    learner.update_size(random.fork("proposals", pass));

    const Terms& after = learner.state().terms;
    objective.samples().share().require_agreement(after.total());
    course.add_pass(before, after, pace);
    run.monitor.advance(fmt::format("{} atoms, objective {:.6g}", after.atoms, after.total()));
    run.checkpoint.offer(learner_stage, [&] {
      Snapshot snapshot;
      learner.save(snapshot);
      course.save(snapshot);
      return snapshot;
    });
  }
  if (learner.state().terms.atoms < options.min_atoms) {
    learner.repeat_bits();
    course.history.push_back(learner.state().terms);
  }

  const BinaryDictionary& whole = learner.state().fit.dictionary;
  return {learner.state(),
          {first_columns(whole.atoms, centred.cols()), first_columns(whole.offset, centred.cols())},
          std::move(course.history)};
}

}  // namespace taskdict
