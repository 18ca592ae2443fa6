#include "geometry/descriptors/describe.hpp"

#include <cmath>

#include "core/error.hpp"
#include "geometry/mesh/slivers.hpp"
#include "geometry/mesh/surface.hpp"
#include "geometry/mesh/topology.hpp"
#include "geometry/points/points.hpp"
#include "geometry/spectral/spectrum.hpp"

namespace taskdict {
namespace {

void require(bool condition, std::string_view message) {
  if (!condition) throw input_error("{}", message);
}

void check_times(const HeatTimes& times) {
  require(times.count >= 1, "the descriptor needs at least one heat time");
  require(std::abs(times.first) <= 200 && std::abs(times.last) <= 200,
          "the heat times must lie between 2^-200 and 2^200");
}

void check_descriptor(DescriptorKind kind, const DescriptorOptions& descriptor) {
  if (kind == DescriptorKind::hks) {
    check_times(descriptor.hks_times);
  } else if (kind == DescriptorKind::sihks) {
    check_times(descriptor.sihks_times);
    require(descriptor.sihks_frequencies >= 1 &&
                descriptor.sihks_frequencies < descriptor.sihks_times.count,
            "SI-HKS needs at least one frequency, and more heat times than frequencies");
  } else {
    require(descriptor.wks_energies >= 1 && descriptor.wks_width > 0,
            "WKS needs at least one energy, and a width above 0");
  }
}

void check_options(const DescribeOptions& options) {
  require(options.scale > 0 || options.area > 0, "the area or the scale must be above 0");
  require(options.spectrum.eigenpairs >= 1, "at least one eigenpair is needed");
  const DescriptorOptions& descriptor = options.descriptor;
  check_descriptor(descriptor.kind, descriptor);
  for (const DescriptorKind kind : descriptor.joined) check_descriptor(kind, descriptor);
}

}  // namespace

MeshReport inspect_mesh(const TriangleMesh& mesh, Mending mending) {
  Repairs repairs;
  const Surface surface = prepare_surface(mesh, repairs, mending);
  if (repairs.is_coarsened) return {surface.area, repairs.components, {}, repairs.largest_share};
  Index boundary = 0;
  Index flipped = 0;
  Index non_manifold = 0;
  for_each_edge(surface.mesh, [&](std::span<const Side> sides) {
    if (sides.size() == 1) ++boundary;
    if (sides.size() == 2 && sides[0].rising == sides[1].rising) ++flipped;
    if (sides.size() > 2) ++non_manifold;
  });

  MeshReport result = {.area = surface.area,
                       .components = repairs.components,
                       .repairs = {},
                       .largest_share = repairs.largest_share};
  if (mesh.is_cloud()) return result;
  const auto report = [&](Index count, const char* one, const char* many, const char* action) {
    if (count == 0) return;
    result.repairs.push_back(fmt::format("{} {} {}", count, count == 1 ? one : many, action));
  };
  report(repairs.unreferenced_vertices, "unreferenced vertex", "unreferenced vertices", "left out");
  report(repairs.welded_vertices, "coincident vertex", "coincident vertices", "welded");
  report(repairs.rounded_vertices, "nearly coincident vertex", "nearly coincident vertices",
         "welded");
  report(repairs.collapsed_triangles, "zero-area triangle", "zero-area triangles", "left out");
  report(repairs.repeated_triangles, "repeated triangle", "repeated triangles", "left out");
  report(repairs.t_junctions, "T-junction", "T-junctions", "closed");
  report(repairs.spikes, "spike", "spikes", "left out");
  report(repairs.stray_components, "stray component", "stray components", "left out");
  report(count_slivers(surface.mesh), "sliver triangle", "sliver triangles", "thickened");
  report(flipped, "edge at a flipped face", "edges at flipped faces", "accepted");
  report(non_manifold, "non-manifold edge", "non-manifold edges", "accepted");
  report(boundary, "boundary edge", "boundary edges", "accepted");
  if (repairs.components > 1) report(repairs.components, "", "components", "described together");
  return result;
}

Spectrum scaled_spectrum(const TriangleMesh& mesh, const DescribeOptions& options,
                         const Path& cache) {
  check_options(options);
  if (mesh.is_cloud()) return {};
  Spectrum spectrum = cache.empty() ? compute_spectrum(mesh, options.spectrum)
                                    : cached_spectrum(mesh, options.spectrum, cache);
  if (spectrum.eigenvalues.empty()) return spectrum;
  const double area =
      options.scale > 0 ? spectrum.file_area * options.scale * options.scale : options.area;
  if (!(area > 1e-100 && area < 1e100)) {
    throw input_error("the scaled surface would have area {:g}, outside 1e-100 to 1e100", area);
  }
  for (double& eigenvalue : spectrum.eigenvalues) eigenvalue /= area;
  for (double& share : spectrum.areas) share *= area;
  return spectrum;
}

MeshDescription at_file_vertices(const Spectrum& spectrum, const DescriptorOptions& options) {
  const Matrix<float> rows =
      spectral_descriptors(spectrum.eigenvalues, spectrum.eigenvectors, options);
  Matrix<float> descriptors(std::ssize(spectrum.stand_ins), rows.cols());
  for (Index vertex = 0; vertex < descriptors.rows(); ++vertex) {
    const int stand_in = spectrum.stand_ins[vertex];
    if (stand_in >= 0) std::ranges::copy(rows.row(stand_in), descriptors.row(vertex).begin());
  }
  return {spectrum.eigenvalues, spectrum.areas, std::move(descriptors)};
}

MeshDescription describe(const TriangleMesh& mesh, const DescribeOptions& options,
                         const Path& cache) {
  const Spectrum spectrum = scaled_spectrum(mesh, options, cache);
  if (spectrum.eigenvalues.empty())
    throw input_error("it has no surface, or too many pieces for its eigenpairs to describe");
  return at_file_vertices(spectrum, options.descriptor);
}

Index descriptor_dimension(const DescriptorOptions& options) {
  const auto entries = [&](DescriptorKind kind) {
    if (kind == DescriptorKind::points) return point_descriptor_dimension;
    if (kind == DescriptorKind::sihks) return options.sihks_frequencies;
    return kind == DescriptorKind::hks ? options.hks_times.count : options.wks_energies;
  };
  Index total = entries(options.kind);
  for (const DescriptorKind kind : options.joined) total += entries(kind);
  return total;
}

}  // namespace taskdict
