#pragma once

#include "pipeline/files.hpp"
#include "pipeline/shapes/loading.hpp"

namespace taskdict {

/// Shapes that have all been read once, so that every bad one is known before the long work.
/// Several ranks each read their share, and all learn what was found.
class ShapeInputs {
 public:
  /// Why a shape that can be read cannot be used; empty if it can.
  using Objection = std::function<std::string(const ShapeRef&, const ShapeCheck&)>;

  /// Throws one InputError that lists the bad shapes, unless they may be skipped.
  ShapeInputs(std::vector<ShapeRef> shapes, const ReadOptions& options, const Run& run,
              const Objection& objection = {});

  const std::vector<ShapeRef>& shapes() const { return shapes_; }
  std::vector<Path> paths() const;
  /// For each shape, a hash that it shares with its exact copies.
  std::vector<std::uint64_t> contents() const;
  Index size() const { return std::ssize(shapes_); }
  const std::vector<SkippedFile>& skipped() const { return skipped_; }
  const Path& cache() const { return cache_; }
  bool has_meshes() const { return std::ranges::any_of(shapes_, &ShapeRef::is_mesh); }

  /// The places of the consecutive shapes that this rank has read.
  const std::vector<Index>& share() const { return share_; }
  /// Its places for work in which their order does not matter. The ranks' loads are closer.
  std::vector<Index> even_share() const;
  /// Of each file's name, label, provenance and contents. All ranks make this call.
  std::uint64_t fingerprint() const;

  /// The widths of the parts of ready vectors, if each shape is one row of descriptors; or else
  /// none.
  Counts vector_blocks() const;

  /// If spectra are needed, warns of repairs, of shapes that have none, and of meshes whose size
  /// does not suit `Scaling::collection`.
  void review(const ShapeLoader& loader) const;
  /// With the scale of the meshes and the kind of descriptor fixed. Throws InputError unless all
  /// descriptors will have one dimension.
  ShapeOptions settled(ShapeOptions options) const;
  /// Only the scale.
  ShapeOptions with_scale(ShapeOptions options) const;
  /// Of the descriptors, under settled options.
  Index dimension(const ShapeOptions& options) const;
  /// Throws one InputError that lists the given descriptors without `dimension` entries, as those
  /// of `source` have.
  void require_dimension(Index dimension, const std::string& source) const;
  /// The `descriptor_settings` of the meshes under settled options, or else of the first given
  /// descriptors that state theirs.
  Words settings(const ShapeOptions& options) const;
  /// Throws InputError for given descriptors that state other settings than those of `source`,
  /// unless those are empty.
  void require_settings(const Words& settings, const std::string& source) const;
  bool has_unknown_settings() const;

 private:
  void check_sizes(const ShapeOptions& options) const;
  /// Of the meshes, in their files' units.
  std::vector<double> areas() const;

  Run run_;
  Path cache_;
  std::vector<ShapeRef> shapes_;
  std::vector<ShapeCheck> checks_;
  std::vector<double> costs_;
  std::vector<Index> share_;
  std::vector<SkippedFile> skipped_;
};

/// Why a mesh or a cloud has no spectral descriptors; empty if it has.
std::string lack_of_spectrum(const ShapeCheck& check, const SpectrumOptions& options);

}  // namespace taskdict
