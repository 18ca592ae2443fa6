#include "pipeline/shapes/advice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/text.hpp"

namespace taskdict {
namespace {

/// Millimetres against centimetres give 100.
constexpr double odd_area_ratio = 30;

double median_area(std::span<const FileCheck> checks) {
  std::vector<double> areas;
  for (const FileCheck& check : checks) {
    if (check.report.area > 0) areas.push_back(check.report.area);
  }
  std::ranges::sort(areas);
  return areas.empty() ? 0 : areas[areas.size() / 2];
}

}  // namespace

Words idle_key_warnings(const ShapeOptions& options, std::span<const FileCheck> checks) {
  Words warnings;
  const auto warn_if = [&](bool is_idle, std::string_view key, std::string_view need) {
    if (is_idle) warnings.push_back(fmt::format("{} has no effect without {}", key, need));
  };
  if (options.dictionary.method != ShapeMethod::supervised) {
    constexpr std::string_view need = "dictionary.method = \"supervised\"";
    warn_if(options.filters.learn, "filters.learn", need);
    warn_if(options.encoder.layers > 0, "encoder.layers", need);
  }
  warn_if(options.filters.count > 0 && !options.filters.learn, "filters.count", "filters.learn");
  const bool has_meshes = std::ranges::count(checks, 0, &FileCheck::dimension) > 0;
  warn_if(!options.describe.descriptor.joined.empty() && !has_meshes, "descriptor.join", "meshes");
  return warnings;
}

Words size_warnings(const ShapeOptions& options, std::span<const FileCheck> checks,
                    const Namer& name) {
  if (options.scaling != Scaling::collection) return {};
  const double scale = options.describe.scale;
  const double usual = scale > 0 ? options.describe.area / (scale * scale) : median_area(checks);
  Words odd;
  for (Index i = 0; i < std::ssize(checks); ++i) {
    const double area = checks[i].report.area;
    if (area > 0 && std::max(area / usual, usual / area) > odd_area_ratio) odd.push_back(name(i));
  }
  if (odd.empty()) return {};
  return {fmt::format(
      "mesh.scaling = \"collection\" needs one unit of length, but the area of {} mesh(es) is more "
      "than {} times above or below the usual {:.3g}: {}",
      odd.size(), odd_area_ratio, usual, short_list(odd))};
}

}  // namespace taskdict
