"""The rows of exact codes, and of the training step."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from . import inputs
from .bench import Bench, Trial, Work, deadline
from .coders import FISTA, SPAMS, Coding
from .exact import code_quality, exact_codes
from .inputs import HKS, PATCHES, SIHKS, Problem
from .programs import Machine
from .records import Quality, Target

RATES = (0.0005, 0.003)
STEPS = 4  # The last is timed. Training draws a new batch after as many warm starts.


def cold_row(bench: Bench, problem: Problem, count: int, target: Target) -> None:
    files = {
        "signals": inputs.signals(bench, problem, count),
        "dictionary": inputs.dictionary(bench, problem),
    }
    coding = Coding(bench, np.load(files["signals"]), np.load(files["dictionary"]), problem.lambda1)

    def ours(machine: Machine) -> Trial:
        figures = bench.programs.job("code", machine, **files, **problem.weights, warm_ups=1)
        return Trial(figures, lambda: code_quality(bench.programs.output("codes"), coding.exact))

    peers = coding.peers(slow_ones=True) + bench.cpu_path(ours)
    targets = {SPAMS: target}
    if bench.on_gpu and problem is SIHKS:
        peers.append(deadline("100 million a second", count / 1e8))
        targets = {FISTA: Target(10), peers[-1].name: Target(1)}
    job = f"Codes of {count:,} {problem.name}, cold"
    bench.record(job, bench.race(ours, peers), coding.work(), targets)


def cold_rows(bench: Bench) -> None:
    for problem in (SIHKS, HKS):
        cold_row(bench, problem, bench.sizes.signals, Target(5, 10))


def patch_rows(bench: Bench) -> None:
    cold_row(bench, PATCHES, bench.sizes.patches, Target(4, 8))


def shape_arguments(bench: Bench, problem: Problem, triplets: int) -> dict[str, Any]:
    return {
        "signals": inputs.triplet_shapes(bench, problem, triplets),
        "dictionary": inputs.dictionary(bench, problem),
        "shapes": 3 * triplets,
        **problem.weights,
    }


def step_work(coding: Coding) -> Work:
    """Backwards, one more solve and two outer products. The signals are read twice."""
    (n, q), s = coding.signals.shape, coding.support
    return Work(coding.work().operations + 2 * n * (2 * s * s + s * q), 8 * n * q)


def rows_of_one_step(bench: Bench, problem: Problem, rate: float) -> None:
    arguments = shape_arguments(bench, problem, bench.sizes.triplets)
    take = partial(bench.programs.job, "steps", **arguments, rate=rate)
    output, signals = bench.programs.output, np.load(arguments["signals"])
    take(bench.machine, steps=STEPS - 1)
    earlier_codes = output("codes")
    take(bench.machine, steps=STEPS)
    coding = Coding(bench, signals, output("dictionary"), problem.lambda1, earlier_codes)

    def judge() -> Quality:
        # Another device rounds otherwise, and so arrives at a dictionary of its own.
        exact = exact_codes(bench, signals, output("dictionary"), problem.lambda1)
        return code_quality(output("codes"), exact)

    def ours(machine: Machine) -> Trial:
        return Trial(take(machine, steps=STEPS, repeats=3), judge)

    peers = coding.peers() + bench.cpu_path(ours)
    limit = deadline("H100 target", 0.005)
    race = bench.race(ours, [*peers, limit] if bench.on_gpu else peers)
    job = f"Codes of {len(signals):,} {problem.name}, after a step of {rate}"
    targets = {SPAMS: Target(20, 50)} if rate == RATES[0] else {}
    bench.record(job, replace(race, peers=peers), coding.work(), targets, "coding_seconds")
    if problem is SIHKS:
        job = f"Training step of {rate}, {bench.sizes.triplets} triplets"
        bench.record(job, race, step_work(coding), {SPAMS: Target(10, 30), limit.name: Target(1)})


def step_rows(bench: Bench) -> None:
    for problem in (HKS, SIHKS):
        for rate in RATES:
            rows_of_one_step(bench, problem, rate)
