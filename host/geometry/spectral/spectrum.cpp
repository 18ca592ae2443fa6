#include "geometry/spectral/spectrum.hpp"

#include <xxhash.h>

#include <numeric>
#include <optional>

#include "core/error.hpp"
#include "geometry/mesh/decimate.hpp"
#include "geometry/mesh/remesh.hpp"
#include "geometry/mesh/surface.hpp"
#include "geometry/spectral/eigensolver.hpp"
#include "io/archive.hpp"
#include "io/array/npy.hpp"

namespace taskdict {
namespace {

/// Raise it whenever an entry's layout or the bits of `compute_spectrum` change.
constexpr int cache_version = 4;

template <class T>
XXH128_hash_t hash(const std::vector<T>& items) {
  return XXH3_128bits(items.data(), items.size() * sizeof(T));
}

std::string cache_key(const TriangleMesh& mesh, const SpectrumOptions& options) {
  const XXH128_hash_t key = hash(std::vector{hash(mesh.vertices), hash(mesh.triangles)});
  return fmt::format("{:016x}{:016x}-f{}-k{}{}{}-v{}", key.high64, key.low64, options.max_faces,
                     options.eigenpairs,
                     options.laplacian == LaplacianKind::delaunay ? "-delaunay" : "",
                     options.remesh ? "-remeshed" : "", cache_version);
}

void write_entry(const Path& path, const std::string& key, const Spectrum& spectrum) {
  const auto encode = [](std::span<const double> values) { return encode_npy(values); };
  const std::vector<double> stand_ins(spectrum.stand_ins.begin(), spectrum.stand_ins.end());
  Archive archive;
  archive["key"] = key;
  archive["file_area.npy"] = encode({&spectrum.file_area, 1});
  archive["eigenvalues.npy"] = encode(spectrum.eigenvalues);
  archive["eigenvectors.npy"] = encode_npy(spectrum.eigenvectors);
  archive["stand_ins.npy"] = encode(stand_ins);
  archive["areas.npy"] = encode(spectrum.areas);
  archive["surface_areas.npy"] = encode(spectrum.surface_areas);
  write_archive(path, archive);
}

/// The archive's checksums find damage, and the key inside it finds a misplaced entry.
std::optional<Spectrum> read_entry(const Path& path, const std::string& key, Index vertices) {
  Spectrum spectrum;
  try {
    Archive archive = read_archive(path);
    const auto decode = [&](const std::string& name) {
      const Matrix<double> column = decode_npy<double>(archive[name], name);
      return std::vector<double>(column.values().begin(), column.values().end());
    };
    const std::vector<double> file_area = decode("file_area.npy");
    if (archive["key"] != key || file_area.size() != 1) return std::nullopt;
    spectrum.file_area = file_area[0];
    spectrum.eigenvalues = decode("eigenvalues.npy");
    spectrum.eigenvectors = decode_npy<float>(archive["eigenvectors.npy"], "eigenvectors.npy");
    spectrum.areas = decode("areas.npy");
    spectrum.surface_areas = decode("surface_areas.npy");
    for (const double column : decode("stand_ins.npy")) {
      const auto columns = static_cast<double>(spectrum.eigenvectors.cols());
      if (!(column >= -1 && column < columns)) return std::nullopt;
      spectrum.stand_ins.push_back(static_cast<int>(column));
    }
  } catch (const InputError&) {
    return std::nullopt;
  }
  const bool fits = (spectrum.surface_areas.empty() ||
                     std::ssize(spectrum.surface_areas) == spectrum.eigenvectors.cols()) &&
                    std::ssize(spectrum.stand_ins) == vertices &&
                    std::ssize(spectrum.areas) == vertices &&
                    std::ssize(spectrum.eigenvalues) == spectrum.eigenvectors.rows();
  if (!fits) return std::nullopt;
  return spectrum;
}

}  // namespace

Spectrum compute_spectrum(const TriangleMesh& mesh, const SpectrumOptions& options) {
  Repairs repairs;
  Surface surface =
      prepare_surface(mesh, repairs, options.remesh ? Mending::cracks_and_size : Mending::seams);
  if (surface.mesh.triangles.empty()) throw input_error("no surface: no triangle has any area");
  if (!has_spectrum(repairs.components, options)) return {};
  // At unit area, this leaves about ten vertices for each eigenpair.
  const double longest = 0.55 / std::sqrt(static_cast<double>(options.eigenpairs));
  const bool is_remeshed = (options.remesh && options.max_faces == 0 && refine(surface, longest)) ||
                           repairs.is_coarsened;
  if (options.max_faces > 0 && std::ssize(surface.mesh.triangles) > options.max_faces) {
    merge_vertices(surface, decimate(surface.mesh, options.max_faces));
  }

  // L does not change with the scale.
  Laplacian laplacian = options.laplacian == LaplacianKind::delaunay || is_remeshed
                            ? delaunay_laplacian(surface.mesh)
                            : cotangent_laplacian(surface.mesh);
  const double total = std::accumulate(laplacian.areas.begin(), laplacian.areas.end(), 0.0);
  std::vector<double> areas(mesh.vertices.size());
  for (Index i = 0; i < std::ssize(surface.origins); ++i) {
    areas[surface.origins[i]] += laplacian.areas[i] /= total;
  }
  Eigenpairs pairs = lowest_eigenpairs(laplacian, options.eigenpairs);
  return {.file_area = surface.area,
          .eigenvalues = std::move(pairs.values),
          .eigenvectors = pairs.vectors.cast<float>(),
          .stand_ins = std::move(surface.stand_ins),
          .areas = std::move(areas),
          .surface_areas = is_remeshed ? laplacian.areas : std::vector<double>()};
}

Spectrum cached_spectrum(const TriangleMesh& mesh, const SpectrumOptions& options,
                         const Path& folder) {
  const std::string key = cache_key(mesh, options);
  const Path path = folder / (key + ".npz");
  if (auto entry = read_entry(path, key, std::ssize(mesh.vertices))) return std::move(*entry);
  Spectrum spectrum = compute_spectrum(mesh, options);
  if (!spectrum.eigenvalues.empty()) write_entry(path, key, spectrum);
  return spectrum;
}

bool is_spectrum_entry(const Path& path) {
  const std::string name = path.filename();
  return name.find_first_not_of("0123456789abcdef") == 32 && name.substr(32).starts_with("-f");
}

}  // namespace taskdict
