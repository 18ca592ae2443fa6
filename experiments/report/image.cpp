#include "report/image.hpp"

#include <png.h>

#include <cmath>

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

}  // namespace taskdict::report
