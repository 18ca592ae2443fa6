// The shape files that a command works on.
#pragma once

#include "cli/commands.hpp"
#include "io/dataset/shape_folder.hpp"
#include "pipeline/config/config.hpp"
#include "pipeline/shapes/loading.hpp"

namespace taskdict {

/// The labelled shapes of --data, without any that lie in the folder of distractors.
std::vector<ShapeEntry> list_labelled(const Path& folder, const JobConfig& config,
                                      Console& console);

/// Each file as given, and each folder's shapes: in the order of its label file, or else by name
/// and with their top folder as their label. Files that spell one TOSCA shape count once.
std::vector<ShapeEntry> list_inputs(std::span<const std::string> inputs, Console& console);

/// Files that have all been read once, so that every bad one is known before the long work.
/// Several ranks each read their share, and all learn what was found.
class Inputs {
 public:
  /// Throws one InputError that lists the bad files, unless --skip-bad leaves them out.
  Inputs(std::vector<ShapeEntry> entries, const Arguments& arguments, Console& console);

  const std::vector<ShapeEntry>& entries() const { return entries_; }
  Index size() const { return std::ssize(entries_); }
  /// The places of the consecutive entries that this rank has read.
  const std::vector<Index>& share() const { return share_; }
  /// Its places for work in which their order does not matter. The ranks' loads are closer.
  std::vector<Index> even_share() const;
  /// Of each file's name, label, provenance and contents. All ranks make this call.
  std::uint64_t fingerprint() const;
  /// The files left out, as objects with `file` and `error`.
  const Json& skipped() const { return skipped_; }
  /// A line that says how many were left out; empty if none.
  std::string skipped_note() const;

  bool has_meshes() const;
  bool has_descriptor_files() const;
  /// Warns of meshes that seem to be in other units.
  void check_sizes(const ShapeOptions& options, Console& console) const;
  /// That, and of keys that training will not use.
  void advise_training(const ShapeOptions& options, Console& console) const;
  /// Fixes the scale of the meshes, and checks that all descriptors will have one dimension.
  void settle(ShapeOptions& options) const;
  /// Of the descriptors, once `settle` has accepted these options.
  Index dimension(const ShapeOptions& options) const;
  /// Checks that every descriptor file has `dimension` columns, as `source` has.
  void require_dimension(Index dimension, const std::string& source) const;

  /// The shapes at these places, each of which advances the console's stage.
  std::vector<DescriptorSet> load(std::span<const Index> places, const ShapeOptions& options,
                                  Console& console) const;

 private:
  Namer namer() const;
  void report_repairs(Console& console) const;

  Communicator* ranks_;
  std::vector<ShapeEntry> entries_;
  std::vector<double> costs_;
  std::vector<Index> share_;
  std::vector<FileCheck> checks_;
  Json skipped_ = Json::array();
  Path cache_;
};

}  // namespace taskdict
