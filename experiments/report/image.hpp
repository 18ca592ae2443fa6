// Pixels, the colour map, and their way into a page.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "taskdict/matrix.hpp"

namespace taskdict::report {

using Colour = std::array<std::uint8_t, 3>;  ///< sRGB
using Image = Matrix<Colour>;

/// From off-white at 0 through orange and red to purple at 1, with evenly falling lightness, so
/// that it reads in grey too. Values beyond the ends are clamped, and NaN is grey.
Colour mapped_colour(float value);

std::string base64(std::string_view bytes);

/// The image as a PNG file in a data: URL.
std::string png_url(const Image& image);

}  // namespace taskdict::report
