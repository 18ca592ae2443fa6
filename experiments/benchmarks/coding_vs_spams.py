"""Time exact coding of a folder's descriptors beside SPAMS' float32 lasso, at equal threads.

Needs the packages in requirements.txt. Each solver's error is its distance, in relative norm, from
SPAMS' float64 codes.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import spams
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]

ROOT = Path(__file__).resolve().parents[2]
LAMBDA = 0.25
LAMBDA2 = 0.005


def taskdict(program: Path, *arguments: object) -> dict[str, Any]:
    command = [str(program), *map(str, arguments), "--json"]
    result: dict[str, Any] = json.loads(subprocess.check_output(command))
    return result


def prepare(program: Path, meshes: Path, scratch: Path) -> tuple[Array, Array]:
    """The descriptors of all vertices, and the unsupervised dictionary of 32 atoms for them."""
    cache = ("--cache", scratch / "cache")
    files = taskdict(program, "describe", meshes, "--out", scratch / "shapes", *cache)["files"]
    training = (ROOT / "configs/shapes.toml", "--set", "dictionary.method=unsupervised")
    taskdict(program, "train", *training, "--data", meshes, "--out", scratch / "model", *cache)
    signals = np.concatenate([np.load(file)["descriptors"] for file in files])
    return signals, np.load(scratch / "model")["dictionary"]


def code_with_spams(signals: Array, dictionary: Array, threads: int) -> tuple[Array, float]:
    columns, atoms = np.asfortranarray(signals.T), np.asfortranarray(dictionary.T)
    start = time.perf_counter()
    codes = spams.lasso(columns, D=atoms, lambda1=LAMBDA, lambda2=LAMBDA2, numThreads=threads)
    seconds = time.perf_counter() - start
    return codes.T.toarray(), seconds


def code_with_taskdict(program: Path, scratch: Path, threads: int) -> tuple[Array, float]:
    files = (scratch / "signals.npy", "--dictionary", scratch / "model")
    problem = ("--lambda", LAMBDA, "--lambda2", LAMBDA2)
    output = ("--out", scratch / "codes.npy", "--overwrite")
    machine = ("--device", "cpu", "--threads", threads)
    seconds = taskdict(program, "code", *files, *problem, *output, *machine)["solve_seconds"]
    return np.load(scratch / "codes.npy"), seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("meshes", type=Path, help="a labelled folder of meshes")
    parser.add_argument("--program", type=Path, default=ROOT / "build/taskdict")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--repeats", type=int, default=5, help="the median time is reported")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        signals, dictionary = prepare(options.program, options.meshes, scratch)
        np.save(scratch / "signals.npy", signals)
        exact, _ = code_with_spams(signals.astype(np.float64), dictionary.astype(np.float64), -1)
        print(f"{len(signals):,} signals, q = {signals.shape[1]}, v = {len(dictionary)}\n")
        print("| Threads | SPAMS, s | Error | taskdict, s | Error | Speed-up |")
        print("|---|---|---|---|---|---|")
        for threads in options.threads:
            times = []
            for _ in range(options.repeats):  # In turn, so that both meet the same load.
                theirs, their_time = code_with_spams(signals, dictionary, threads)
                ours, our_time = code_with_taskdict(options.program, scratch, threads)
                times.append((their_time, our_time))
            their_time, our_time = np.median(times, axis=0)
            their_error, our_error = (
                np.linalg.norm(codes - exact) / np.linalg.norm(exact) for codes in (theirs, ours)
            )
            print(
                f"| {threads} | {their_time:.3f} | {their_error:.0e} "
                f"| {our_time:.3f} | {our_error:.0e} | {their_time / our_time:.1f}× |"
            )


if __name__ == "__main__":
    main()
