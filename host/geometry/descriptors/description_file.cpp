#include "geometry/descriptors/description_file.hpp"

#include <strings.h>

#include <sstream>
#include "core/error.hpp"
#include "io/archive.hpp"
#include "io/array/matrix_file.hpp"
#include "io/array/npy.hpp"

namespace taskdict {

bool is_description_file(const Path& path) {
  return strcasecmp(path.extension().c_str(), ".npz") == 0;
}

std::string encode_description(const MeshDescription& description) {
  std::string settings;
  for (const std::string& line : description.settings) settings += line + '\n';
  Archive archive = {{"eigenvalues.npy", encode_npy<double>(description.eigenvalues)},
                     {"areas.npy", encode_npy<double>(description.areas)},
                     {"descriptors.npy", encode_npy(description.descriptors)},
                     {"settings.txt", settings}};
  if (description.points.rows() > 0) archive["points.npy"] = encode_npy(description.points);
  return encode_archive(archive);
}

void check_areas(std::span<const double> areas, Index vertices, const std::string& name) {
  if (std::ssize(areas) != vertices) {
    throw input_error("{}: {} areas for {} rows of descriptors; each vertex needs one of each",
                      name, areas.size(), vertices);
  }
  const auto [least, most] = std::ranges::minmax(areas);
  if (least < 0) throw input_error("{}: an area is negative ({})", name, least);
  if (most == 0) throw input_error("{}: every area is 0", name);
}

MeshDescription read_description(const Path& path) {
  const std::string name = path.string();
  MeshDescription description;
  description.descriptors = read_matrix<float>(name + ":descriptors");
  const Index vertices = description.descriptors.rows();
  Archive archive = read_archive(path);
  std::istringstream lines(archive["settings.txt"]);
  for (std::string line; std::getline(lines, line);) description.settings.push_back(line);
  if (!archive.contains("areas.npy")) {
    description.areas.assign(vertices, 1);
    return description;
  }

  const Matrix<double> areas = read_matrix<double>(name + ":areas");
  check_areas(areas.values(), vertices, name);
  description.areas.assign(areas.values().begin(), areas.values().end());
  return description;
}

}  // namespace taskdict
