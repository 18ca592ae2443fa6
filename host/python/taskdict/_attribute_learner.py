from __future__ import annotations

import os
import unicodedata
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import ClassifierTags, RegressorTags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, column_or_1d, validate_data

from taskdict import _core
from taskdict._arrays import (
    label_names,
    label_sets,
    label_type,
    matrix,
    plain_type,
    table_numbers,
    typed_labels,
)
from taskdict._calls import Device, File
from taskdict._estimator import Estimator, Seed


class AttributeLearner(Estimator[_core.AttributeModel]):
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
    verbose : print progress on standard error.

    Attributes
    ----------
    classes_ : the classes, the columns of a matrix `y`, or the numbers of the clusters.
    """

    _parameters = {"dictionary.min_atoms": "min_atoms", "dictionary.max_atoms": "max_atoms"}
    classes_: NDArray[Any]
    _names: list[str]  # What the model calls each of `classes_`.
    _is_multilabel: bool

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
        verbose: bool = False,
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
        learner = cls(regression=model.outcomes() == [])._adopt(model)
        learner.n_features_in_ = model.dimension()
        if model.columns():
            learner.feature_names_in_ = np.array(model.columns(), dtype=object)
        learner._take_classes(None, is_multilabel=False)
        return learner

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
        targets: list[str] | list[list[str]] | list[float] | None = None
        classes, is_multilabel = None, False
        if y is not None:
            given = self._checked_targets(y)
            is_multilabel = given.ndim == 2
            if self.regression:
                targets = given.tolist()
            elif is_multilabel:
                targets, classes = label_sets(given, "y"), np.arange(given.shape[1])
            else:
                targets, classes = label_names(given, "y"), np.unique(given)
        model, bits = _core.AttributeModel.fit_encode(
            features, targets, self._config(), self._context()
        )
        if classes is not None and (kind := label_type(classes)) != plain_type(
            label_names(classes, "y")
        ):
            model = model.with_label_type(kind)
        self._model = model
        self._take_classes(classes, is_multilabel)
        return bits

    def _features(self, X: Any, *, reset: bool) -> tuple[NDArray[Any], list[str]]:
        """The core finds a table's columns by name, and centres float64 before it narrows it."""
        names = list(getattr(X, "columns", []))
        if names and any(isinstance(name, str) for name in names):
            if reset:
                validate_data(
                    self,
                    X.rename(columns=str) if any(type(n) is int for n in names) else X,
                    skip_check_array=True,
                )
            return table_numbers(X), [str(name) for name in names]
        dtype = [np.float64, np.float32]
        rows = validate_data(
            self, X, dtype=dtype, order="C", reset=reset, ensure_min_samples=2 if reset else 1
        )
        return matrix(rows, "X", rows.dtype.type), []

    def transform(self, X: ArrayLike) -> NDArray[np.uint8]:
        """The bits of each row, as 0 and 1."""
        return self._fitted().encode(self._features(X, reset=False), self._context())

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Each row's class, score or cluster, or a column of 0 and 1 for each of `classes_`."""
        answers = self._fitted().predict(self._features(X, reset=False), self._context())
        if not self._names:
            return np.array(answers)
        places = self._places()
        if not self._is_multilabel:
            return self.classes_[[places[name] for name in answers]]
        indicators = np.zeros((len(answers), len(self._names)), dtype=int)
        for row, names in zip(indicators, answers, strict=True):
            row[[places[name] for name in ([names] if isinstance(names, str) else names)]] = 1
        return indicators

    def _has_probabilities(self) -> bool:
        return not self.regression and not (self.settings or {}).get("classifier.clusters")

    @available_if(_has_probabilities)
    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        """Each row's probability of each of `classes_`. Those of one class a row sum to 1."""
        model = self._fitted()
        given = model.probabilities(self._features(X, reset=False), self._context())
        names, places = model.outcomes() or [], self._places()
        names = names[0] if isinstance(names[0], list) else names
        probabilities = np.zeros((len(given), len(self._names)))
        probabilities[:, [places[name] for name in names]] = given
        if not self._is_multilabel:
            probabilities /= probabilities.sum(axis=1, keepdims=True)
        return probabilities

    def _places(self) -> dict[str, int]:
        """In `classes_`. The model composes accents, and answers in one spelling that it got."""
        places = {name: place for place, name in enumerate(self._names)}
        return {unicodedata.normalize("NFC", name): at for name, at in places.items()} | places

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Accuracy, or R² for scores."""
        measure = r2_score if self.regression else accuracy_score
        return float(measure(y, self.predict(X), sample_weight=sample_weight))

    def _checked_targets(self, y: ArrayLike) -> NDArray[Any]:
        dtype = np.float64 if self.regression else None
        given = check_array(y, accept_sparse=True, dtype=dtype, ensure_2d=False, input_name="y")
        array: NDArray[Any] = given.toarray() if hasattr(given, "toarray") else given
        if self.regression or (array.ndim == 2 and array.shape[1] == 1):
            array = column_or_1d(array, warn=True)
        if not self.regression:
            try:
                check_classification_targets(array)
            except ValueError as error:
                raise _core.InputError(f"{error} For scores, set regression=True.") from None
        return array

    def _take_classes(self, classes: NDArray[Any] | None, is_multilabel: bool) -> None:
        """With None, they are read off the model."""
        names = self._model.outcomes() or []
        if self.settings_["classifier.clusters"]:
            classes, is_multilabel = np.arange(len(names)), False
        elif classes is not None:
            names = label_names(classes, "y")
        elif names:
            is_multilabel = isinstance(names[0], list)
            names = names[0] if is_multilabel else names
            typed = typed_labels(names, self._model.label_type() or plain_type(names))
            classes, order = np.unique(typed, return_index=True)
            names = [names[place] for place in order]
        self._names, self._is_multilabel = names, is_multilabel
        if classes is not None:
            self.classes_ = classes
        elif hasattr(self, "classes_"):
            del self.classes_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = []
        if self.regression:
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        else:
            tags.estimator_type = "classifier"
            tags.classifier_tags = ClassifierTags(multi_label=True)
        return tags
