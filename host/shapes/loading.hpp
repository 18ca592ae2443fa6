// From files, which are meshes or descriptors, to shapes.
#pragma once

#include <functional>
#include <string>

#include "geometry/describe.hpp"
#include "shapes/options.hpp"
#include "shapes/shape.hpp"

namespace taskdict {

/// What a quick read of a file shows.
struct FileCheck {
  std::string error;    ///< Starts with the file's name; empty for a good file.
  Survey survey;        ///< Of a mesh.
  Index dimension = 0;  ///< Of the descriptors in a descriptor file.
};

/// Throws InputError, which starts with `name`, for a mesh with no surface.
Survey checked_survey(const Mesh& mesh, const std::string& name);

FileCheck check_shape_file(const Path& path);

/// Gives the name of the shape that a check is of, by its place.
using Namer = std::function<std::string(Index)>;

/// Throws one InputError that lists the descriptors without `dimension` entries, as `source` has.
void require_dimension(std::span<const FileCheck> checks, Index dimension,
                       const std::string& source, const Namer& name);

/// The factor on lengths that gives these meshes a mean area of `area`.
double collection_scale(std::span<const FileCheck> checks, double area);

/// The number of entries in each descriptor of a mesh.
Index descriptor_dimension(const DescriptorOptions& options);

/// `describe`, with the file's name in its errors.
Description describe_file(const Path& path, const DescribeOptions& options, const Path& cache);

/// From a user's own descriptors.
Shape given_shape(Description description, const ShapeOptions& options);

Shape load_shape(const Path& path, const ShapeOptions& options, const Path& cache);

}  // namespace taskdict
