"""From whatever users hold to the arrays and labels that the core takes."""

import re
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from taskdict._core import InputError

Scalar = TypeVar("Scalar", bound=np.generic)


def dense(values: ArrayLike, name: str) -> NDArray[Any]:
    if hasattr(values, "toarray"):
        raise TypeError(f"{name} is sparse; convert it with .toarray()")
    if isinstance(values, np.ma.MaskedArray) and values.count() < values.size:
        raise InputError(f"{name} has masked entries; fill them first")
    try:
        return np.asarray(values)
    except ValueError as error:
        raise InputError(f"{name} is not an array: {error}") from error


def real(values: ArrayLike, name: str, dimensions: int = 2) -> NDArray[Any]:
    array = dense(values, name)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    if array.ndim != dimensions:
        raise InputError(f"{name} must have {dimensions} dimension(s), not the shape {array.shape}")
    return array


def matrix(values: ArrayLike, name: str, dtype: type[Scalar]) -> NDArray[Scalar]:
    """Row-major. It is a copy only if it has to be."""
    # The core reports what has overflowed, with its row and column.
    with np.errstate(over="ignore"):
        return np.require(real(values, name), dtype, ["C_CONTIGUOUS", "ALIGNED"])


def table_numbers(table: Any) -> NDArray[np.float64]:
    """A data frame's values. Columns of anything else than numbers hold NaN."""
    numbers = np.full(table.shape, np.nan)
    for j, name in enumerate(table.columns):
        column = table.iloc[:, j] if hasattr(table, "iloc") else table[name]
        with suppress(TypeError, ValueError):
            numbers[:, j] = np.asarray(column)
    return numbers


def plain_features(X: Any) -> tuple[NDArray[Any], list[str]]:
    """Rows in float32 or float64, and the names of their columns if they have any."""
    names = list(getattr(X, "columns", []))
    if any(isinstance(name, str) for name in names):
        return table_numbers(X), [str(name) for name in names]
    rows = real(X.toarray() if hasattr(X, "toarray") else X, "X")
    is_narrow = rows.dtype in (np.float16, np.float32)
    return matrix(rows, "X", np.float32 if is_narrow else np.float64), []


def indices(values: ArrayLike, name: str) -> NDArray[np.int64]:
    given = real(values, name)
    with np.errstate(invalid="ignore"):
        whole = matrix(given, name, np.int64)
    if not np.array_equal(whole, given):
        raise InputError(f"{name} must hold whole numbers")
    return whole


def label_names(labels: ArrayLike, name: str) -> list[str]:
    """Each label as a file of labels would spell it."""
    array = dense(labels, name)
    if array.ndim != 1:
        raise InputError(f"{name} must have one label a sample, not the shape {array.shape}")
    names: list[str] = []
    for label in array.tolist():
        if label is None or label != label:
            raise InputError(f"{name} has a missing label at index {len(names)}")
        if isinstance(label, float) and label.is_integer():
            label = int(label)
        names.append(label.decode() if isinstance(label, bytes) else str(label))
    return names


def label_type(labels: NDArray[Any]) -> str:
    """One of "bool", "int", "float", "bytes" and "str"."""
    first = np.asarray(labels.tolist()[0])
    return {"b": "bool", "i": "int", "u": "int", "f": "float", "S": "bytes"}.get(
        first.dtype.kind, "str"
    )


def plain_type(names: list[str]) -> str:
    """The type of labels of which only the spelling is known."""
    return "int" if all(re.fullmatch("0|-?[1-9][0-9]{0,17}", name) for name in names) else "str"


def typed_labels(names: list[str], kind: str) -> NDArray[Any]:
    """Undoes `label_names`."""
    parsers: dict[str, Any] = {
        "bool": "True".__eq__,
        "int": int,
        "float": float,
        "bytes": str.encode,
    }
    return np.array([parsers.get(kind, str)(name) for name in names])


def label_sets(indicators: ArrayLike, name: str) -> list[list[str]]:
    """The labels of a matrix of 0 and 1 are named after its columns."""
    array = real(indicators, name)
    if not np.isin(array, (0, 1)).all():
        raise InputError(f"{name} is a matrix, and so must hold 0 and 1, with a column a label")
    return [[str(column) for column in np.flatnonzero(row)] for row in array]
