#include "geometry/spectral/tufted_cover.hpp"

#include <deque>

#include "geometry/mesh/topology.hpp"
#include "geometry/mesh/vector3.hpp"

namespace taskdict {
namespace {

/// Four corners on a circle give both diagonals weight 0, and rounding must not flip to and fro.
constexpr double least_weight = -1e-10;

/// For each side. Flips end by themselves in exact arithmetic, and any triangulation on the way
/// has a sound Laplacian.
constexpr Index max_flips = 1000;

/// A triangle at an edge, as a page is at the spine of a book.
struct Page {
  double angle;  ///< About the spine.
  int rising;    ///< The side of the copy that runs up the spine, and faces the next page.
  int falling;   ///< That of the other copy.

  auto operator<=>(const Page&) const = default;
};

/// In their order about the edge. Triangle t's front is 2t, and its back, 2t + 1, has the corners
/// in reverse.
std::vector<Page> pages_at(const TriangleMesh& mesh, std::span<const Side> sides) {
  const Point& foot = mesh.vertices[sides[0].low];
  const Point spine = mesh.vertices[sides[0].high] - foot;
  const Point across = cross(spine, std::abs(spine[0]) < std::abs(spine[1]) ? x_axis : y_axis);
  const Point beyond = cross(spine, across);

  std::vector<Page> pages;
  pages.reserve(sides.size());
  for (const Side& side : sides) {
    const Triangle& corners = mesh.triangles[side.triangle];
    const auto i = static_cast<int>(std::ranges::find(corners, side.rising ? side.low : side.high) -
                                    corners.begin());
    const Point tip = mesh.vertices[corners[(i + 2) % 3]] - foot;
    const int front = 6 * side.triangle + i;
    const int back = 6 * side.triangle + 3 + (4 - i) % 3;
    pages.push_back({std::atan2(dot(tip, beyond), length(spine) * dot(tip, across)),
                     side.rising ? front : back, side.rising ? back : front});
  }
  std::ranges::sort(pages);
  return pages;
}

}  // namespace

TuftedCover::TuftedCover(const TriangleMesh& mesh, double margin) {
  sides_.reserve(6 * mesh.triangles.size());
  for (const auto& [a, b, c] : mesh.triangles) {
    for (const int corner : {a, b, c, c, b, a}) sides_.push_back({.start = corner});
  }
  for_each_edge(mesh, [&](std::span<const Side> sides) {
    const double span = length(mesh.vertices[sides[0].high] - mesh.vertices[sides[0].low]) + margin;
    const std::vector<Page> pages = pages_at(mesh, sides);
    for (std::size_t i = 0; i < pages.size(); ++i) {
      const int rising = pages[i].rising;
      const int falling = pages[(i + 1) % pages.size()].falling;
      sides_[rising] = {sides[0].low, falling, span};
      sides_[falling] = {sides[0].high, rising, span};
    }
  });
}

void TuftedCover::flip_to_delaunay() {
  std::deque<int> queue;
  std::vector<bool> is_queued(sides_.size());
  const auto enqueue = [&](int side) {
    if (!is_queued[side]) queue.push_back(side);
    is_queued[side] = true;
  };
  for (int side = 0; side < size(); ++side) {
    if (side < twin(side)) enqueue(side);
  }
  for (Index flips = 0; !queue.empty() && flips < max_flips * size(); queue.pop_front()) {
    const int side = queue.front();
    is_queued[side] = false;
    if (weight(side) >= least_weight || !flip(side)) continue;
    ++flips;
    for (const int half : {side, twin(side)}) {
      enqueue(next(half));
      enqueue(previous(half));
    }
  }
}

double TuftedCover::weight(int side) const {
  return (opposite_cotangent(side) + opposite_cotangent(twin(side))) / 2;
}

Lengths TuftedCover::lengths_from(int side) const {
  return {sides_[side].length, sides_[next(side)].length, sides_[previous(side)].length};
}

double TuftedCover::opposite_cotangent(int side) const {
  const auto [a, b, c] = lengths_from(side);
  return cotangent(a, b, c, area(side));
}

// The triangles abc and bad become dca and cdb. They are two: an edge with one triangle on both
// sides is a leg of an isosceles triangle, and has a positive weight.
bool TuftedCover::flip(int side) {
  const int other = twin(side);
  const std::array rim = {next(side), previous(side), next(other), previous(other)};
  const std::array old = {sides_[rim[0]], sides_[rim[1]], sides_[rim[2]], sides_[rim[3]]};
  const auto& [bc, ca, ad, db] = old;

  // With θ the angle cad: |cd|² = (|ca| − |ad|)² + 4·|ca|·|ad|·sin²(θ/2), which cancels nothing.
  const double angle =
      std::atan2(1, opposite_cotangent(rim[0])) + std::atan2(1, opposite_cotangent(rim[3]));
  const double cd =
      std::hypot(ca.length - ad.length, 2 * std::sqrt(ca.length * ad.length) * std::sin(angle / 2));
  if (!(slack({cd, ca.length, ad.length}) > 0 && slack({cd, db.length, bc.length}) > 0)) {
    return false;
  }

  // Each side of the rim moves back one place, and may be the twin of another of them.
  const auto moved = [&](int place) {
    const auto found = std::ranges::find(rim, place);
    return found == rim.end() ? place : rim[(found - rim.begin() + 3) % 4];
  };
  for (int i = 0; i < 4; ++i) {
    sides_[moved(rim[i])] = {old[i].start, moved(old[i].twin), old[i].length};
  }
  for (const int place : rim) sides_[twin(place)].twin = place;
  sides_[side] = {db.start, other, cd};
  sides_[other] = {ca.start, side, cd};
  return true;
}

}  // namespace taskdict
