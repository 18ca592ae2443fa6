"""A collection of shapes or rows to search."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from taskdict import _core
from taskdict._arrays import label_names, plain_features
from taskdict._calls import Device, File, choose, context
from taskdict._meshes import Description, Shape, plain_shapes

if TYPE_CHECKING:
    from taskdict._attribute_learner import AttributeLearner
    from taskdict._core import _Features, _Shapes
    from taskdict._shape_learner import ShapeLearner

Samples: TypeAlias = File | Iterable[Shape] | ArrayLike


@dataclass(frozen=True, eq=False)
class Matches:
    """What `Index.query` found. Each array has a row for each query, with the nearest first."""

    queries: list[str]
    """The path of each query, or its number."""
    ids: NDArray[np.int64]
    """Places in the index, from 0."""
    distances: NDArray[np.float64]
    names: NDArray[np.object_]
    labels: NDArray[np.object_]
    """As text, and empty where an entry has none."""


def plain_samples(X: Any) -> _Features | _Shapes:
    if isinstance(X, str | os.PathLike):
        return [os.fspath(X)]
    if isinstance(X, tuple | Description) or hasattr(X, "vertices"):
        raise TypeError("expected a list of shapes, or a matrix of rows; put one shape in a list")
    if len(getattr(X, "shape", ())) == 2:
        return plain_features(X)
    items = list(X)
    if items and isinstance(items[0], list):
        return plain_features(items)
    return plain_shapes(items)


def words(given: ArrayLike | None, name: str) -> list[str]:
    return [] if given is None else label_names(given, name)


class Index:
    """Shapes or rows of features, encoded for exhaustive search. Its file is the program's.

    Start one with `build` or `load`. Wherever it takes `X`, that is a file or a folder, a list of
    shapes as `ShapeLearner` takes them, or a matrix or DataFrame with a sample a row.
    """

    def __init__(self, core: _core.SearchIndex, device: Device, threads: int | None) -> None:
        self._core = core
        self.device = device
        self.threads = threads

    @classmethod
    def build(
        cls,
        X: Samples,
        model: ShapeLearner | AttributeLearner | None = None,
        *,
        names: ArrayLike | None = None,
        labels: ArrayLike | None = None,
        keep_vectors: bool = False,
        device: Device = "auto",
        threads: int | None = None,
    ) -> Index:
        """Encodes `X` by a fitted model. Shapes can do without one, and without labels.

        Files are named by their paths, and all else by its id, unless `names` are given. A labelled
        folder brings its `labels`. With `keep_vectors`, rows keep their real vectors beside their
        bits, which `rerank` and `duplicates` need.
        """
        if model is not None and not hasattr(model, "_fitted"):
            raise TypeError("model must be a fitted ShapeLearner or AttributeLearner")
        core = _core.SearchIndex.build(
            None if model is None else model._fitted(),
            plain_samples(X),
            words(names, "names"),
            words(labels, "labels"),
            keep_vectors,
            context(device, threads, getattr(model, "cache", None)),
        )
        return cls(core, device, threads)

    @classmethod
    def load(cls, file: File, *, device: Device = "auto", threads: int | None = None) -> Index:
        """Memory-maps a file of `save` or of the program."""
        return cls(_core.SearchIndex.load(os.fspath(file)), device, threads)

    def save(self, file: File) -> None:
        """Writes the index with its model, in place of any file that is there."""
        self._core.save(os.fspath(file))

    def add(
        self,
        X: Samples,
        *,
        names: ArrayLike | None = None,
        labels: ArrayLike | None = None,
        replace: bool = False,
    ) -> None:
        """Leaves out what it holds already. Other contents under a taken name need `replace`.

        Each call copies the index, so add many samples at once.
        """
        given = words(names, "names"), words(labels, "labels")
        self._core = self._core.extended(plain_samples(X), *given, replace, self._context())

    def query(
        self,
        X: Samples,
        k: int = 10,
        *,
        metric: Literal["l1", "l2", "chi2", "hamming"] | None = None,
        rerank: int = 0,
    ) -> Matches:
        """The `k` nearest entries to each sample.

        By default, rows are searched asymmetrically, and shapes by their bits if they have any, or
        else by their model's distance. `rerank` ranks so many nearest codes by their real vectors.
        """
        distance = None if metric is None else choose("metric", metric, _core.Metric.__members__)
        core = self._core
        queries, ids, distances = core.query(
            plain_samples(X), (k, distance, rerank), self._context()
        )
        names, labels = (
            np.array(lines(ids.ravel().tolist()), dtype=object).reshape(ids.shape)
            for lines in (core.names, core.labels)
        )
        return Matches(queries, ids, distances, names, labels)

    def duplicates(self, distance: float | None = None) -> list[list[str]]:
        """The names in each group of near-identical entries. The default suits the model."""
        return [self._core.names(ids) for ids in self._core.duplicates(distance, self._context())]

    @property
    def names(self) -> list[str]:
        """Of all entries, by id."""
        return self._core.names(range(len(self)))

    def __len__(self) -> int:
        return self._core.size()

    def __repr__(self) -> str:
        return f"<taskdict.Index of {len(self)} entries>"

    def _context(self) -> _core.Context:
        return context(self.device, self.threads)
