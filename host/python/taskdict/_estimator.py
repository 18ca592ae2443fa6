"""What the estimators share: config keys as parameters, and the model file."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from taskdict import _calls, _core
from taskdict._arrays import matrix
from taskdict._calls import Device, File

if TYPE_CHECKING:
    from taskdict._core import _Config

Seed: TypeAlias = int | np.random.RandomState | None
Model = TypeVar("Model", bound=_core.Model)
Self = TypeVar("Self", bound="Estimator[Any]")


class Estimator(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator, Generic[Model]):
    # The config keys that have a parameter of their own, and its name.
    _parameters: ClassVar[Mapping[str, str]]
    _model: Model

    config: File | None
    settings: Mapping[str, object] | None
    random_state: Seed
    device: Device
    threads: int | None
    verbose: bool | None

    def set_params(self: Self, **params: object) -> Self:
        """Also takes any config key that has a dot, so that a grid search can name it."""
        params = {self._parameters.get(key, key): value for key, value in params.items()}
        keys = {key: params.pop(key) for key in list(params) if "." in key}
        super().set_params(**params)
        if keys:
            self.settings = _calls.plain_settings(self.settings) | keys
        return self

    def save(self, file: File) -> None:
        """Writes the model file that the program reads, in place of any that is there."""
        self._fitted().save(os.fspath(file))

    @property
    def dictionary_(self) -> NDArray[np.float32]:
        """One atom a row."""
        return self._fitted().dictionary()

    @property
    def settings_(self) -> Mapping[str, object]:
        """Every config key of the fitted model."""
        return self._fitted().settings()

    @property
    def _n_features_out(self) -> int:
        return len(self.dictionary_)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def _fitted(self) -> Model:
        check_is_fitted(self)
        return self._model

    def _adopt(self: Self, model: _core.Model, prefixes: tuple[str, ...] = ("",)) -> Self:
        """Becomes the estimator that would fit this model: its keys are the parameters."""
        self._model = model
        settings = model.settings().items()
        return self.set_params(**{key: v for key, v in settings if key.startswith(prefixes)})

    def _rows(
        self, X: ArrayLike, dtypes: list[type], *, reset: bool, least: int = 1
    ) -> NDArray[Any]:
        """In the first of `dtypes`, unless X has another of them. A sparse X gets its zeros."""
        rows = validate_data(
            self,
            X,
            accept_sparse="csr",
            dtype=dtypes,
            order="C",
            reset=reset,
            ensure_min_samples=least,
        )
        return matrix(rows.toarray() if issparse(rows) else rows, "X", rows.dtype.type)

    def _config(self) -> _Config:
        settings = _calls.plain_settings(self.settings)
        for key, name in {**self._parameters, "seed": "random_state"}.items():
            value = getattr(self, name)
            if value is None:
                continue
            if key in settings:
                raise _core.InputError(f"{name} and settings[{key!r}] are both set; keep one")
            is_generator = isinstance(value, np.random.RandomState)
            settings[key] = value.randint(2**31) if is_generator else value
        return _calls.config(self.config, settings)

    def _context(self, cache: File | None = None) -> _core.Context:
        return _calls.context(self.device, self.threads, cache, self.verbose)
