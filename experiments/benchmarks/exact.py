"""Float64 codes that owe nothing to our solver, and the errors of other codes."""

import hashlib
from typing import Any

import numpy as np

from .bench import Bench, is_installed
from .inputs import LAMBDA2
from .programs import Array, BenchmarkError
from .records import Quality

EXACT = 1e-3  # The relative error up to which codes count as exact.
OPTIMAL = 1e-5  # The miss of the optimality conditions up to which they do.
CHECKED = 1000  # The most rows whose conditions are checked.
CERTAIN = 1e-7  # The relative error that the float64 codes themselves may have.


def error_bound(signals: Array, atoms: Array, lambda1: float, codes: Array) -> float:
    """The objective is λ₂-strongly convex, so ‖z − z*‖ ≤ ‖g‖ / λ₂ for any subgradient g at z."""
    slopes = (signals - codes @ atoms) @ atoms.T - LAMBDA2 * codes
    excess = np.maximum(np.abs(slopes) - lambda1, 0)
    least = np.where(codes == 0, excess, slopes - lambda1 * np.sign(codes))
    return float(np.linalg.norm(least) / LAMBDA2 / np.linalg.norm(codes))


def solve_exactly(signals: Array, atoms: Array, lambda1: float, device: str) -> Array:
    signals, atoms = signals.astype(np.float64), atoms.astype(np.float64)
    codes: Array
    if is_installed("spams"):
        import spams

        codes = spams.lasso(signals.T, D=atoms.T, lambda1=lambda1, lambda2=LAMBDA2).T.toarray()
    elif is_installed("torch"):
        from .torch_peers import Fista

        codes = Fista(signals, atoms, lambda1, device).converge()
    else:
        raise BenchmarkError("the float64 codes need SPAMS or PyTorch")
    bound = error_bound(signals, atoms, lambda1, codes)
    if not bound <= CERTAIN:
        raise BenchmarkError(f"the float64 codes miss the optimality conditions, by {bound:.0e}")
    return codes


def exact_codes(bench: Bench, signals: Array, atoms: Array, lambda1: float) -> Array:
    key = hashlib.sha256(signals.tobytes() + atoms.tobytes()).hexdigest()[:16]
    path = bench.cached(
        f"exact-{key}-{lambda1}", lambda: solve_exactly(signals, atoms, lambda1, bench.device)
    )
    codes: Array = np.load(path)
    return codes


def code_quality(codes: Array, exact: Array) -> Quality:
    error = float(np.linalg.norm(codes - exact) / np.linalg.norm(exact))
    return Quality(f"{error:.0e}", error <= EXACT)


def residual_quality(signals: Array, atoms: Array, lambda1: float, codes: Any) -> Quality:
    """The largest miss of the optimality conditions on evenly spaced rows, dense or sparse."""
    rows = np.unique(np.arange(CHECKED) * len(signals) // CHECKED)
    some = codes[rows].toarray() if hasattr(codes, "toarray") else codes[rows]
    some, atoms = some.astype(np.float64), atoms.astype(np.float64)
    slopes = (signals[rows] - some @ atoms) @ atoms.T - LAMBDA2 * some
    misses = np.where(some == 0, np.abs(slopes) - lambda1, np.abs(slopes - lambda1 * np.sign(some)))
    miss = float(misses.max())
    return Quality(f"residual {miss:.0e}", miss <= OPTIMAL)


def objective(signals: Array, atoms: Array, lambda1: float, device: str) -> float:
    """The mean of ½‖x − Dᵀz‖² + λ‖z‖₁ + (λ₂/2)‖z‖², at the best codes."""
    codes = solve_exactly(signals, atoms, lambda1, device)
    squares = np.square(signals - codes @ atoms).sum() + LAMBDA2 * np.square(codes).sum()
    return float(squares / 2 + lambda1 * np.abs(codes).sum()) / len(signals)
