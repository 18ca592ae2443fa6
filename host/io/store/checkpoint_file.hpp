// A checkpoint on disk: a zip archive of `checkpoint.json` and STAGE/NAME.TYPE.npy.
#pragma once

#include "core/checkpoint.hpp"
#include "core/stopwatch.hpp"
#include "io/archive.hpp"
#include "io/store/stored_model.hpp"

namespace taskdict {

/// Raise it with any change to the arrays of a stage, and keep reading the earlier ones.
inline constexpr int checkpoint_format_version = 1;

/// What a training's result depends on.
struct CheckpointIdentity {
  StoredModel::Values settings;  ///< Every config key, the seed among them.
  std::uint64_t data = 0;        ///< A `Fingerprint`.
  /// These two may differ from those of the checkpoint.
  std::string program;
  std::string device;
};

/// Those that the checkpoint at `path` was made with.
StoredModel::Values checkpoint_settings(const Path& path);

class CheckpointFile final : public Checkpoint {
 public:
  /// Takes up what `path` holds, if it exists. Throws InputError if that is damaged, or has other
  /// settings or data. Without an `interval` in seconds, writing takes a thirtieth of the time at
  /// most, and becomes rarer as training goes on.
  CheckpointFile(Path path, CheckpointIdentity identity, std::optional<double> interval = {});

  struct Writer {
    std::string program;
    std::string device;
  };
  /// Of the file that was taken up; empty if there was none.
  const std::optional<Writer>& earlier() const { return earlier_; }

  /// Writes the file now, even with no snapshot: it then binds a resumed run to this
  /// identity.
  void write();
  bool has_written_snapshots() const { return has_written_snapshots_; }

  std::optional<Snapshot> recall(std::string_view stage) override;
  /// Writes the file if that is due, and otherwise holds the snapshot for the next time it is.
  void keep(std::string_view stage, const Snapshot& snapshot) override;
  bool is_due() override;

 private:
  void take_up();

  Path path_;
  CheckpointIdentity identity_;
  std::optional<double> interval_;
  std::optional<Writer> earlier_;
  Archive archive_;
  bool has_written_snapshots_ = false;
  Stopwatch age_;
  double written_at_ = 0;       // In seconds of `age_`.
  double writing_seconds_ = 0;  // What the last write took, or the next is expected to.
};

}  // namespace taskdict
