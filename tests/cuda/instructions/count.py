"""Runs nvcc's PTX of the exact solvers, checks their codes, and prints their instructions a signal.

Usage: count.py NVCC [SIGNALS]. It takes the reference's descriptors from TASKDICT_SHARED, or else
random signals. Register moves are not counted, since ptxas removes most of them.
"""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from ptx import Warp, parse

HERE = Path(__file__).resolve().parent
LAMBDA1, LAMBDA2 = 0.25, 0.005
SHARED_BYTES = 1 << 15
SKIPPED = 77


def problem(count):
    if shared := os.environ.get("TASKDICT_SHARED"):
        folder = Path(shared) / "reference/coding"
        signals, atoms = (np.load(folder / f"{name}.npy") for name in ("signals", "dictionary"))
        return signals[:: len(signals) // count][:count].astype(float), atoms.astype(float)
    rows = np.random.default_rng(0).normal(size=(count + 32, 16)) / 4
    return rows[:count], rows[count:]


def solve(ptx, kernel, signals, atoms):
    v, n = len(atoms), len(signals)
    hessian = atoms @ atoms.T + LAMBDA2 * np.eye(v)
    tables = np.vstack(
        [hessian, np.full(v, LAMBDA2), hessian.diagonal() ** -0.5, signals @ atoms.T]
    )
    codes_at = SHARED_BYTES + tables.nbytes
    memory = np.zeros(codes_at + 4 * n * v, np.uint8)
    memory[SHARED_BYTES:codes_at] = tables.ravel().view(np.uint8)
    warp = Warp(memory, [SHARED_BYTES, codes_at, v, n, LAMBDA1])
    warp.run(*parse(ptx, kernel))
    return memory[codes_at:].view(np.float32).reshape(n, v), warp.counts


def main(nvcc, count="4"):
    flags = ["-std=c++20", "--expt-relaxed-constexpr", "-w", "-arch=sm_80", "-ptx", "-o", "-"]
    command = [nvcc, *flags, f"-I{HERE.parents[2] / 'kernels'}", HERE / "solvers.cu"]
    ptx = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    signals, atoms = problem(int(count))
    for kernel in ("small", "general"):
        codes, counts = solve(ptx, kernel, signals, atoms)
        slopes = (signals - codes @ atoms) @ atoms.T - LAMBDA2 * codes
        off, on = np.abs(slopes) - LAMBDA1, np.abs(slopes - LAMBDA1 * np.sign(codes))
        miss = np.where(codes == 0, off, on).max()
        each = (counts.total() - counts["mov"]) / len(signals)
        print(f"{kernel}: {each:,.0f} instructions a signal; optimality residual {miss:.0e}")
        if not miss < 1e-6:
            sys.exit("the codes are wrong")


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except NotImplementedError as instruction:
        print(f"this nvcc uses {instruction}, which ptx.py does not know")
        sys.exit(SKIPPED)
