"""Meshes and their descriptors."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from taskdict import _calls, _core
from taskdict._arrays import indices, matrix, real
from taskdict._calls import Device, File, context

if TYPE_CHECKING:
    from taskdict._core import _Description, _Mesh, _Shapes


@dataclass(frozen=True, eq=False)
class Description:
    """A shape's local descriptors, with a row for each vertex.

    Without `areas`, the vertices weigh equally. No model reads the Laplacian's `eigenvalues`.
    `describe` gives the `settings`, and a model refuses descriptors of other settings than its own.
    """

    descriptors: NDArray[Any]
    areas: NDArray[Any] | None = None
    eigenvalues: NDArray[Any] | None = None
    settings: tuple[str, ...] = ()


class HasFaces(Protocol):
    @property
    def vertices(self) -> ArrayLike: ...
    @property
    def faces(self) -> ArrayLike: ...


Mesh: TypeAlias = File | tuple[ArrayLike, ArrayLike] | HasFaces
Shape: TypeAlias = Mesh | Description | NDArray[Any]


def plain_shape(shape: Shape, name: str) -> File | _Mesh | _Description:
    if isinstance(shape, str | os.PathLike):
        return os.fspath(shape)
    if isinstance(shape, np.ndarray):
        is_cloud = shape.ndim == 2 and shape.shape[1] == 3
        shape = (shape, np.empty((0, 3), int)) if is_cloud else Description(np.atleast_2d(shape))
    if isinstance(shape, Description):
        areas = [] if shape.areas is None else real(shape.areas, f"{name}: areas", 1).tolist()
        rows = matrix(shape.descriptors, f"{name}: descriptors", np.float32)
        return rows, areas, [], list(shape.settings)
    if isinstance(shape, tuple) and len(shape) == 2:
        vertices, triangles = shape
    elif hasattr(shape, "vertices"):
        vertices, triangles = shape.vertices, getattr(shape, "faces", np.empty((0, 3), int))
    else:
        raise TypeError(
            f"{name} must be a file, a tuple (vertices, triangles), a Description or an array of "
            f"descriptors, not {type(shape).__name__}"
        )
    points = matrix(vertices, f"{name}: vertices", np.float64)
    return points, indices(triangles, f"{name}: triangles")


def plain_shapes(shapes: Iterable[Shape]) -> _Shapes:
    if hasattr(shapes, "toarray"):  # Ready vectors, as are those of a DataFrame.
        shapes = shapes.toarray()
    if hasattr(shapes, "columns"):
        shapes = np.asarray(shapes)
    if isinstance(shapes, str | bytes) or not isinstance(shapes, Iterable):
        raise TypeError(
            f"expected a list of shapes, not a {type(shapes).__name__}; put one shape in a list, "
            "or give a folder to list_shapes"
        )
    return [plain_shape(shape, f"shapes[{i}]") for i, shape in enumerate(shapes)]


def list_shapes(
    folder: File, part: Literal["train", "validation", "test"] | None = None
) -> tuple[list[Path], list[str]]:
    """The files of a shape folder and their labels, in the order in which the program trains.

    With a `part`, only those that the folder's own split puts there. The program trains on "train".
    """
    return _core.list_shapes(os.fspath(folder), context(), part or "")


def read_mesh(file: File) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """The vertices (n × 3) and triangles (m × 3, from 0). Polygons are cut into triangles."""
    return _core.read_mesh(os.fspath(file))


def perturb(
    mesh: Mesh,
    transformation: Literal["topology", "partiality", "triangulation", "noise", "holes", "scale"],
    strength: int = 3,
    *,
    random_state: int = 0,
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """The vertices and triangles of a transformed copy, at a strength from 1 to 5.

    Of a file, it is the copy that `taskdict perturb` makes with that seed.
    """
    return _core.perturb(plain_shape(mesh, "mesh"), transformation, strength, random_state)


def describe(
    meshes: Iterable[Mesh | NDArray[Any]],
    *,
    config: File | None = None,
    settings: Mapping[str, object] | None = None,
    cache: File | None = None,
    device: Device = "auto",
    threads: int | None = None,
    verbose: bool | None = None,
) -> list[Description]:
    """The descriptors of each mesh, by the config keys under `mesh` and `descriptor`.

    A mesh is a file, a tuple (vertices, triangles), an object with `vertices` and `faces`, or an
    N × 3 array of points.
    `config` is "shapes" if it is None. `cache` is a folder that keeps their spectra.
    """
    found = _core.describe(
        plain_shapes(meshes),
        _calls.config(config, settings),
        context(device, threads, cache, verbose),
    )
    return [
        Description(rows, np.array(areas), np.array(values), tuple(settings))
        for rows, areas, values, settings in found
    ]
