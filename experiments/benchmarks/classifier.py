"""The rows of the classifier's epoch, and of both passes of the PyTorch layer."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from sklearn.datasets import load_digits

from . import inputs
from .bench import Bench, Peer, Trial, Work, timed
from .coders import SPAMS, Coding
from .embeddings import unit_rows
from .exact import EXACT, code_quality
from .inputs import LAMBDA2, PATCHES
from .programs import Array, Machine
from .records import Quality, Target

if TYPE_CHECKING:
    from .torch_peers import UnrolledFista

ATOMS = 300
PENALTY = {"lambda1": 0.1, "lambda2": 0.3}
UNROLLED = "PyTorch FISTA, unrolled"


def digits_folder(bench: Bench) -> tuple[str, Path]:
    if bench.digits:
        return bench.digits.name, bench.digits / "train"
    folder = bench.cache / "digits"
    folder.mkdir(exist_ok=True)
    images, labels = load_digits(return_X_y=True)
    np.save(folder / "features.npy", images[: bench.sizes.samples])
    np.savetxt(folder / "labels.txt", labels[: bench.sizes.samples], "%d")
    return "stand-in digits", folder


def epoch_rows(bench: Bench) -> None:
    """The mean epoch of a whole training. SPAMS only codes its signals, in its last dictionary."""
    name, folder = digits_folder(bench)
    model = bench.programs.out / "classifier.model"
    images = np.load(folder / "features.npy").astype(np.float32, order="C")
    signals = unit_rows(images - images.mean(axis=1, keepdims=True))
    keys = {
        "dictionary.atoms": ATOMS,
        "coding.lambda": PENALTY["lambda1"],
        "coding.lambda2": PENALTY["lambda2"],
        "training.epochs": bench.sizes.classifier_epochs,
        "head.linear": "false",
    }

    def ours(machine: Machine) -> Trial:
        flags = [f"--set={key}={value}" for key, value in keys.items()]
        flags += [f"--{flag}={value}" for flag, value in vars(machine).items()]
        told = bench.programs.taskdict(
            "train", "classifier", "--data", folder, "--out", model, "--overwrite", *flags
        )
        first, *_, last = told["losses"]
        quality = Quality(f"loss {first:.2f} to {last:.2f}", last < first)
        return Trial({"seconds": told["timings"]["epoch_seconds"]}, lambda: quality)

    def theirs(machine: Machine) -> Trial:
        import spams

        atoms = np.load(model)["dictionary"]
        seconds, codes = timed(
            lambda: spams.lasso(
                signals.T, D=atoms.T, pos=True, numThreads=machine.threads, **PENALTY
            ),
            machine.threads,
            blas_threads=1,
        )
        quality = Quality(f"{codes.nnz / len(signals):.0f} non-zeros")
        return Trial({"seconds": seconds}, lambda: quality)

    race = bench.race(ours, bench.cpu_path(ours) or [Peer(SPAMS, theirs, "spams")], turns=3)
    n, q = signals.shape
    job = f"Classifier's epoch on {n:,} {name}, {ATOMS} atoms"
    bench.record(job, race, Work(2 * n * q * ATOMS, 4 * n * q), {SPAMS: Target(2, 5)})


def exact_gradient(coding: Coding, slopes: Array) -> Array:
    atoms, codes = coding.atoms.astype(np.float64), coding.exact
    hessian = atoms @ atoms.T + LAMBDA2 * np.eye(len(atoms))
    betas = np.zeros_like(codes)
    for beta, slope, used in zip(betas, slopes, codes != 0, strict=True):
        beta[used] = np.linalg.solve(hessian[np.ix_(used, used)], slope[used])
    return np.asarray(betas.T @ (coding.signals - codes @ atoms) - codes.T @ betas @ atoms)


def layer_rows(bench: Bench) -> None:
    """FISTA gets the iterations that bring its codes within EXACT."""
    signals = inputs.signals(bench, PATCHES, bench.sizes.layer_signals)
    dictionary = inputs.dictionary(bench, PATCHES)
    coding = Coding(bench, np.load(signals), np.load(dictionary), PATCHES.lambda1)
    (n, q), v = coding.signals.shape, len(coding.atoms)
    slopes = bench.cached(
        "layer-slopes", lambda: np.random.default_rng(4).standard_normal((n, v), np.float32)
    )
    expected = exact_gradient(coding, np.load(slopes))

    def judge() -> Quality:
        codes = code_quality(bench.programs.output("codes"), coding.exact)
        gradient = code_quality(bench.programs.output("gradient"), expected)
        text = f"{codes.text}, gradient {gradient.text}"
        return Quality(text, codes.acceptable and gradient.acceptable)

    def ours(machine: Machine) -> Trial:
        files = {"signals": signals, "dictionary": dictionary, "slopes": slopes}
        figures = bench.programs.job("layer", machine, **files, **PATCHES.weights, warm_ups=1)
        return Trial(figures, judge)

    @cache
    def unrolled() -> "tuple[UnrolledFista, int]":
        from .torch_peers import UnrolledFista

        solver = UnrolledFista(coding.signals, coding.atoms, coding.lambda1, bench.device)
        return solver, solver.iterations_to_reach(coding.exact, EXACT)

    def theirs(machine: Machine) -> Trial:
        from .torch_peers import timed_on

        solver, iterations = unrolled()
        seconds, gradient = timed_on(machine, lambda: solver.gradient(iterations, np.load(slopes)))
        error = code_quality(gradient, expected).text
        quality = Quality(f"{EXACT:.0e} in {iterations} iterations, gradient {error}")
        return Trial({"seconds": seconds}, lambda: quality)

    peers = [Peer(UNROLLED, theirs, "torch")] if bench.with_torch else []
    race = bench.race(ours, peers + bench.cpu_path(ours), turns=3)
    job = f"Both passes of the layer, {n:,} patches, {q} × {v}"
    bench.record(job, race, coding.work(), {UNROLLED: Target(20, 100)})
