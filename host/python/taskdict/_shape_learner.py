from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from taskdict import _core
from taskdict._arrays import label_names
from taskdict._calls import Device, File
from taskdict._estimator import Estimator, Seed
from taskdict._meshes import Shape, plain_shapes
from taskdict._retrieval import retrieval_scores


class ShapeLearner(Estimator[_core.ShapeModel]):
    """Turns each shape into a bag of features, for retrieval (Litman et al. 2014).

    `X` is a list of shapes. Each is a file, a tuple (vertices, triangles), an object with
    `vertices` and `faces`, an N × 3 array of points, a `Description`, a wider array with a
    descriptor for each vertex, or one ready vector.

    Parameters
    ----------
    config : a TOML file, or the name of an installed config. None is "shapes".
    method, atoms, bits : `dictionary.method`, `dictionary.atoms` and `hash.bits`.
    settings : any other config keys, such as `{"loss.margin": 0.1}`.
    random_state : `seed`. Here and for those three, None keeps the config's value.
    cache : a folder that keeps the spectra of meshes from call to call.
    device, threads : where it runs. None is one thread a core.
    verbose : show a progress bar. None shows one for a long call in a terminal or a notebook.
    """

    _parameters = {"dictionary.method": "method", "dictionary.atoms": "atoms", "hash.bits": "bits"}

    def __init__(
        self,
        *,
        config: File | None = None,
        method: Literal["vq", "unsupervised", "supervised"] | None = None,
        atoms: int | None = None,
        bits: int | None = None,
        settings: Mapping[str, object] | None = None,
        random_state: Seed = None,
        cache: File | None = None,
        device: Device = "auto",
        threads: int | None = None,
        verbose: bool | None = None,
    ) -> None:
        self.config = config
        self.method = method
        self.atoms = atoms
        self.bits = bits
        self.settings = settings
        self.random_state = random_state
        self.cache = cache
        self.device = device
        self.threads = threads
        self.verbose = verbose

    @classmethod
    def load(cls, file: File) -> ShapeLearner:
        """A fitted estimator, from a model file of `save` or of the program."""
        return cls()._adopt(_core.ShapeModel.load(os.fspath(file)))

    def fit(self, X: Iterable[Shape], y: ArrayLike | None = None) -> ShapeLearner:
        """`y` holds each shape's class. The supervised method and `bits` need it."""
        labels = [] if y is None else label_names(y, "y")
        self._model = _core.ShapeModel.fit(
            plain_shapes(X), labels, self._config(), self._context(self.cache)
        )
        return self

    def fit_transform(self, X: Iterable[Shape], y: ArrayLike | None = None) -> NDArray[np.float32]:
        # An iterator, such as that of Path.glob, could be read only once.
        shapes = list(X) if hasattr(X, "__next__") else X
        return self.fit(shapes, y).transform(shapes)

    def transform(self, X: Iterable[Shape]) -> NDArray[np.float32]:
        """The bag of features of each shape, under the learnt metric if there is one."""
        return self._fitted().encode(plain_shapes(X), self._context(self.cache))

    def transform_bits(self, X: Iterable[Shape]) -> NDArray[np.uint8]:
        """The binary code of each shape, as 0 and 1, if it was fitted with `bits`."""
        return self._fitted().encode_bits(plain_shapes(X), self._context(self.cache))

    def score(self, X: Iterable[Shape], y: ArrayLike) -> float:
        """Mean average precision when each shape queries the others, by the model's distance."""
        metric: Any = self._fitted().distance().name
        case: Any = (self.settings or {}).get("data.label_case", "refuse")
        scores = retrieval_scores(
            self.transform(X), y, metric=metric, label_case=case, threads=self.threads
        )
        return scores["map"]

    @property
    def _n_features_out(self) -> int:
        return self._fitted().length()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = True
        tags.transformer_tags.preserves_dtype = []
        return tags
