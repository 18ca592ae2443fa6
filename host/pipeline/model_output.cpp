#include "pipeline/model_output.hpp"

namespace taskdict {

ModelOutput::ModelOutput(Output output, const Run& run) : output_(std::move(output)), run_(run) {
  if (!run.leads()) return;
  const Path model = output_.path;
  const Path checkpoint = output_.path + ".checkpoint";
  std::error_code error;
  const bool is_stream = is_other(model, error);
  if (model.has_filename() && !is_stream) {
    reservation_.emplace(model,
                         model.parent_path() / fmt::format(".{}.lock", model.filename().string()));
  }
  const bool has_checkpoint = exists(checkpoint, error);
  if (has_checkpoint && !output_.resume && !output_.overwrite) {
    throw input_error(
        "{}: an earlier training stopped here; add --resume to go on, or --overwrite to start "
        "afresh",
        checkpoint.string());
  }
  confirms_ = output_.resume && !has_checkpoint && !output_.overwrite && is_model_file(model);
  // The training that left the checkpoint had leave to write the model.
  output_.overwrite |= (has_checkpoint && exists(model, error)) || confirms_;
  check_output(model, output_.overwrite);

  if (output_.resume && !has_checkpoint) {
    run.note("There is no {}, so training starts afresh{}.", checkpoint.string(),
             confirms_ ? fmt::format(", to confirm that {} is its result", output_.path) : "");
  }
  if (confirms_ || is_stream) return;
  checkpoint_ = checkpoint;
  check_output(checkpoint_, true);
  announce_resuming("--resume");
}

void ModelOutput::check_apart_from(std::span<const Path> inputs) const {
  check_apart(std::array{Path(output_.path), checkpoint_}, inputs);
}

void ModelOutput::train(const JobConfig& config, std::uint64_t data,
                        const std::function<StoredModel(const Run&)>& fit) const {
  check_apart_from(config.files);
  const auto fit_and_write = [&](Checkpoint& checkpoint) {
    const StoredModel model = fit(run_.with(checkpoint));
    run_.ranks.meet();  // No model is written if any rank has failed.
    if (!run_.leads()) return;
    if (confirms_) require_same(model);
    write_output(output_.path, encode_model(model), output_.overwrite);
  };
  const bool keeps = !checkpoint_.empty();
  if (keeps && !output_.resume) remove(checkpoint_);
  Resumer(data).with_checkpoint(checkpoint_, config, run_, fit_and_write);
  if (keeps) remove(checkpoint_);
}

void ModelOutput::require_same(const StoredModel& model) const {
  const StoredModel earlier = read_model(output_.path);
  const std::string key = first_difference(earlier.settings, model.settings);
  if (key.empty() && earlier.arrays == model.arrays &&
      first_difference(earlier.facts, model.facts).empty()) {
    return;
  }
  throw input_error("{}: is the model of another training: {}; add --overwrite to replace it",
                    output_.path, key.empty() ? "its seed, data or device were not these" : key);
}

}  // namespace taskdict
