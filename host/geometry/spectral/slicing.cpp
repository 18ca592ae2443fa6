// The eigenvalues of a surface are about evenly spaced (Weyl's law), so two probes place all cuts
// well, and these are then counted side by side. Each count costs a factorisation.
#include "geometry/spectral/slicing.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/parallel.hpp"
#include "linalg/sparse/blocks.hpp"
#include "linalg/sparse/ldlt.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {
namespace {

constexpr Index slice_size = 48;
/// The first slice has no neighbours below it to slow it down, so it takes this much more.
constexpr double first_extra = 0.4;
/// Eigenvalues beyond the last one wanted, so that the top cut seldom falls short.
constexpr Index spare_pairs = 3;
constexpr int most_halvings = 40;

void add_cuts(const SparseMatrix& matrix, const FactorPattern& pattern,
              std::span<const double> places, std::vector<SpectrumCut>& cuts) {
  cuts.resize(cuts.size() + places.size());
  const std::span<SpectrumCut> added = std::span(cuts).last(places.size());
  parallel_for(std::ssize(places), [&](Index i) {
    if (!std::isfinite(places[i])) throw std::runtime_error("the Laplacian has no finite spectrum");
    added[i] = {places[i], ShiftedFactors(matrix, pattern, places[i]).eigenvalues_below_shift()};
  });
  std::ranges::sort(cuts, {}, &SpectrumCut::at);
}

/// Where about `below` eigenvalues lie below, along straight lines between the cuts.
double place_of(double below, std::span<const SpectrumCut> cuts) {
  for (Index i = 1; i < std::ssize(cuts); ++i) {
    const double missing = below - static_cast<double>(cuts[i - 1].below);
    const auto inside = static_cast<double>(cuts[i].below - cuts[i - 1].below);
    if (missing <= inside) return std::lerp(cuts[i - 1].at, cuts[i].at, missing / inside);
  }
  return cuts.back().at * below / static_cast<double>(std::max<Index>(cuts.back().below, 1));
}

/// The middles of the slices with far more than `aim` eigenvalues. A narrow one is left alone,
/// since a cut must not close in on a repeated eigenvalue.
std::vector<double> crowded_middles(std::span<const SpectrumCut> cuts, double aim) {
  std::vector<double> middles;
  for (Index i = 1; i < std::ssize(cuts); ++i) {
    const SpectrumCut low = cuts[i - 1];
    const SpectrumCut high = cuts[i];
    const double usual_width = high.at * aim / static_cast<double>(high.below);
    const double most = (1.5 + (i == 1 ? first_extra : 0)) * (aim + spare_pairs);
    if (static_cast<double>(high.below - low.below) > most &&
        high.at - low.at > 0.2 * usual_width) {
      middles.push_back((low.at + high.at) / 2);
    }
  }
  return middles;
}

constexpr double residual_tolerance = 1e-6;
constexpr int attempts = 4;

/// Whether Ax ≈ λx, relative to the top of the slice. The residual is measured in the norm of
/// (diag A + top)⁻¹, since a sliver's rows magnify mere rounding of x.
bool has_small_residuals(const SparseMatrix& matrix, const BlockedPairs& pairs, double top) {
  std::vector<double> weights = diagonal(matrix);
  for (double& weight : weights) weight = 1 / (top * (weight + top));
  for (Index first = 0; first < std::ssize(pairs.values); first += block_width) {
    const ConstBlock x = pairs.vectors.blocks()[first / block_width];
    BlockRow values{};
    std::copy_n(&pairs.values[first], std::min(block_width, std::ssize(pairs.values) - first),
                values.begin());
    const BlockRow squares = residual_squares(matrix, x, values, weights);
    const auto is_small = [](double square) { return std::sqrt(square) <= residual_tolerance; };
    if (!std::ranges::all_of(squares, is_small)) return false;
  }
  return true;
}

/// Returns whether the slice passed the checks.
bool solve_slice(const SparseMatrix& matrix, const FactorPattern& pattern, SpectrumCut low,
                 SpectrumCut high, Random random, const SliceReceiver& receive) {
  if (high.below == low.below) return true;
  const auto pairs = eigenpairs_near_shift(ShiftedFactors(matrix, pattern, (low.at + high.at) / 2),
                                           (high.at - low.at) / 2, high.below - low.below, random);
  if (!pairs || !has_small_residuals(matrix, *pairs, high.at)) return false;
  receive(*pairs, low.below);
  return true;
}

}  // namespace

std::vector<SpectrumCut> cut_spectrum(const SparseMatrix& matrix, const FactorPattern& pattern,
                                      Index count, double spacing, int attempt) {
  const double wanted = static_cast<double>(count + spare_pairs) * (1 + 0.037 * attempt);
  std::vector<SpectrumCut> probes = {{0, 0}};
  add_cuts(matrix, pattern, std::array{0.45 * spacing * wanted, spacing * wanted}, probes);

  // An even number of slices keeps two threads busy to the end.
  const Index slices = count <= slice_size ? 1 : 2 * ((count + slice_size) / (2 * slice_size));
  const double aim = wanted / (static_cast<double>(slices) + first_extra);
  std::vector<double> places(slices);
  for (Index i = 0; i < slices; ++i) {
    places[i] = place_of(aim * (static_cast<double>(i + 1) + first_extra), probes);
  }
  std::vector<SpectrumCut> cuts = {{0, 0}};
  add_cuts(matrix, pattern, places, cuts);

  // A top cut that falls short moves up, in growing steps that cross any gap in the spectrum.
  for (double stride = 1; cuts.back().below < count; stride *= 2) {
    const SpectrumCut top = cuts.back();
    const double missing = wanted - static_cast<double>(top.below);
    if (missing < aim / 2) cuts.pop_back();
    add_cuts(matrix, pattern, std::array{top.at * (1 + stride * missing / wanted)}, cuts);
  }
  for (int halving = 0; !places.empty(); ++halving) {
    const auto top =
        std::ranges::find_if(cuts, [&](SpectrumCut cut) { return cut.below >= count; });
    cuts.erase(top + 1, cuts.end());
    places = halving < most_halvings ? crowded_middles(cuts, aim) : std::vector<double>();
    add_cuts(matrix, pattern, places, cuts);
  }
  cuts[0].at = -0.01 * cuts[1].at;
  return cuts;
}

bool solve_in_slices(const SparseMatrix& matrix, const FactorPattern& pattern, Index count,
                     double spacing, const SliceReceiver& receive) {
  // A shift can fall on an eigenvalue or meet a tiny pivot. Another attempt moves all shifts.
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const std::vector<SpectrumCut> cuts = cut_spectrum(matrix, pattern, count, spacing, attempt);
    if (!std::ranges::is_sorted(cuts, {}, &SpectrumCut::below)) continue;
    // With the largest slices first, the threads end together.
    std::vector<Index> order = numbers_between(0, std::ssize(cuts) - 1);
    std::ranges::sort(order, {}, [&](Index i) { return cuts[i].below - cuts[i + 1].below; });
    std::vector<char> passed(order.size());
    parallel_for(std::ssize(order), [&](Index task) {
      const Index i = order[task];
      const Random random = Random(attempt).fork("slice", i);
      passed[i] = solve_slice(matrix, pattern, cuts[i], cuts[i + 1], random, receive) ? 1 : 0;
    });
    if (std::ranges::count(passed, 0) == 0) return true;
  }
  return false;
}

}  // namespace taskdict
