#include "report/render.hpp"

#include <png.h>

#include <cmath>
#include <limits>

#include "geometry/mesh/vector3.hpp"

namespace taskdict::report {
namespace {

constexpr int map_levels = 256;

std::uint8_t to_srgb(double linear) {
  const double x = std::clamp(linear, 0.0, 1.0);
  return std::lround(255 * (x < 0.0031308 ? 12.92 * x : 1.055 * std::pow(x, 1 / 2.4) - 0.055));
}

// An arc through Ottosson's Oklab space, in which equal steps look equal.
Colour along_arc(double t) {
  const double lightness = 0.955 - 0.575 * t;
  const double chroma = 0.012 + 0.175 * std::sin(2.3 * t);
  const double hue = 1.75 - 2.35 * t;
  const double a = chroma * std::cos(hue);
  const double b = chroma * std::sin(hue);
  const double l = std::pow(lightness + 0.3963378 * a + 0.2158038 * b, 3);
  const double m = std::pow(lightness - 0.1055613 * a - 0.0638542 * b, 3);
  const double s = std::pow(lightness - 0.0894842 * a - 1.2914855 * b, 3);
  return {to_srgb(4.0767417 * l - 3.3077116 * m + 0.2309699 * s),
          to_srgb(-1.2684380 * l + 2.6097574 * m - 0.3413194 * s),
          to_srgb(-0.0041961 * l - 0.7034186 * m + 1.7076147 * s)};
}

constexpr Index samples_across = 2;  // In a pixel, each way.
constexpr double filled_share = 0.93;
constexpr double crease_cosine = 0.6;

// The nearest triangle at one sample, and the weights there of its second and third corners.
struct Hit {
  float depth = -std::numeric_limits<float>::infinity();
  int triangle = -1;
  float second = 0;
  float third = 0;
};

Point unit_or_zero(const Point& a) {
  const double size = length(a);
  return size > 0 ? (1 / size) * a : a;
}

Point on_side_of(const Point& side, const Point& a) {
  return dot(side, a) < 0 ? -1.0 * a : a;
}

// Three for each triangle, on the side that the eye sees. They do not rely on the order of its
// corners, which files get wrong, and are not smoothed over a crease.
std::vector<std::array<Point, 3>> corner_normals(std::span<const Point> vertices,
                                                 std::span<const Triangle> triangles) {
  const auto face = [&](const Triangle& t) {
    return area_vector(vertices[t[0]], vertices[t[1]], vertices[t[2]]);
  };
  std::vector<Point> sums(vertices.size());
  for (const Triangle& corners : triangles) {
    const Point normal = face(corners);
    for (const int vertex : corners) sums[vertex] = sums[vertex] + on_side_of(sums[vertex], normal);
  }
  std::vector<std::array<Point, 3>> normals(triangles.size());
  for (std::size_t t = 0; t < triangles.size(); ++t) {
    const Point flat = on_side_of(z_axis, unit_or_zero(face(triangles[t])));
    for (int k = 0; k < 3; ++k) {
      const Point smooth = on_side_of(flat, unit_or_zero(sums[triangles[t][k]]));
      normals[t][k] = dot(smooth, flat) > crease_cosine ? smooth : flat;
    }
  }
  return normals;
}

// Sample (i, j) lies at x = j and y = i of the corners' coordinates.
void cover(Matrix<Hit>& hits, int triangle, const Point& a, const Point& b, const Point& c) {
  const Point u = b - a;
  const Point v = c - a;
  const double inverse = 1 / (u[0] * v[1] - u[1] * v[0]);
  if (!std::isfinite(inverse)) return;
  const auto first = [&](int k) {
    return static_cast<Index>(std::max(0.0, std::ceil(std::min({a[k], b[k], c[k]}))));
  };
  const auto last = [&](int k) {
    return static_cast<Index>(std::min(hits.rows() - 1.0, std::max({a[k], b[k], c[k]})));
  };
  constexpr double seam = -1e-9;  // A sample on an edge belongs to both of its triangles.
  for (Index i = first(1), bottom = last(1), left = first(0), right = last(0); i <= bottom; ++i) {
    for (Index j = left; j <= right; ++j) {
      const double second = ((j - a[0]) * v[1] - (i - a[1]) * v[0]) * inverse;
      const double third = ((i - a[1]) * u[0] - (j - a[0]) * u[1]) * inverse;
      if (second < seam || third < seam || 1 - second - third < seam) continue;
      const auto depth = static_cast<float>(a[2] + second * u[2] + third * v[2]);
      if (depth <= hits(i, j).depth) continue;
      hits(i, j) = {depth, triangle, static_cast<float>(second), static_cast<float>(third)};
    }
  }
}

Matrix<Hit> nearest_hits(std::span<const Point> vertices, std::span<const Triangle> triangles,
                         Index side) {
  const auto placed = [&](int vertex) {
    const auto& [x, y, z] = vertices[vertex];
    return Point{(1 + filled_share * x) * side / 2 - 0.5, (1 - filled_share * y) * side / 2 - 0.5,
                 z};
  };
  Matrix<Hit> hits(side, side);
  for (int t = 0; t < std::ssize(triangles); ++t) {
    cover(hits, t, placed(triangles[t][0]), placed(triangles[t][1]), placed(triangles[t][2]));
  }
  return hits;
}

// From 0 to 1: a key light from the upper left, and one at the eye that darkens the outline.
double light_on(const Point& normal) {
  constexpr Point key = {-0.48, 0.6, 0.64};
  return 0.62 * std::max(0.0, dot(normal, key)) + 0.45 * std::sqrt(std::max(0.0, normal[2]));
}

}  // namespace

Colour mapped_colour(float value) {
  static const auto levels = [] {
    std::array<Colour, map_levels> colours = {};
    for (int i = 0; i < map_levels; ++i) colours[i] = along_arc(i / (map_levels - 1.0));
    return colours;
  }();
  if (std::isnan(value)) return {150, 160, 170};
  return levels[std::lround(std::clamp(value, 0.0F, 1.0F) * (map_levels - 1))];
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); i += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - i);
    unsigned group = 0;
    for (std::size_t k = 0; k < count; ++k) {
      group |= static_cast<unsigned char>(bytes[i + k]) << (16 - 8 * k);
    }
    for (std::size_t k = 0; k < 4; ++k)
      text += k <= count ? digits[group >> (18 - 6 * k) & 63] : '=';
  }
  return text;
}

