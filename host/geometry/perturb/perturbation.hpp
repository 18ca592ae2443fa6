// Transformed copies of meshes, after the SHREC'10 robustness benchmark (docs/experiments.md).
#pragma once

#include "core/key_table.hpp"
#include "core/random.hpp"
#include "io/mesh/mesh.hpp"

namespace taskdict {

enum class Transformation { topology, partiality, triangulation, noise, holes, scale };

/// All of them, in the order above.
Names<Transformation> transformation_names();

/// Strengths run from 1, which is slight, to this.
constexpr int strongest = 5;

/// A copy in the mesh's own unit and position, neither of which has a say in what is done to it.
/// It is the mesh itself if there is nothing to do, as with `topology` on a ball. Runs on the
/// calling thread. Throws InputError for a strength out of range, or a mesh with no surface.
TriangleMesh perturb(const TriangleMesh& mesh, Transformation transformation, int strength,
                     Random random);

/// The copy that every command makes of the mesh called `name`.
TriangleMesh seeded_copy(const TriangleMesh& mesh, const std::string& name,
                         Transformation transformation, int strength, std::uint64_t seed);

}  // namespace taskdict
