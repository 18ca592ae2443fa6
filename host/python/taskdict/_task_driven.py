from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from taskdict import _core
from taskdict._arrays import label_names
from taskdict._calls import Device, File
from taskdict._estimator import Seed
from taskdict._predictor import Predictor

Self = TypeVar("Self", bound="_TaskDriven")


class _TaskDriven(Predictor[_core.TaskDrivenModel]):
    _parameters = {
        "dictionary.atoms": "atoms",
        "coding.lambda": "lambda1",
        "coding.lambda2": "lambda2",
        "training.epochs": "epochs",
    }
    _for_scores = "use TaskDrivenRegressor"

    def __init__(
        self,
        *,
        config: File | None = None,
        atoms: int | None = None,
        lambda1: float | None = None,
        lambda2: float | None = None,
        epochs: int | None = None,
        settings: Mapping[str, object] | None = None,
        random_state: Seed = None,
        device: Device = "auto",
        threads: int | None = None,
        verbose: bool | None = None,
    ) -> None:
        self.config = config
        self.atoms = atoms
        self.lambda1 = lambda1
        self.lambda2 = lambda2
        self.epochs = epochs
        self.settings = settings
        self.random_state = random_state
        self.device = device
        self.threads = threads
        self.verbose = verbose

    @classmethod
    def load(cls: type[Self], file: File) -> Self:
        """A fitted estimator, from a model file of `save` or of the program."""
        model = _core.TaskDrivenModel.load(os.fspath(file))
        if (model.outcomes() == []) != cls.regression:
            other = "TaskDrivenClassifier" if cls.regression else "TaskDrivenRegressor"
            raise _core.InputError(f"{os.fspath(file)}: is a model of {other}")
        return cls()._loaded(model)

    def fit(self: Self, X: ArrayLike, y: ArrayLike, unlabelled: ArrayLike | None = None) -> Self:
        """`unlabelled` holds further rows, from which the dictionary learns at its start."""
        if y is None:
            name = type(self).__name__
            raise _core.InputError(f"{name} requires y to be passed, but the target y is None")
        features = self._features(X, reset=True)
        targets, classes, is_multilabel = self._targets(y)
        further = None if unlabelled is None else self._features(unlabelled, reset=False)
        model = _core.TaskDrivenModel.fit(
            features, targets, self._config(), self._context(), further
        )
        self._keep(model, classes, is_multilabel)
        return self

    def transform(self, X: ArrayLike) -> NDArray[np.float32]:
        """The sparse code of each row."""
        return self._fitted().encode(self._features(X, reset=False), self._context())

    def explain(self, X: ArrayLike, label: object = None) -> NDArray[np.float32]:
        """The share of each atom in each row's answer, and in a last column the linear part's.

        Their magnitudes sum to 1, and those that speak against the answer are negative. They are
        for `label`, one of `classes_`; or else for the likeliest one, or the score.
        """
        name = None if label is None else label_names(np.array([label]), "label")[0]
        return self._fitted().shares(self._features(X, reset=False), name, self._context())

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        tags.target_tags.required = True
        return tags


class TaskDrivenClassifier(_TaskDriven):
    """Learns a dictionary and a linear head on its codes together (Mairal, Bach and Ponce 2012).

    `y` holds classes, or a column of 0 and 1 for each label.

    Parameters
    ----------
    config : a TOML file, or the name of an installed config. None is "classifier".
    atoms : `dictionary.atoms`. That config takes it from the number of labels and rows.
    lambda1, lambda2 : `coding.lambda` and `coding.lambda2`. It chooses the first on held-out rows.
    epochs : `training.epochs`.
    settings : any other config keys, such as `{"image.shift": True}`.
    random_state : `seed`. Here and above, None keeps the config's value.
    device, threads : where it runs. None is one thread a core.
    verbose : show a progress bar. None shows one for a long call in a terminal or a notebook.

    Attributes
    ----------
    classes_ : the classes, or the columns of a matrix `y`.
    settings_ : every key of the model, with what was chosen.
    """

    regression = False


class TaskDrivenRegressor(_TaskDriven):
    """`TaskDrivenClassifier` for a score a row, with the same parameters. `score` is R²."""

    regression = True
