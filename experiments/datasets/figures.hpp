#pragma once

#include <cstdint>

#include "io/mesh/mesh.hpp"

namespace taskdict {

/// An articulated figure for trying the program without a data set. The identity sets its
/// proportions, and the pose its joint angles and its triangulation.
TriangleMesh make_figure(std::uint64_t seed, Index identity, Index pose);

}  // namespace taskdict
