// The header of a Stanford PLY file lists its elements, in the order of their data:
//
//   ply
//   format ascii|binary_little_endian|binary_big_endian 1.0
//   element NAME COUNT
//   property TYPE NAME
//   property list LENGTH_TYPE TYPE NAME
//   end_header
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/scanner.hpp"

namespace taskdict {

struct PlyProperty {
  enum Role { x, y, z, corners, unused };

  Role role = unused;
  ScalarType type;
  std::optional<ScalarType> length_type;  ///< Only a list has one.
};

struct PlyElement {
  std::string name;
  Index count = 0;
  std::vector<PlyProperty> properties;
};

struct PlyHeader {
  bool binary = false;
  Index vertices = 0;
  std::vector<PlyElement> elements;
};

/// Leaves `text` at the end of the header. The one "vertex" element has the roles x, y and z, each
/// "face" element has corners, and every count fits in the file.
PlyHeader read_ply_header(TextScanner& text);

}  // namespace taskdict
