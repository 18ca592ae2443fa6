#include "cli/shapes/inputs.hpp"

#include <fmt/format.h>

#include <set>

#include "cli/outputs.hpp"
#include "core/error.hpp"
#include "core/message.hpp"
#include "core/partition.hpp"
#include "geometry/descriptors/description_file.hpp"
#include "io/dataset/shape_folder.hpp"
#include "io/mesh/mesh_file.hpp"
#include "io/store/fingerprint.hpp"
#include "pipeline/shapes/advice.hpp"

namespace taskdict {
namespace {

std::vector<ShapeEntry> shapes_of(const ShapeFolder& folder, Console& console) {
  for (const Path& path : folder.unlabelled) {
    console.warn(fmt::format("{}: has no label, and is left out", path.string()));
  }
  for (const Path& path : folder.empty_classes) {
    console.warn(fmt::format("{}: holds no shapes, and is no class", path.string()));
  }
  return folder.shapes;
}

void leave_out(const Path& folder, ShapeFolder& listing) {
  const auto spell = [](const Path& path) { return absolute(path).lexically_normal().string(); };
  const std::string prefix = spell(folder / "");
  const auto is_inside = [&](const Path& file) { return spell(file).starts_with(prefix); };
  std::erase_if(listing.unlabelled, is_inside);
  std::erase_if(listing.shapes, [&](const ShapeEntry& shape) { return is_inside(shape.path); });
}

std::vector<ShapeEntry> list_folder(const Path& folder, Console& console) {
  if (std::ranges::any_of(visible_entries(folder), is_label_file)) {
    return shapes_of(list_shapes(folder, {}, MissingFiles::listed), console);
  }
  std::vector<ShapeEntry> entries;
  const ShapeFiles files(folder);
  std::set<Path> meshes;
  for (const std::string& name : files.names()) {
    if (!is_description_file(name)) meshes.insert(Path(name).replace_extension());
  }
  for (const std::string& name : files.names()) {
    if (is_description_file(name) && meshes.contains(Path(name).replace_extension())) {
      console.warn(
          fmt::format("{}: is left out, since its mesh is there", (folder / name).string()));
    } else {
      const std::size_t slash = name.find('/');
      entries.push_back(
          {folder / name, name, slash == std::string::npos ? "" : name.substr(0, slash)});
    }
  }
  if (entries.empty()) throw input_error("{}: holds no meshes or .npz files", folder.string());
  return entries;
}

// Machines that see different folders would each leave files to the others, and skip them
// unnoticed.
void require_one_listing(std::span<const ShapeEntry> entries, Communicator& ranks) {
  Fingerprint names;
  for (const ShapeEntry& entry : entries) names.add(entry.name).add(entry.label);
  const Words all = ranks.gather(std::to_string(names.value()));
  for (std::size_t rank = 1; rank < all.size(); ++rank) {
    if (all[rank] != all.front())
      throw input_error("rank {} finds other files or labels than rank 0; all need the same data",
                        rank);
  }
}

}  // namespace

std::vector<ShapeEntry> list_labelled(const Path& folder, const JobConfig& config,
                                      Console& console) {
  const std::string& labels = config.shape_protocol.labels;
  const Path label_file = labels.empty() ? Path() : folder / labels;
  ShapeFolder listing = list_shapes(folder, label_file, MissingFiles::listed);
  if (const std::string& distractors = config.shape_protocol.distractors; !distractors.empty()) {
    leave_out(folder / distractors, listing);
    if (listing.shapes.empty()) {
      throw input_error("{}: has no labelled shapes outside data.distractors", folder.string());
    }
  }
  return shapes_of(listing, console);
}

std::vector<ShapeEntry> list_inputs(std::span<const std::string> inputs, Console& console) {
  std::vector<std::string> meshes;
  std::ranges::copy_if(inputs, std::back_inserter(meshes), holds_mesh);
  const auto seconds = second_spellings(meshes);
  std::vector<ShapeEntry> entries;
  for (const std::string& input : inputs) {
    if (std::error_code error; std::filesystem::is_directory(input, error)) {
      std::ranges::move(list_folder(input, console), std::back_inserter(entries));
    } else if (!seconds.contains(input)) {
      entries.push_back({input, Path(input).filename(), ""});
    }
  }
  return entries;
}

Inputs::Inputs(std::vector<ShapeEntry> entries, const Arguments& arguments, Console& console)
    : ranks_(&console.ranks()), cache_(arguments.cache) {
  if (!cache_.empty())
    with_error_context("--cache", [&] { check_output(cache_ / "spectrum", true); });
  require_one_listing(entries, *ranks_);
  std::vector<Path> paths(entries.size());
  std::ranges::transform(entries, paths.begin(), &ShapeEntry::path);
  const std::vector<double> costs = file_costs(paths, *ranks_);
  const std::vector<Index> own = partition_in_order(costs, *ranks_);
  std::vector<FileCheck> checks(entries.size());
  console.for_each("reading", std::ssize(own),
                   [&](Index i) { checks[own[i]] = check_shape_file(paths[own[i]]); });
  exchange(*ranks_, own, checks, [](FileCheck& check) {
    auto& [area, components, repairs] = check.report;
    return std::tie(check.error, check.dimension, area, components, repairs);
  });

  std::vector<std::string> errors;
  for (Index i = 0; i < std::ssize(entries); ++i) {
    if (checks[i].error.empty()) {
      if (std::ranges::binary_search(own, i)) share_.push_back(size());
      costs_.push_back(costs[i]);
      entries_.push_back(std::move(entries[i]));
      checks_.push_back(std::move(checks[i]));
    } else {
      errors.push_back(checks[i].error);
      skipped_.push_back({{"file", entries[i].path.string()}, {"error", checks[i].error}});
    }
  }
  if (entries.size() == 1 && !errors.empty()) throw input_error("{}", errors.front());
  if (!errors.empty() && (!arguments.skip_bad || entries_.empty())) {
    throw input_error("{} of {} files cannot be used{}:\n  {}", errors.size(), entries.size(),
                      entries_.empty() ? "" : " (--skip-bad leaves them out)",
                      fmt::join(errors, "\n  "));
  }
  for (const std::string& error : errors) console.warn("left out " + error);
  report_repairs(console);
}

void Inputs::report_repairs(Console& console) const {
  for (Index i = 0; i < size(); ++i) {
    const std::vector<std::string>& repairs = checks_[i].report.repairs;
    if (repairs.empty()) continue;
    console.warn(fmt::format("{}: {}", entries_[i].path.string(), fmt::join(repairs, "; ")));
  }
}

std::vector<Index> Inputs::even_share() const {
  return partition_evenly(costs_, *ranks_);
}

// Each rank goes on from the one before it, so the value does not depend on their number.
std::uint64_t Inputs::fingerprint() const {
  Fingerprint print;
  for (Index rank = 0; rank < ranks_->count(); ++rank) {
    for (std::size_t i = 0; rank == ranks_->own() && i < share_.size(); ++i) {
      const auto& [path, name, label, copy] = entries_[share_[i]];
      print.add(name).add(label).add(copy.source).add(copy.transformation).add(copy.strength);
      print.add(read_shape_bytes(path));
    }
    Message message;
    message.put(print);
    ranks_->broadcast(message.bytes, rank);
    message.take(print);
  }
  return print.value();
}

std::string Inputs::skipped_note() const {
  return left_out_note(skipped_);
}

bool Inputs::has_meshes() const {
  return std::ranges::any_of(checks_, [](const FileCheck& check) { return check.dimension == 0; });
}

bool Inputs::has_descriptor_files() const {
  return std::ranges::any_of(checks_, [](const FileCheck& check) { return check.dimension > 0; });
}

void Inputs::check_sizes(const ShapeOptions& options, Console& console) const {
  for (const std::string& warning : size_warnings(options, checks_, namer())) console.warn(warning);
}

void Inputs::advise_training(const ShapeOptions& options, Console& console) const {
  check_sizes(options, console);
  for (const std::string& warning : idle_key_warnings(options, checks_)) console.warn(warning);
}

void Inputs::settle(ShapeOptions& options) const {
  if (options.scaling == Scaling::collection) {
    options.describe.scale = collection_scale(checks_, options.describe.area);
  }
  require_dimension(dimension(options),
                    has_meshes() ? "the meshes beside it" : entries_.front().path.string());
}

Index Inputs::dimension(const ShapeOptions& options) const {
  return has_meshes() ? descriptor_dimension(options.describe.descriptor)
                      : checks_.front().dimension;
}

void Inputs::require_dimension(Index dimension, const std::string& source) const {
  taskdict::require_dimension(checks_, dimension, source, namer());
}

Namer Inputs::namer() const {
  return [this](Index i) { return entries_[i].path.string(); };
}

std::vector<DescriptorSet> Inputs::load(std::span<const Index> places, const ShapeOptions& options,
                                        Console& console) const {
  std::vector<DescriptorSet> shapes(places.size());
  parallel_for(std::ssize(places), [&](Index i) {
    shapes[i] = load_shape(entries_[places[i]].path, options, cache_);
    console.advance("");
  });
  return shapes;
}

}  // namespace taskdict
