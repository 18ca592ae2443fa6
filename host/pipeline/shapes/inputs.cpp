#include "pipeline/shapes/inputs.hpp"

#include <fmt/format.h>

#include "core/message.hpp"
#include "core/partition.hpp"
#include "io/mesh/mesh_file.hpp"
#include "io/store/fingerprint.hpp"
#include "io/text.hpp"
#include "learn/shapes/keys.hpp"

namespace taskdict {
namespace {

// Machines that see different folders would each leave files to the others, and skip them
// unnoticed.
void require_one_listing(std::span<const ShapeRef> shapes, Communicator& ranks) {
  Fingerprint names;
  for (const ShapeRef& shape : shapes) names.add(shape.name).add(shape.label);
  const Words all = ranks.gather(std::to_string(names.value()));
  for (std::size_t rank = 1; rank < all.size(); ++rank) {
    if (all[rank] == all.front()) continue;
    throw input_error("rank {} finds other files or labels than rank 0; all need the same data",
                      rank);
  }
}

}  // namespace

ShapeInputs::ShapeInputs(std::vector<ShapeRef> shapes, const ReadOptions& options, const Run& run,
                         const Objection& objection)
    : run_(run), cache_(options.cache) {
  if (!cache_.empty())
    with_error_context("--cache", [&] { check_output(cache_ / "spectrum", true); });
  require_one_listing(shapes, run.ranks);
  std::vector<Path> paths(shapes.size());
  std::ranges::transform(shapes, paths.begin(), &ShapeRef::path);
  const std::vector<double> costs = file_costs(paths, run.ranks);
  const std::vector<Index> own = partition_in_order(costs, run.ranks);
  std::vector<ShapeCheck> checks(shapes.size());
  run.for_each("reading", std::ssize(own), [&](Index i) {
    ShapeRef& shape = shapes[own[i]];
    ShapeCheck& check = checks[own[i]] = check_shape(shape);
    // Only the few that come first stay in memory.
    shape.mesh = i < 2 ? std::move(check.huge_mesh) : nullptr;
    check.huge_mesh.reset();
    if (const std::string cause = check.error.empty() && objection ? objection(shape, check) : "";
        !cause.empty())
      check.error = fmt::format("{}: {}", shape.path.string(), cause);
  });
  exchange(run.ranks, own, checks, [](ShapeCheck& check) {
    auto& [area, components, repairs, largest_share] = check.report;
    return std::tie(check.error, check.dimension, area, components, repairs, largest_share,
                    check.settings, check.contents, check.rows);
  });

  const char* noun = std::ranges::all_of(shapes, &ShapeRef::is_file) ? "files" : "shapes";
  for (Index i = 0; i < std::ssize(shapes); ++i) {
    if (!checks[i].error.empty()) {
      skipped_.push_back({paths[i], checks[i].error});
      continue;
    }
    if (std::ranges::binary_search(own, i)) share_.push_back(size());
    costs_.push_back(costs[i]);
    shapes_.push_back(std::move(shapes[i]));
    checks_.push_back(std::move(checks[i]));
  }
  skip_or_refuse(skipped_, std::ssize(paths), noun, options, run);
}

void ShapeInputs::review(const ShapeLoader& loader) const {
  if (!loader.needs_spectra()) return;
  constexpr Index most_listed = 5;
  Index repaired = 0;
  for (Index i = 0; i < size(); ++i) {
    if (!shapes_[i].is_mesh()) continue;
    const std::string lack = lack_of_spectrum(checks_[i], loader.options.describe.spectrum);
    if (!lack.empty()) {
      run_.warn("{}: {}", shapes_[i].path.string(), lack);
    } else if (const Words& repairs = checks_[i].report.repairs; !repairs.empty()) {
      if (++repaired <= most_listed)
        run_.warn("{}: {}", shapes_[i].path.string(), fmt::join(repairs, "; "));
    }
  }
  if (repaired > most_listed) {
    run_.warn("{} more meshes had repairs, which taskdict inspect MESH lists",
              repaired - most_listed);
  }
  check_sizes(loader.options);
}

Counts ShapeInputs::vector_blocks() const {
  if (checks_.empty() || std::ranges::count(checks_, 1, &ShapeCheck::rows) < size()) return {};
  return shapes_.front().blocks.empty() ? Counts{checks_.front().dimension}
                                        : shapes_.front().blocks;
}

std::vector<Path> ShapeInputs::paths() const {
  std::vector<Path> paths(shapes_.size());
  std::ranges::transform(shapes_, paths.begin(), &ShapeRef::path);
  return paths;
}

std::vector<std::uint64_t> ShapeInputs::contents() const {
  std::vector<std::uint64_t> hashes(checks_.size());
  std::ranges::transform(checks_, hashes.begin(), &ShapeCheck::contents);
  return hashes;
}

std::vector<Index> ShapeInputs::even_share() const {
  return partition_evenly(costs_, run_.ranks);
}

// Each rank goes on from the one before it, so the value does not depend on their number.
std::uint64_t ShapeInputs::fingerprint() const {
  Fingerprint print;
  for (Index rank = 0; rank < run_.ranks.count(); ++rank) {
    for (std::size_t i = 0; rank == run_.ranks.own() && i < share_.size(); ++i) {
      const ShapeRef& shape = shapes_[share_[i]];
      const auto& [source, transformation, strength] = shape.provenance;
      print.add(shape.name).add(shape.label).add(source).add(transformation).add(strength);
      shape.is_file() ? print.add(read_shape_bytes(shape.path))
                      : print.add(checks_[share_[i]].contents);
    }
    Message message;
    message.put(print);
    run_.ranks.broadcast(message.bytes, rank);
    message.take(print);
  }
  return print.value();
}

std::vector<double> ShapeInputs::areas() const {
  std::vector<double> areas;
  for (const ShapeCheck& check : checks_) {
    if (check.report.area > 0) areas.push_back(check.report.area);
  }
  return areas;
}

void ShapeInputs::check_sizes(const ShapeOptions& options) const {
  constexpr double odd_ratio = 30;  // Millimetres against centimetres give 100.
  std::vector<double> sorted = areas();
  if (options.scaling != Scaling::collection || sorted.empty()) return;
  std::ranges::sort(sorted);
  const double scale = options.describe.scale;
  // A scale that these very meshes gave has followed the odd ones.
  const bool is_own = scale == 0 || scale == with_scale(options).describe.scale;
  const double usual = is_own ? sorted[sorted.size() / 2] : options.describe.area / (scale * scale);
  Words odd;
  for (Index i = 0; i < size(); ++i) {
    const double area = checks_[i].report.area;
    if (area > 0 && std::max(area / usual, usual / area) > odd_ratio)
      odd.push_back(shapes_[i].path);
  }
  if (odd.empty()) return;
  run_.warn(
      "mesh.scaling = \"collection\" needs one unit of length, but the area of {} mesh(es) is more "
      "than {} times above or below the usual {:.3g}: {}",
      odd.size(), odd_ratio, usual, short_list(odd));
}

ShapeOptions ShapeInputs::with_scale(ShapeOptions options) const {
  if (const std::vector<double> all = areas();
      options.scaling == Scaling::collection && !all.empty()) {
    const double total = std::accumulate(all.begin(), all.end(), 0.0);
    options.describe.scale = std::sqrt(options.describe.area * std::ssize(all) / total);
  }
  return options;
}

ShapeOptions ShapeInputs::settled(ShapeOptions options) const {
  DescriptorOptions& descriptor = options.describe.descriptor;
  const auto is_one_piece = [](const ShapeCheck& check) {
    return check.report.largest_share >= 0.9;
  };
  const bool has_spectra = std::ranges::any_of(checks_, [&](const ShapeCheck& check) {
    return has_spectrum(check.report.components, options.describe.spectrum);
  });
  if (descriptor.kind == DescriptorKind::automatic) {
    ShapeOptions of_points;
    of_points.describe.descriptor.kind = DescriptorKind::points;
    const bool suits_spectra = has_meshes()
                                   ? 2 * std::ranges::count_if(checks_, is_one_piece) > size() ||
                                         !descriptor.joined.empty()
                                   : settings(options) != descriptor_settings(of_points);
    descriptor.kind = suits_spectra ? DescriptorKind::sihks : DescriptorKind::points;
  }
  if (shapes_.empty()) return options;
  if (has_meshes() && !has_spectra && descriptor.kind != DescriptorKind::points) {
    throw input_error("{}: {}, nor has any other shape; set descriptor.kind = \"points\"",
                      shapes_.front().path.string(),
                      lack_of_spectrum(checks_.front(), options.describe.spectrum));
  }
  options = with_scale(options);
  require_dimension(dimension(options),
                    has_meshes() ? "the meshes beside it" : shapes_.front().path.string());
  require_settings(settings(options), "the shapes beside it");
  return options;
}

Index ShapeInputs::dimension(const ShapeOptions& options) const {
  return has_meshes() ? descriptor_dimension(options.describe.descriptor)
                      : checks_.front().dimension;
}

void ShapeInputs::require_dimension(Index dimension, const std::string& source) const {
  Words errors;
  for (Index i = 0; i < size(); ++i) {
    if (shapes_[i].is_mesh() || checks_[i].dimension == dimension) continue;
    errors.push_back(fmt::format("{}: its descriptors have {} entries, but those of {} have {}",
                                 shapes_[i].path.string(), checks_[i].dimension, source,
                                 dimension));
  }
  if (!errors.empty()) throw input_error("{}", fmt::join(errors, "\n"));
}

Words ShapeInputs::settings(const ShapeOptions& options) const {
  if (has_meshes()) return descriptor_settings(options);
  const auto first = std::ranges::find_if(
      checks_, [](const ShapeCheck& check) { return !check.settings.empty(); });
  return first == checks_.end() ? Words() : first->settings;
}

void ShapeInputs::require_settings(const Words& settings, const std::string& source) const {
  for (Index i = 0; i < size() && !settings.empty(); ++i) {
    const Words& own = checks_[i].settings;
    if (own.empty() || own == settings) continue;
    const auto [has, wanted] = std::ranges::mismatch(own, settings);
    throw input_error(
        "{}: its descriptors were made with {}, but those of {} with {}; describe its mesh with "
        "those settings",
        shapes_[i].path.string(), has == own.end() ? "fewer settings" : excerpt(*has), source,
        wanted == settings.end() ? "fewer settings" : excerpt(*wanted));
  }
}

bool ShapeInputs::has_unknown_settings() const {
  for (Index i = 0; i < size(); ++i) {
    if (!shapes_[i].is_mesh() && checks_[i].settings.empty()) return true;
  }
  return false;
}

std::string lack_of_spectrum(const ShapeCheck& check, const SpectrumOptions& options) {
  const Index pieces = check.report.components;
  if (has_spectrum(pieces, options)) return "";
  return pieces == 0
             ? "is a point cloud, and so has no spectral descriptors"
             : fmt::format("is in {} pieces, and so has no spectral descriptors from {} eigenpairs",
                           pieces, options.eigenpairs);
}

}  // namespace taskdict
