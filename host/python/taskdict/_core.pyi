"""The binding of the C++ library. Arrays are row-major, and plain structs are tuples."""

from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, TypeAlias

import numpy as np
from numpy.typing import NDArray

_File: TypeAlias = str | PathLike[str]
_Floats: TypeAlias = NDArray[np.float32]
_Doubles: TypeAlias = NDArray[np.float64]
_Mesh: TypeAlias = tuple[_Doubles, NDArray[np.int64]]
_Description: TypeAlias = tuple[_Floats, list[float], list[float], list[str]]
_Features: TypeAlias = tuple[NDArray[Any], list[str]]
_Shapes: TypeAlias = Sequence[_File | _Mesh | _Description]
_Value: TypeAlias = bool | int | float | str | list[str] | list[int]
_Config: TypeAlias = tuple[_File, dict[str, _Value]]
_Targets: TypeAlias = list[str] | list[list[str]] | list[float] | None
_Csr: TypeAlias = tuple[_Floats, NDArray[np.int32], NDArray[np.int64], int]
_Scores: TypeAlias = tuple[float, float, float, float, float, float, int]

class InputError(ValueError): ...

class Device:
    __members__: ClassVar[dict[str, Device]]

class Metric:
    __members__: ClassVar[dict[str, Metric]]
    name: str

class Context:
    def __init__(
        self,
        device: Device,
        threads: int,
        cache: _File,
        warn: Callable[[str], None],
        progress: Callable[[str, int, int], None] | None,
        checks_signals: bool,
        /,
    ) -> None: ...

class Model:
    def save(self, file: _File, /) -> None: ...
    def dictionary(self) -> _Floats: ...
    def dimension(self) -> int: ...
    def settings(self) -> dict[str, _Value]: ...

class ShapeModel(Model):
    @staticmethod
    def fit(
        shapes: _Shapes, labels: list[str], config: _Config, context: Context, /
    ) -> ShapeModel: ...
    @staticmethod
    def load(file: _File, /) -> ShapeModel: ...
    def encode(self, shapes: _Shapes, context: Context, /) -> _Floats: ...
    def length(self) -> int: ...
    def distance(self) -> Metric: ...
    def encode_bits(self, shapes: _Shapes, context: Context, /) -> NDArray[np.uint8]: ...

class AttributeModel(Model):
    @staticmethod
    def fit_encode(
        features: _Features, targets: _Targets, config: _Config, context: Context, /
    ) -> tuple[AttributeModel, NDArray[np.uint8]]: ...
    @staticmethod
    def load(file: _File, /) -> AttributeModel: ...
    def encode(self, features: _Features, context: Context, /) -> NDArray[np.uint8]: ...
    def predict(self, features: _Features, context: Context, /) -> list[Any]: ...
    def probabilities(self, features: _Features, context: Context, /) -> _Floats: ...
    def outcomes(self) -> list[Any] | None: ...
    def columns(self) -> list[str]: ...
    def label_type(self) -> str: ...
    def with_label_type(self, type: str, /) -> AttributeModel: ...

class TaskDrivenModel(Model):
    @staticmethod
    def fit(
        features: _Features,
        targets: _Targets,
        config: _Config,
        context: Context,
        unlabelled: _Features | None,
        /,
    ) -> TaskDrivenModel: ...
    @staticmethod
    def load(file: _File, /) -> TaskDrivenModel: ...
    def encode(self, features: _Features, context: Context, /) -> _Floats: ...
    def predict(self, features: _Features, context: Context, /) -> list[Any]: ...
    def probabilities(self, features: _Features, context: Context, /) -> _Floats: ...
    def shares(self, features: _Features, label: str | None, context: Context, /) -> _Floats: ...
    def outcomes(self) -> list[Any] | None: ...
    def columns(self) -> list[str]: ...
    def label_type(self) -> str: ...
    def with_label_type(self, type: str, /) -> TaskDrivenModel: ...

class SparseCoder(Model):
    @staticmethod
    def fit(signals: _Floats, config: _Config, context: Context, /) -> SparseCoder: ...
    @staticmethod
    def from_dictionary(dictionary: _Floats, config: _Config, /) -> SparseCoder: ...
    @staticmethod
    def load(file: _File, /) -> SparseCoder: ...
    def encode(self, signals: _Floats, context: Context, /) -> _Floats: ...
    def encode_sparse(self, signals: _Floats, context: Context, /) -> _Csr: ...

class SearchIndex:
    @staticmethod
    def build(
        model: Model | None,
        items: _Features | _Shapes,
        names: list[str],
        labels: list[str],
        keeps_vectors: bool,
        context: Context,
        /,
    ) -> SearchIndex: ...
    @staticmethod
    def load(file: _File, /) -> SearchIndex: ...
    def save(self, file: _File, /) -> None: ...
    def extended(
        self,
        items: _Features | _Shapes,
        names: list[str],
        labels: list[str],
        replaces: bool,
        context: Context,
        /,
    ) -> SearchIndex: ...
    def query(
        self,
        items: _Features | _Shapes,
        options: tuple[int, Metric | None, int],
        context: Context,
        /,
    ) -> tuple[list[str], NDArray[np.int64], _Doubles]: ...
    def duplicates(self, distance: float | None, context: Context, /) -> list[list[int]]: ...
    def size(self) -> int: ...
    def names(self, ids: Sequence[int], /) -> list[str]: ...
    def labels(self, ids: Sequence[int], /) -> list[str]: ...

def run_experiment(
    config: _Config, data: _File, options: tuple[_File, bool, bool, bool], context: Context, /
) -> tuple[Path, list[tuple[str, str, str, list[float]]], str]: ...
def perturb(
    mesh: _File | _Mesh | _Description, transformation: str, strength: int, seed: int, /
) -> _Mesh: ...
def version() -> str: ...
def list_shapes(folder: _File, context: Context, part: str, /) -> tuple[list[Path], list[str]]: ...
def read_mesh(file: _File, /) -> _Mesh: ...
def describe(meshes: _Shapes, config: _Config, context: Context, /) -> list[_Description]: ...
def exact_codes(
    signals: NDArray[Any],
    dictionary: NDArray[Any],
    penalty: tuple[float, float, bool],
    context: Context,
    /,
) -> NDArray[Any]: ...
def exact_sparse_codes(
    signals: _Floats, dictionary: _Floats, penalty: tuple[float, float, bool], context: Context, /
) -> _Csr: ...
def code_gradients(
    signals: _Doubles,
    dictionary: _Doubles,
    codes: _Doubles,
    gradient: _Doubles,
    lambda2: float,
    context: Context,
    /,
) -> tuple[_Doubles, _Doubles]: ...
def layer_forward(
    signals: object,
    dictionary: object,
    codes: object,
    penalty: tuple[float, float, bool],
    stream: int,
    context: Context,
    /,
) -> bool: ...
def layer_backward(
    signals: object,
    dictionary: object,
    codes: object,
    gradient: object,
    in_signals: object,
    in_dictionary: object,
    lambda2: float,
    stream: int,
    context: Context,
    /,
) -> bool: ...
def score_all(
    vectors: _Doubles,
    labels: _Targets,
    metric: Metric,
    context: Context,
    settings: dict[str, str],
    /,
) -> _Scores: ...
def score_queries(
    vectors: _Doubles,
    labels: _Targets,
    queries: _Doubles,
    query_labels: _Targets,
    metric: Metric,
    context: Context,
    settings: dict[str, str],
    /,
) -> _Scores: ...
