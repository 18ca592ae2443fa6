#include "cli/model_output.hpp"

#include "cli/outputs.hpp"
#include "runner/shared_checkpoint.hpp"

namespace taskdict {

ModelOutput::ModelOutput(const Arguments& arguments, Console& console)
    : arguments_(arguments), console_(console), checkpoint_(arguments.out + ".checkpoint") {
  if (!console.leads()) {
    checkpoint_.clear();
    return;
  }
  std::error_code error;
  if (const Path model = arguments.out; model.has_filename() && !is_other(model, error))
    reservation_.emplace(model,
                         model.parent_path() / fmt::format(".{}.lock", model.filename().string()));
  const bool has_checkpoint = exists(checkpoint_, error);
  if (has_checkpoint && !arguments.resume && !arguments.overwrite) {
    throw input_error(
        "{}: an earlier training stopped here; add --resume to go on, or --overwrite to start "
        "afresh",
        checkpoint_.string());
  }
  confirms_ =
      arguments.resume && !has_checkpoint && !arguments.overwrite && is_model_file(arguments.out);
  // The training that left the checkpoint had leave to write the model.
  check_output(arguments.out, arguments.overwrite || has_checkpoint || confirms_);

  if (arguments.resume && !has_checkpoint) {
    console.say(fmt::format(
        "There is no {}, so training starts afresh{}.", checkpoint_.string(),
        confirms_ ? fmt::format(", to confirm that {} is its result", arguments.out) : ""));
  }
  if (confirms_ || is_other(Path(arguments.out), error)) {
    checkpoint_.clear();
    return;
  }
  check_output(checkpoint_, true);
  announce_resuming("--resume");
}

void ModelOutput::train(const JobConfig& config, std::uint64_t data, const Backend& backend,
                        const std::function<StoredModel(Checkpoint&)>& fit) const {
  const auto fit_and_write = [&](Checkpoint& checkpoint) {
    SharedCheckpoint shared(checkpoint, console_.ranks());
    const StoredModel model = fit(shared);
    console_.ranks().meet();  // No model is written if any rank has failed.
    if (!console_.leads()) return;
    if (confirms_) require_same(model);
    write_model(arguments_.out, model);
  };
  if (checkpoint_.empty()) return fit_and_write(no_checkpoint());
  if (!arguments_.resume) remove(checkpoint_);
  Resumer(data, backend.name(), console_).with_checkpoint(checkpoint_, config, fit_and_write);
  remove(checkpoint_);
}

void ModelOutput::require_same(const StoredModel& model) const {
  const StoredModel earlier = read_model(arguments_.out);
  const std::string key = first_difference(earlier.settings, model.settings);
  if (key.empty() && earlier.arrays == model.arrays &&
      first_difference(earlier.facts, model.facts).empty()) {
    return;
  }
  throw input_error("{}: is the model of another training: {}; add --overwrite to replace it",
                    arguments_.out, key.empty() ? "its seed, data or device were not these" : key);
}

}  // namespace taskdict
