"""Exact elastic-net codes, and their gradients."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from taskdict import _core
from taskdict._arrays import matrix, real
from taskdict._calls import Device, context

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

    from taskdict._core import _Csr


def as_scipy(parts: _Csr) -> csr_matrix:
    from scipy.sparse import csr_matrix

    values, columns, starts, atoms = parts
    return csr_matrix((values[0], columns[0], starts[0]), shape=(starts.size - 1, atoms))


def precision(signals: NDArray[Any], dictionary: NDArray[Any]) -> type[np.floating[Any]]:
    common = np.result_type(signals.dtype, dictionary.dtype)
    return np.float32 if common.kind == "f" and common.itemsize <= 4 else np.float64


def exact_codes(
    signals: ArrayLike,
    dictionary: ArrayLike,
    *,
    lambda1: float = 0.25,
    lambda2: float = 0.005,
    nonnegative: bool = False,
    device: Device = "auto",
    threads: int | None = None,
) -> NDArray[np.floating[Any]]:
    """The z that minimises ½‖x − zD‖² + λ₁‖z‖₁ + (λ₂/2)‖z‖², for each row x of `signals`.

    `dictionary` is D, with one atom a row. The codes are float32 if the two arrays' common type is
    float32 or float16. Otherwise they are float64, which is slower and runs only on the CPU.
    """
    signals, dictionary = real(signals, "signals"), real(dictionary, "dictionary")
    dtype = precision(signals, dictionary)
    return _core.exact_codes(
        matrix(signals, "signals", dtype),
        matrix(dictionary, "dictionary", dtype),
        (float(lambda1), float(lambda2), bool(nonnegative)),
        context(device, threads),
    )


def exact_sparse_codes(
    signals: ArrayLike,
    dictionary: ArrayLike,
    *,
    lambda1: float = 0.25,
    lambda2: float = 0.005,
    nonnegative: bool = False,
    device: Device = "auto",
    threads: int | None = None,
) -> csr_matrix:
    """`exact_codes` in float32, as a scipy.sparse matrix. The zeros are never stored."""
    parts = _core.exact_sparse_codes(
        matrix(signals, "signals", np.float32),
        matrix(dictionary, "dictionary", np.float32),
        (float(lambda1), float(lambda2), bool(nonnegative)),
        context(device, threads),
    )
    return as_scipy(parts)


def code_gradients(
    signals: ArrayLike,
    dictionary: ArrayLike,
    codes: ArrayLike,
    gradient: ArrayLike,
    *,
    lambda2: float,
    threads: int | None = None,
) -> tuple[NDArray[np.floating[Any]], NDArray[np.floating[Any]]]:
    """The gradients of a loss in `signals` and in `dictionary`, from its `gradient` in `codes`.

    `codes` are what `exact_codes` gave with this `lambda2`. The sums are taken in float64 on the
    CPU, and the results have the type that the codes had.
    """
    signals, dictionary = real(signals, "signals"), real(dictionary, "dictionary")
    in_signals, in_dictionary = _core.code_gradients(
        matrix(signals, "signals", np.float64),
        matrix(dictionary, "dictionary", np.float64),
        matrix(codes, "codes", np.float64),
        matrix(gradient, "gradient", np.float64),
        float(lambda2),
        context(threads=threads),
    )
    dtype = precision(signals, dictionary)
    return in_signals.astype(dtype, copy=False), in_dictionary.astype(dtype, copy=False)
