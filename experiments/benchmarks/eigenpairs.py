"""The rows of one mesh: its point descriptors, its eigenpairs, and their growth with its size."""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh, splu

from .bench import Bench, Peer, Trial, Work, deadline, timed
from .inputs import labelled_meshes
from .programs import Array, BenchmarkError, Machine
from .records import Quality, Target

EIGSH = "SciPy eigsh"
SHIFT = -1.0  # Below the spectrum, whose eigenvalues lie about 4π apart at unit area.
AGREEMENT = 1e-8


@dataclass
class Eigenproblem:
    bench: Bench
    mesh: Path

    def __post_init__(self) -> None:
        self.pairs = self.bench.sizes.eigenpairs
        self.bench.programs.job("eigenpairs", self.bench.machine, mesh=self.mesh, pairs=1)
        rows, columns, values = self.bench.programs.output("stiffness").T
        self.stiffness = sparse.csc_array((values, (rows.astype(int), columns.astype(int))))
        self.areas = self.bench.programs.output("areas")[0]

    def work(self) -> Work:
        """For each pair a solve and a product with L, and its vector written once."""
        shifted = self.stiffness - SHIFT * sparse.diags_array(self.areas, format="csc")
        factor = splu(shifted, "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True}).L
        operations = self.pairs * (4 * factor.nnz + 2 * self.stiffness.nnz)
        return Work(2 * operations, 8 * self.pairs * len(self.areas))

    def ours(self, machine: Machine) -> Trial:
        return Trial(
            self.bench.programs.job("eigenpairs", machine, mesh=self.mesh, pairs=self.pairs)
        )

    def with_scipy(self, machine: Machine) -> tuple[float, Array]:
        """In the standard form M^−½ L M^−½, which spares ARPACK its products with M."""
        scales = sparse.diags_array(self.areas**-0.5)
        matrix = (scales @ self.stiffness @ scales).tocsc()
        seconds, (values, _) = timed(
            lambda: eigsh(matrix, self.pairs, sigma=SHIFT), machine.threads
        )
        return seconds, np.sort(values)


def eigenpair_rows(bench: Bench) -> None:
    problem = Eigenproblem(bench, labelled_meshes(bench)[0][0])
    _, expected = problem.with_scipy(bench.machine)

    def judge() -> Quality:
        differences = np.abs(bench.programs.output("eigenvalues")[0] - expected)
        error = float(np.max(differences / np.maximum(expected, -SHIFT)))
        return Quality(f"{error:.0e}", error <= AGREEMENT)

    race = bench.race(
        lambda machine: Trial(problem.ours(machine).figures, judge),
        [Peer(EIGSH, lambda machine: Trial({"seconds": problem.with_scipy(machine)[0]}))],
    )
    job = f"{problem.pairs} eigenpairs, {len(problem.areas):,} vertices"
    bench.record(job, race, problem.work(), {EIGSH: Target(2, 5)})


def point_rows(bench: Bench) -> None:
    """From the mesh in memory: the sample, its normals, and about 50 operations for each pair.

    The mesh is the one of median size in princeton/, if that is beside the other meshes.
    """
    models = [*bench.meshes.parent.glob("princeton/*/*.obj")]
    models = models or [labelled_meshes(bench)[0][0]]
    mesh = sorted(models, key=lambda file: file.stat().st_size)[len(models) // 2]
    limit = deadline("10 ms", 0.01)
    race = bench.race(lambda on: Trial(bench.programs.job("points", on, mesh=mesh)), [limit])
    work = Work(50 * 512 * 2048, 4 * 512 * 161)
    bench.record("Point descriptors of a mesh", race, work, {limit.name: Target(1, 10 / 3)})


def subdivide(points: Array, triangles: Array) -> tuple[Array, Array]:
    """Ten times the vertices on the same surface: cuts each triangle into 9, then some into 3."""
    # A new vertex is the mean of three corners, which may repeat, and they are its name.
    lattice: list[tuple[int, ...]] = list(combinations_with_replacement(range(3), 3))
    names = np.sort(triangles[:, lattice], axis=2).reshape(-1, 3)
    names, numbers = np.unique(names, axis=0, return_inverse=True)
    upright = [[(*two, c) for c in range(3)] for two in combinations_with_replacement(range(3), 2)]
    inverted = [[(c, 1, 2), (c, 0, 2), (c, 0, 1)] for c in range(3)]
    small = [[lattice.index(tuple(sorted(p))) for p in corners] for corners in upright + inverted]
    fine, pieces = points[names].mean(axis=1), numbers.reshape(-1, 10)[:, small].reshape(-1, 3)

    extra = max(10 * len(points) - len(fine), 0)
    cut = np.linspace(0, len(pieces), extra, endpoint=False).astype(int)
    centres = len(fine) + np.arange(extra)
    fans = [np.column_stack([pieces[cut, c], pieces[cut, (c + 1) % 3], centres]) for c in range(3)]
    return (
        np.concatenate([fine, fine[pieces[cut]].mean(axis=1)]),
        np.concatenate([np.delete(pieces, cut, axis=0), *fans]),
    )


def write_finer_mesh(source: Path, target: Path) -> None:
    words = source.read_text(errors="replace").split()
    if words[0] != "OFF":
        raise BenchmarkError(
            f"{source}: the mesh to subdivide must be a plain OFF file of triangles"
        )
    end = 4 + 3 * int(words[1])
    points, triangles = subdivide(
        np.array(words[4:end], float).reshape(-1, 3),
        np.array(words[end:], int).reshape(-1, 4)[:, 1:],
    )
    with target.open("w") as file:
        file.write(f"OFF\n{len(points)} {len(triangles)} 0\n")
        np.savetxt(file, points)
        np.savetxt(file, triangles, fmt="3 %d %d %d")