std::string png_url(const Image& image) {
  // A grey image takes a third of the time, and half the room, with one channel.
  std::vector<std::uint8_t> greys;
  for (const auto& [red, green, blue] : image.values()) {
    if (red != green || red != blue) break;
    greys.push_back(red);
  }
  const bool is_grey = std::ssize(greys) == image.size();
  png_image header = {};
  header.version = PNG_IMAGE_VERSION;
  header.width = image.cols();
  header.height = image.rows();
  header.format = is_grey ? PNG_FORMAT_GRAY : PNG_FORMAT_RGB;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(header);
  std::string bytes(size, '\0');
  const std::uint8_t* pixels = is_grey ? greys.data() : image.data()->data();
  if (png_image_write_to_memory(&header, bytes.data(), &size, 0, pixels, 0, nullptr) == 0) {
    throw std::runtime_error(std::string("cannot encode a picture: ") + header.message);
  }
  bytes.resize(size);
  return "data:image/png;base64," + base64(bytes);
}

Image render(std::span<const Point> vertices, std::span<const Triangle> triangles,
             std::span<const float> values, Index size) {
  const Matrix<Hit> hits = nearest_hits(vertices, triangles, size * samples_across);
  const auto normals = corner_normals(vertices, triangles);
  const auto shade = [&](const Hit& hit) -> Point {
    if (hit.triangle < 0) return {255, 255, 255};
    const float first = 1 - hit.second - hit.third;
    const auto& [na, nb, nc] = normals[hit.triangle];
    const double light = light_on(unit_or_zero(first * na + hit.second * nb + hit.third * nc));
    if (values.size() != vertices.size()) return (52 + 172 * light) * Point{1, 1, 1};
    // Gentler shading, which leaves lightness to the values.
    const auto& [a, b, c] = triangles[hit.triangle];
    const Colour colour =
        mapped_colour(first * values[a] + hit.second * values[b] + hit.third * values[c]);
    return (0.5 + 0.5 * light) * Point{1.0 * colour[0], 1.0 * colour[1], 1.0 * colour[2]};
  };

  Image image(size, size);
  for (Index i = 0; i < size; ++i) {
    for (Index j = 0; j < size; ++j) {
      Point sum = {};
      for (Index s = 0; s < samples_across * samples_across; ++s) {
        sum = sum + shade(hits(i * samples_across + s / samples_across,
                               j * samples_across + s % samples_across));
      }
      for (int k = 0; k < 3; ++k) {
        const double mean = sum[k] / (samples_across * samples_across);
        image(i, j)[k] = static_cast<std::uint8_t>(std::min(mean + 0.5, 255.0));
      }
    }
  }
  return image;
}

}  // namespace taskdict::report
