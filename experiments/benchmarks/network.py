"""The row of the fast encoder."""

import numpy as np

from . import inputs
from .bench import Bench, Trial, Work
from .coders import SPAMS, Coding
from .inputs import LAMBDA2, SIHKS
from .programs import Array, Machine
from .records import Quality, Target

LAYERS = 3
ROUNDING = 1e-5  # The most by which our float32 codes may differ from NumPy's in float64.


def ista_weights(atoms: Array, lambda1: float) -> Array:
    """W, the thresholds and each S of a network that takes ISTA's steps.

    They stand in for trained ones, since no branch depends on a weight.
    """
    identity = np.eye(len(atoms))
    gram = atoms @ atoms.T + LAMBDA2 * identity
    step = 1 / np.linalg.eigvalsh(gram)[-1]
    thresholds = np.full((LAYERS, len(atoms)), step * lambda1)
    laterals = [identity - step * gram] * (LAYERS - 1)
    return np.vstack([step * atoms.T, thresholds, *laterals]).astype(np.float32)


def unrolled(signals: Array, weights: Array) -> Array:
    q, v = signals.shape[1], weights.shape[1]
    first, thresholds, laterals = np.split(weights.astype(np.float64), [q, q + LAYERS])
    drive = signals @ first
    codes: Array = np.zeros_like(drive)
    for threshold, lateral in zip(
        thresholds, [np.eye(v), *laterals.reshape(-1, v, v)], strict=True
    ):
        total = drive + codes @ lateral
        codes = np.maximum(0, total - threshold) - np.maximum(0, -total - threshold)
    return codes


def network_rows(bench: Bench) -> None:
    source = inputs.signals(bench, SIHKS, bench.sizes.signals)
    signals, atoms = np.load(source), np.load(inputs.dictionary(bench, SIHKS))
    weights = bench.cached(f"network-{LAYERS}", lambda: ista_weights(atoms, SIHKS.lambda1))

    def judge() -> Quality:
        expected = unrolled(signals, np.load(weights))
        error = np.linalg.norm(bench.programs.output("codes") - expected) / np.linalg.norm(expected)
        return Quality(f"{error:.0e} from NumPy", bool(error <= ROUNDING))

    def ours(machine: Machine) -> Trial:
        network = {"weights": weights, "layers": LAYERS}
        figures = bench.programs.job("unroll", machine, signals=source, **network, warm_ups=1)
        return Trial(figures, judge)

    peers = Coding(bench, signals, atoms, SIHKS.lambda1).peers() + bench.cpu_path(ours)
    (n, q), v = signals.shape, len(atoms)
    work = Work(2 * n * v * (q + (LAYERS - 1) * v), 4 * n * (q + v))
    job = f"Fast encoder of {LAYERS} layers, {n:,} {SIHKS.name}"
    bench.record(job, bench.race(ours, peers), work, {SPAMS: Target(20)})
