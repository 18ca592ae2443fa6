from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from taskdict import _core
from taskdict._calls import Device, File
from taskdict._estimator import Seed
from taskdict._predictor import Predictor


class AttributeLearner(Predictor[_core.AttributeModel]):
    """Learns binary attributes and their number, and predicts from them (Feng et al. 2014).

    It is a transformer to bits, and a classifier or a regressor.

    Parameters
    ----------
    config : a TOML file, or the name of an installed config. None is "attributes".
    min_atoms, max_atoms : `dictionary.min_atoms` and `dictionary.max_atoms`, bounds on the bits.
    regression : take `y` as scores rather than classes.
    settings : any other config keys, such as `{"objective.lambda": 0.1}`.
    random_state : `seed`. Here and for the bounds, None keeps the config's value.
    device, threads : where it runs. None is one thread a core.
    verbose : show a progress bar. None shows one for a long call in a terminal or a notebook.

    Attributes
    ----------
    classes_ : the classes, the columns of a matrix `y`, or the numbers of the clusters.
    """

    _parameters = {"dictionary.min_atoms": "min_atoms", "dictionary.max_atoms": "max_atoms"}

    def __init__(
        self,
        *,
        config: File | None = None,
        min_atoms: int | None = None,
        max_atoms: int | None = None,
        regression: bool = False,
        settings: Mapping[str, object] | None = None,
        random_state: Seed = None,
        device: Device = "auto",
        threads: int | None = None,
        verbose: bool | None = None,
    ) -> None:
        self.config = config
        self.min_atoms = min_atoms
        self.max_atoms = max_atoms
        self.regression = regression
        self.settings = settings
        self.random_state = random_state
        self.device = device
        self.threads = threads
        self.verbose = verbose

    @classmethod
    def load(cls, file: File) -> AttributeLearner:
        """A fitted estimator, from a model file of `save` or of the program.

        Labels keep their type. The program's become integers if all are, and otherwise stay text.
        """
        model = _core.AttributeModel.load(os.fspath(file))
        return cls(regression=model.outcomes() == [])._loaded(model)

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> AttributeLearner:
        """`y` holds classes, a column of 0 and 1 for each label, or scores; or it is None."""
        self._fit(X, y)
        return self

    def fit_transform(self, X: ArrayLike, y: ArrayLike | None = None) -> NDArray[np.uint8]:
        """Each row's bits as if its own `y` were unknown, for a later step to be fitted on.

        They differ from those of `transform`, which carry the training rows' labels.
        """
        return self._fit(X, y)

    def _fit(self, X: ArrayLike, y: ArrayLike | None) -> NDArray[np.uint8]:
        features = self._features(X, reset=True)
        targets, classes, is_multilabel = self._targets(y)
        model, bits = _core.AttributeModel.fit_encode(
            features, targets, self._config(), self._context()
        )
        self._keep(model, classes, is_multilabel)
        return bits

    def transform(self, X: ArrayLike) -> NDArray[np.uint8]:
        """The bits of each row, as 0 and 1."""
        return self._fitted().encode(self._features(X, reset=False), self._context())

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = []
        return tags
