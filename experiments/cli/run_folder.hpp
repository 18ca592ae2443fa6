#pragma once

#include "cli/inputs.hpp"
#include "protocols/shape_retrieval.hpp"

namespace taskdict {

/// What `run` writes. Each trial is stored as soon as it ends, and metrics.json last.
class RunFolder {
 public:
  /// --out, or a new folder under runs/. Throws InputError if that would replace results unasked.
  explicit RunFolder(const Arguments& arguments);

  const Path& path() const { return path_; }

  /// Removes what an earlier run left, and writes config.toml and splits.json.
  void start(const Config& config, std::span<const ShapeEntry> shapes,
             std::span<const Split> splits) const;

  /// Writes the model, the rankings among the `test` shapes, and any loss curve.
  void store(const std::string& method, Index split, const Trial& trial,
             std::span<const ShapeEntry> test) const;

  void finish(const Json& metrics) const;

 private:
  std::vector<Path> earlier_results() const;

  Path path_;
};

}  // namespace taskdict
