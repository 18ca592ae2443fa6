#include "pipeline/resuming.hpp"

#include <cstdlib>
#include "core/message.hpp"

#include "core/interruption.hpp"
#include "io/store/checkpoint_file.hpp"
#include "pipeline/config/toml.hpp"

namespace taskdict {
namespace {

StoredModel::Values values_of(JobConfig config) {
  StoredModel stored;
  stored.record(bind_keys(config));
  return std::move(stored.settings);
}

std::optional<double> fixed_interval() {
  constexpr const char* name = "TASKDICT_CHECKPOINT_SECONDS";
  const char* text = std::getenv(name);
  if (text == nullptr || *text == '\0') return std::nullopt;
  char* end = nullptr;
  const double seconds = std::strtod(text, &end);
  if (*end != '\0' || !(seconds >= 0))
    throw input_error("{} must be a number of at least 0, not {}", name, text);
  return seconds;
}

CheckpointFile open_checkpoint(const Path& path, CheckpointIdentity identity) {
  const std::optional<double> interval = fixed_interval();
  try {
    return {path, std::move(identity), interval};
  } catch (const InputError& error) {
    throw input_error("{}\nTo train afresh, remove that checkpoint.", error.what());
  }
}

// Empty if there are none.
StoredModel::Values stored_settings(const Path& output, JobConfig scratch) {
  std::error_code absent;
  if (const Path file = Path(output) += ".checkpoint"; exists(file, absent))
    return checkpoint_settings(file);
  StoredModel::Values values;
  for (const Path& file : {output / ".replacement/config.toml", output / "config.toml"}) {
    if (!values.empty() || !exists(file, absent)) continue;
    const KeyTable table = bind_keys(scratch);
    for (const std::string& key : apply_toml_file(table, file))
      values.emplace_back(key, table.get(key));
  }
  return values;
}

/// Rank 0's checkpoint, as every rank sees it. All call `recall` and `is_due` together, and get the
/// same answers. Only rank 0's snapshots are kept, so they must be whole, and then serve any number
/// of ranks.
class SharedCheckpoint final : public Checkpoint {
 public:
  SharedCheckpoint(Checkpoint& kept, Communicator& ranks) : kept_(kept), ranks_(ranks) {}

  std::optional<Snapshot> recall(std::string_view stage) override {
    std::optional<Snapshot> snapshot = kept_.recall(stage);
    if (ranks_.count() == 1) return snapshot;
    Message message;
    if (!snapshot) snapshot.emplace();
    for (const auto& [name, array] : snapshot->arrays) {
      message.put(name);
      message.put(array.index());
      std::visit([&](const auto& matrix) { message.put(matrix); }, array);
    }
    ranks_.broadcast(message.bytes, 0);
    if (message.is_spent()) return std::nullopt;

    const std::array<Snapshot::Array, std::variant_size_v<Snapshot::Array>> kinds = {
        Matrix<float>(), Matrix<double>(), Matrix<std::uint64_t>()};
    Snapshot shared;
    while (!message.is_spent()) {
      Snapshot::Array& array = shared.arrays[message.take<std::string>()];
      array = kinds.at(message.take<std::size_t>());
      std::visit([&](auto& matrix) { message.take(matrix); }, array);
    }
    return shared;
  }

  void keep(std::string_view stage, const Snapshot& snapshot) override {
    kept_.keep(stage, snapshot);
  }

  bool is_due() override {
    std::string answer = kept_.is_due() ? "y" : "";
    ranks_.broadcast(answer, 0);
    return !answer.empty();
  }

 private:
  Checkpoint& kept_;
  Communicator& ranks_;
};

}  // namespace

JobConfig config_for(const Path& name, std::span<const std::string> assignments,
                     const Output& output) {
  JobConfig config = load_config(name, assignments);
  if (!output.resume) return config;
  try {
    const StoredModel::Values stored = stored_settings(output.path, config);
    return stored.size() < values_of(config).size() ? load_config(name, assignments, stored)
                                                    : config;
  } catch (const InputError&) {
    return config;  // Resuming will say what is wrong with that file.
  }
}

std::string first_difference(const JobConfig& earlier, const JobConfig& now) {
  return first_difference(values_of(earlier), values_of(now));
}

void announce_resuming(std::string_view flags) {
  set_parting_words(fmt::format("\nInterrupted. To go on, run the same command with {}\n", flags));
}

void Resumer::with_checkpoint(const Path& path, const JobConfig& config, const Run& run,
                              const std::function<void(Checkpoint&)>& train) {
  const auto train_with = [&](Checkpoint& kept) {
    SharedCheckpoint shared(kept, run.ranks);
    train(shared);
  };
  if (path.empty() || !run.leads()) return train_with(no_checkpoint());
  CheckpointFile checkpoint =
      open_checkpoint(path, {values_of(config), data_, TASKDICT_VERSION, run.backend.name()});
  if (const auto& earlier = checkpoint.earlier()) {
    run.note("Resuming from {}", path.string());
    compare_with_earlier(earlier->program, earlier->device, run);
  } else if (!has_trained_) {
    checkpoint.write();  // Descriptors or an embedding may take long to reach the first snapshot.
  }
  has_trained_ = true;
  try {
    train_with(checkpoint);
  } catch (const std::exception& error) {
    const bool would_recur = dynamic_cast<const InputError*>(&error) != nullptr;
    const bool is_useless = would_recur || !checkpoint.has_written_snapshots();
    if (std::error_code absent; is_useless && !checkpoint.earlier()) remove(path, absent);
    throw;
  }
}

void compare_with_earlier(const std::string& program, const std::string& device, const Run& run) {
  if (program == TASKDICT_VERSION && device == run.backend.name()) return;
  run.warn(
      "the earlier work was done by taskdict {} on {}, and this is {} on {}, so the result may "
      "differ from that of an unbroken run",
      program, device, TASKDICT_VERSION, run.backend.name());
}

}  // namespace taskdict
