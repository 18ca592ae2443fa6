"""What the estimators of feature rows share: their columns, labels and answers."""

from __future__ import annotations

import unicodedata
from typing import Any, TypeVar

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
    plain_type,
    table_numbers,
    typed_labels,
)
from taskdict._estimator import Estimator

# Starts the label type of a matrix `y` with a column of zeros, which is no label of the model.
COLUMNS = "columns: "
Model = TypeVar("Model", _core.AttributeModel, _core.TaskDrivenModel)
Self = TypeVar("Self", bound="Predictor[Any]")


class Predictor(Estimator[Model]):
    regression: bool
    _for_scores = "set regression=True"
    classes_: NDArray[Any]
    _names: list[str]  # What the model calls each of `classes_`.
    _is_multilabel: bool

    def _loaded(self: Self, model: Any) -> Self:
        self._adopt(model)
        self.n_features_in_ = model.dimension()
        if model.columns():
            self.feature_names_in_ = np.array(model.columns(), dtype=object)
        self._take_classes(None, is_multilabel=False)
        return self

    def _targets(self, y: ArrayLike | None) -> tuple[Any, NDArray[Any] | None, bool]:
        """As the core takes them, and then `classes_` and whether a row may have several."""
        if y is None:
            return None, None, False
        given = self._checked_targets(y)
        if self.regression:
            return given.tolist(), None, False
        if given.ndim == 2:
            return label_sets(given, "y"), np.arange(given.shape[1]), True
        return label_names(given, "y"), np.unique(given), False

    def _keep(self, model: Model, classes: NDArray[Any] | None, is_multilabel: bool) -> None:
        if classes is not None and (kind := label_type(classes)) != plain_type(
            label_names(classes, "y")
        ):
            model = model.with_label_type(kind)
        if (
            is_multilabel
            and classes is not None
            and len((model.outcomes() or [[]])[0]) < len(classes)
        ):
            model = model.with_label_type(f"{COLUMNS}{len(classes)}")
        self._model = model
        self._take_classes(classes, is_multilabel)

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
        return self._rows(X, [np.float64, np.float32], reset=reset, least=2 if reset else 1), []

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
                raise _core.InputError(f"{error} For scores, {self._for_scores}.") from None
        return array

    def _take_classes(self, classes: NDArray[Any] | None, is_multilabel: bool) -> None:
        """With None, they are read off the model."""
        names = self._model.outcomes() or []
        if self.settings_.get("classifier.clusters"):
            classes, is_multilabel = np.arange(len(names)), False
        elif classes is not None:
            names = label_names(classes, "y")
        elif (kind := self._model.label_type()).startswith(COLUMNS):
            classes, is_multilabel = np.arange(int(kind.removeprefix(COLUMNS))), True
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
        tags.input_tags.sparse = True
        if self.regression:
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        else:
            tags.estimator_type = "classifier"
            tags.classifier_tags = ClassifierTags(multi_label=True)
        return tags
