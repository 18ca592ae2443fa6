// The eigenvalues of a surface are about evenly spaced (Weyl's law), so two probes place all cuts
// well, and these are then counted side by side. Each count costs a factorisation.
#include "geometry/spectral/cuts.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/parallel.hpp"
#include "linalg/sparse/ldlt.hpp"

namespace taskdict {
namespace {

constexpr Index slice_size = 48;
/// The first slice has no neighbours below it to slow it down, so it takes this much more.
constexpr double first_extra = 0.4;
/// Eigenvalues beyond the last one wanted, so that the top cut seldom falls short.
constexpr Index spare_pairs = 3;
constexpr int most_halvings = 40;

void add_cuts(const SparseMatrix& matrix, const FactorPattern& pattern,
              std::span<const double> places, std::vector<Cut>& cuts) {
  cuts.resize(cuts.size() + places.size());
  const std::span<Cut> added = std::span(cuts).last(places.size());
  parallel_for(std::ssize(places), [&](Index i) {
    if (!std::isfinite(places[i])) throw std::runtime_error("the Laplacian has no finite spectrum");
    added[i] = {places[i], ShiftedFactors(matrix, pattern, places[i]).eigenvalues_below_shift()};
  });
  std::ranges::sort(cuts, {}, &Cut::at);
}

/// Where about `below` eigenvalues lie below, along straight lines between the cuts.
double place_of(double below, std::span<const Cut> cuts) {
  for (Index i = 1; i < std::ssize(cuts); ++i) {
    const double missing = below - static_cast<double>(cuts[i - 1].below);
    const auto inside = static_cast<double>(cuts[i].below - cuts[i - 1].below);
    if (missing <= inside) return std::lerp(cuts[i - 1].at, cuts[i].at, missing / inside);
  }
  return cuts.back().at * below / static_cast<double>(std::max<Index>(cuts.back().below, 1));
}

/// The middles of the slices with far more than `aim` eigenvalues. A narrow one is left alone,
/// since a cut must not close in on a repeated eigenvalue.
std::vector<double> crowded_middles(std::span<const Cut> cuts, double aim) {
  std::vector<double> middles;
  for (Index i = 1; i < std::ssize(cuts); ++i) {
    const Cut low = cuts[i - 1];
    const Cut high = cuts[i];
    const double usual_width = high.at * aim / static_cast<double>(high.below);
    const double most = (1.5 + (i == 1 ? first_extra : 0)) * (aim + spare_pairs);
    if (static_cast<double>(high.below - low.below) > most &&
        high.at - low.at > 0.2 * usual_width) {
      middles.push_back((low.at + high.at) / 2);
    }
  }
  return middles;
}

}  // namespace

std::vector<Cut> cut_spectrum(const SparseMatrix& matrix, const FactorPattern& pattern, Index count,
                              double spacing, int attempt) {
  const double wanted = static_cast<double>(count + spare_pairs) * (1 + 0.037 * attempt);
  std::vector<Cut> probes = {{0, 0}};
  add_cuts(matrix, pattern, std::array{0.45 * spacing * wanted, spacing * wanted}, probes);

  // An even number of slices keeps two threads busy to the end.
  const Index slices = count <= slice_size ? 1 : 2 * ((count + slice_size) / (2 * slice_size));
  const double aim = wanted / (static_cast<double>(slices) + first_extra);
  std::vector<double> places(slices);
  for (Index i = 0; i < slices; ++i) {
    places[i] = place_of(aim * (static_cast<double>(i + 1) + first_extra), probes);
  }
  std::vector<Cut> cuts = {{0, 0}};
  add_cuts(matrix, pattern, places, cuts);

  // A top cut that falls short moves up, in growing steps that cross any gap in the spectrum.
  for (double stride = 1; cuts.back().below < count; stride *= 2) {
    const Cut top = cuts.back();
    const double missing = wanted - static_cast<double>(top.below);
    if (missing < aim / 2) cuts.pop_back();
    add_cuts(matrix, pattern, std::array{top.at * (1 + stride * missing / wanted)}, cuts);
  }
  for (int halving = 0; !places.empty(); ++halving) {
    const auto top = std::ranges::find_if(cuts, [&](Cut cut) { return cut.below >= count; });
    cuts.erase(top + 1, cuts.end());
    places = halving < most_halvings ? crowded_middles(cuts, aim) : std::vector<double>();
    add_cuts(matrix, pattern, places, cuts);
  }
  cuts[0].at = -0.01 * cuts[1].at;
  return cuts;
}

}  // namespace taskdict
