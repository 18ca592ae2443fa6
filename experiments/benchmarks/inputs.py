"""Real signals, and the dictionaries that are learnt from them. All are kept in the cache."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.datasets import load_sample_images

from .bench import Bench
from .programs import Array, BenchmarkError

LAMBDA2 = 0.005
PATCH_SIDE = 8


@dataclass(frozen=True)
class Problem:
    name: str
    kind: str
    atoms: int
    lambda1: float
    area: float = 0  # Of each mesh.

    @property
    def weights(self) -> dict[str, float]:
        return {"lambda1": self.lambda1, "lambda2": LAMBDA2}


SIHKS = Problem("SI-HKS", "sihks", 32, 0.25, 5100)
HKS = Problem("HKS", "hks", 48, 0.5, 40_000)
PATCHES = Problem("patches", "patches", 256, 0.15)


def labelled_meshes(bench: Bench) -> list[tuple[Path, str]]:
    table = bench.meshes / "labels.csv"
    if not table.is_file():
        raise BenchmarkError(f"{table}: is missing; DATA is a folder of meshes with this table")
    lines = [line.split(",") for line in table.read_text().splitlines()[1:] if line]
    return [(bench.meshes / file, label) for file, label in lines[: bench.sizes.meshes]]


def descriptors(bench: Bench, problem: Problem) -> list[Array]:
    """Those of each mesh."""
    meshes = [path for path, _ in labelled_meshes(bench)]
    folder = bench.cache / problem.kind
    files = [folder / f"{mesh.stem}.npz" for mesh in meshes]
    if not all(file.exists() for file in files):
        keys = ("--set", f"descriptor.kind={problem.kind}", "--set", f"mesh.area={problem.area}")
        places = ("--out", folder, "--cache", bench.cache / "spectra", "--overwrite")
        bench.programs.taskdict("describe", *meshes, *keys, *places)
    return [np.load(file)["descriptors"] for file in files]


def image_patches(count: int, seed: int) -> Array:
    """From any place and colour of two photographs, centred and of unit norm. None is flat."""
    planes = np.concatenate([image.transpose(2, 0, 1) for image in load_sample_images().images])
    windows = np.lib.stride_tricks.sliding_window_view(planes, (PATCH_SIDE,) * 2, axis=(1, 2))
    places = np.random.default_rng(seed).permutation(np.prod(windows.shape[:3]))[: count * 3 // 2]
    patches = windows[np.unravel_index(places, windows.shape[:3])].reshape(len(places), -1)
    patches = patches[np.ptp(patches, axis=1) > 0][:count].astype(np.float32)
    patches -= patches.mean(axis=1, keepdims=True)
    patches /= np.linalg.norm(patches, axis=1, keepdims=True)
    return np.asarray(patches)


def signals(bench: Bench, problem: Problem, count: int) -> Path:
    """Descriptors come in the order of their meshes, which repeat if they are too few."""

    def make() -> Array:
        if problem is PATCHES:
            return image_patches(count, seed=0)
        rows = np.concatenate(descriptors(bench, problem))
        return np.resize(rows, (count, rows.shape[1]))

    return bench.cached(f"{problem.kind}-{count}", make)


def samples(bench: Bench, problem: Problem, held_out: bool = False) -> Path:
    """A random sample to learn from, or a third as many other signals."""
    count = bench.sizes.samples

    def make() -> Array:
        if problem is PATCHES:
            rows = image_patches(2 * count, seed=1)
        else:
            rows = np.random.default_rng(1).permutation(np.concatenate(descriptors(bench, problem)))
        return rows[-count // 3 :] if held_out else rows[:count]

    return bench.cached(f"{problem.kind}-{'held-out' if held_out else 'samples'}", make)


def dictionary(bench: Bench, problem: Problem) -> Path:
    def make() -> Array:
        budget = {"atoms": problem.atoms, "passes": bench.sizes.passes, "seed": 0}
        source = samples(bench, problem)
        bench.programs.job("learn", bench.machine, signals=source, **budget, **problem.weights)
        return bench.programs.output("dictionary")

    return bench.cached(f"{problem.kind}-dictionary", make)


def triplet_shapes(bench: Bench, problem: Problem, triplets: int) -> Path:
    """The signals of anchor, positive, negative, anchor …, each a sample of a mesh's vertices."""

    def make() -> Array:
        random = np.random.default_rng(2)
        shapes = descriptors(bench, problem)
        labels = np.array([label for _, label in labelled_meshes(bench)])
        paired = [
            label for label in np.unique(labels) if 2 <= (labels == label).sum() < len(labels)
        ]
        if not paired or min(map(len, shapes)) < bench.sizes.vertices:
            raise BenchmarkError(
                f"{bench.meshes}: a step needs two meshes of one class and one of another, and "
                f"{bench.sizes.vertices} vertices in every mesh"
            )
        parts = []
        for label in random.choice(paired, triplets):
            pair = random.choice(np.flatnonzero(labels == label), 2, replace=False)
            for shape in (*pair, random.choice(np.flatnonzero(labels != label))):
                kept = random.choice(len(shapes[shape]), bench.sizes.vertices, replace=False)
                parts.append(shapes[shape][np.sort(kept)])
        return np.concatenate(parts)

    return bench.cached(f"{problem.kind}-triplets-{triplets}", make)
