// Point clouds. In text a line is a point:
//
//   x y z [normal, intensity or colour]
//
// A .pts file may give the number of points before each scan, and any may start with a header.
#include "io/array/headings.hpp"
#include "io/array/npy.hpp"
#include "io/array/open_matrix.hpp"
#include "io/mesh/mesh_builder.hpp"
#include "io/table.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

void split_at(std::string_view line, std::string_view marks, std::vector<std::string_view>& cells) {
  cells.clear();
  for (std::size_t start = 0; (start = line.find_first_not_of(marks, start)) != line.npos;) {
    start +=
        cells.emplace_back(line.substr(start, line.find_first_of(marks, start) - start)).size();
  }
}

/// Commas mark decimals where spaces or semicolons separate the numbers.
void split_point(std::string_view line, std::vector<std::string_view>& cells) {
  split_at(line, " \t;", cells);
  if (cells.size() < 3 || cells[0].ends_with(',') || cells[1] == ",")
    split_at(line, " \t;,", cells);
}

std::optional<double> coordinate_in(std::string_view cell) {
  if (const auto number = parse_real(cell)) return number;
  std::string with_point(cell);
  std::ranges::replace(with_point, ',', '.');
  return parse_real(with_point);
}

/// Takes the columns from a header that has x, y and z, such as CloudCompare's //X,Y,Z.
void find_coordinates(std::span<const std::string_view> header,
                      std::array<std::size_t, 3>& columns) {
  std::array<std::size_t, 3> found{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto is_axis = [&](std::string_view cell) {
      std::string key = heading_key(cell);
      std::erase_if(key, [](char letter) { return letter == '/' || letter == '"'; });
      return key == std::string(1, static_cast<char>('x' + axis));
    };
    found[axis] = std::ranges::find_if(header, is_axis) - header.begin();
  }
  if (std::ranges::max(found) < header.size()) columns = found;
}

bool is_cloud_shape(Index rows, Index cols) {
  return rows >= fewest_cloud_points && (cols == 3 || cols == 6);
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): it is a Decoder.
TriangleMesh decode_cloud_array(std::string bytes, const std::string& name) {
  const Matrix<double> rows = decode_npy<double>(bytes, name);
  if (!is_cloud_shape(rows.rows(), rows.cols())) {
    throw input_error(
        "{}: is {} x {}, but a point cloud has {} rows or more, of x y z or of those and a normal",
        name, rows.rows(), rows.cols(), fewest_cloud_points);
  }
  TriangleMesh cloud;
  for (Index i = 0; i < rows.rows(); ++i) {
    if (const Point point = {rows(i, 0), rows(i, 1), rows(i, 2)}; is_finite(point))
      cloud.vertices.push_back(point);
  }
  return cloud;
}

bool has_cloud_array(const Path& path) {
  const OpenMatrix matrix(path);
  return is_cloud_shape(matrix.rows(), matrix.cols());
}

TriangleMesh decode_point_list(std::string bytes, const std::string& name) {
  bytes = without_byte_order_mark(std::move(bytes), name);
  TextScanner text(bytes, name, '#');
  TriangleMesh cloud;
  std::array<std::size_t, 3> columns = {0, 1, 2};
  std::vector<std::string_view> cells;
  Index promised = 0;
  Index listed = 0;
  while (text.next_line()) {
    split_point(text.line(), cells);
    if (cells.empty()) continue;
    if (const auto count = parse_integer<int>(cells[0]); count && cells.size() == 1) {
      promised += *count;
      continue;
    }
    Point point{};
    bool is_point = cells.size() > std::ranges::max(columns);
    for (int axis = 0; axis < 3 && is_point; ++axis) {
      const std::optional<double> number = coordinate_in(cells[columns[axis]]);
      is_point = number.has_value();
      point[axis] = number.value_or(0);
    }
    if (is_point) {
      require_mesh_size(++listed, "points", text);
      if (is_finite(point)) cloud.vertices.push_back(point);
    } else if (listed == 0 && !coordinate_in(cells[0])) {
      find_coordinates(cells, columns);
    } else {
      text.fail("expected x y z, found {}", excerpt(text.line()));
    }
  }
  if (listed == 0) throw input_error("{}: not a point cloud: no line is x y z", name);
  if (promised > 0 && promised != listed)
    throw input_error("{}: states {} points, and has {}; it is cut short or damaged", name,
                      promised, listed);
  return cloud;
}

}  // namespace taskdict
