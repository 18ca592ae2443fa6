// From files, which are meshes or descriptors, to shapes.
#pragma once

#include <functional>
#include <string>

#include "geometry/descriptors/describe.hpp"
#include "learn/shapes/options.hpp"
#include "learn/shapes/shape.hpp"

namespace taskdict {

/// What a quick read of a file shows.
struct FileCheck {
  std::string error;    ///< Starts with the file's name; empty for a good file.
  MeshReport report;    ///< Of a mesh.
  Index dimension = 0;  ///< Of the descriptors in a descriptor file.
};

/// Throws InputError, which starts with `name`, for a mesh with no surface.
MeshReport checked_report(const TriangleMesh& mesh, const std::string& name);

FileCheck check_shape_file(const Path& path);

/// Gives the name of the shape that a check is of, by its place.
using Namer = std::function<std::string(Index)>;

/// Throws one InputError that lists the descriptors without `dimension` entries, as `source` has.
void require_dimension(std::span<const FileCheck> checks, Index dimension,
                       const std::string& source, const Namer& name);

/// The factor on lengths that gives these meshes a mean area of `area`.
double collection_scale(std::span<const FileCheck> checks, double area);

/// `describe`, with the file's name in its errors.
MeshDescription describe_file(const Path& path, const DescribeOptions& options, const Path& cache);

/// From a user's own descriptors.
DescriptorSet given_shape(MeshDescription description, const ShapeOptions& options);

DescriptorSet load_shape(const Path& path, const ShapeOptions& options, const Path& cache);

}  // namespace taskdict
