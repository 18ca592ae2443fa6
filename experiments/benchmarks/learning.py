"""The row of the unsupervised dictionary: the time to reach one objective on held-out signals."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from statistics import median

import numpy as np

from . import inputs
from .bench import Bench, Contender, Peer, Trial, Work, is_installed, timed
from .coders import Coding
from .exact import objective
from .inputs import SIHKS
from .programs import Array, Machine
from .records import Quality, Target

TRAIN_DL = "SPAMS trainDL"
BATCH = 512  # Of trainDL, whose default changes with the number of threads.
SEEDS = range(3)
SLACK = 0.05  # The share of the way down from a random dictionary that may be left to go.

# From a machine, a budget and a seed to the seconds and the dictionary.
Learner = Callable[[Machine, int, int], tuple[float, Array]]


def ladder(first: int, last: int) -> list[int]:
    """Budgets that are at most a quarter apart, where whole numbers allow."""
    rungs = 2 + int(np.log(last / first) / np.log(1.25))
    return sorted({round(budget) for budget in np.geomspace(first, last, rungs)})


@dataclass
class Learning:
    bench: Bench
    samples: Array
    held_out: Array

    def score(self, atoms: Array) -> float:
        return objective(self.held_out, atoms, SIHKS.lambda1, self.bench.device)

    def random_atoms(self, seed: int) -> Array:
        return np.random.default_rng(seed).choice(self.samples, SIHKS.atoms, replace=False)

    def ours(self, machine: Machine, passes: int, seed: int) -> tuple[float, Array]:
        source = inputs.samples(self.bench, SIHKS)
        options = {"atoms": SIHKS.atoms, "passes": passes, "seed": seed, **SIHKS.weights}
        job = self.bench.programs.job("learn", machine, signals=source, **options, warm_ups=1)
        return job["seconds"], self.bench.programs.output("dictionary")

    def theirs(self, machine: Machine, batches: int, seed: int) -> tuple[float, Array]:
        import spams

        start = self.random_atoms(seed).T
        options = {"iter": batches, "batchsize": BATCH, "numThreads": machine.threads}
        seconds, atoms = timed(
            lambda: spams.trainDL(
                self.samples.T, D=start, verbose=False, **options, **SIHKS.weights
            ),
            machine.threads,
            blas_threads=1,
        )
        return seconds, np.ascontiguousarray(atoms.T)

    def reached(self, learn: Learner, budget: int) -> float:
        return median(self.score(learn(self.bench.machine, budget, seed)[1]) for seed in SEEDS)

    def contender(self, learn: Learner, budget: int, unit: str, reached: float = 0) -> Contender:
        def run(machine: Machine) -> Trial:
            seconds, atoms = learn(machine, budget, 0)
            return Trial(
                {"seconds": seconds},
                lambda: Quality(f"{reached or self.score(atoms):.6f} in {budget} {unit}"),
            )

        return run

    def to_one_objective(self) -> tuple[Contender, Contender, int]:
        """Each with the least budget that nearly reaches the worse of their two plateaus."""
        our_ladder = ladder(1, self.bench.sizes.passes)
        their_ladder = ladder(2, self.bench.sizes.batches)
        ours, theirs = (cache(partial(self.reached, learn)) for learn in (self.ours, self.theirs))
        plateaus = ours(our_ladder[-1]), theirs(their_ladder[-1])
        start = median(self.score(self.random_atoms(seed)) for seed in SEEDS)
        goal = max(plateaus) + SLACK * abs(start - max(plateaus))
        passes = next(budget for budget in our_ladder if ours(budget) <= goal)
        batches = next(budget for budget in their_ladder if theirs(budget) <= goal)
        self.bench.report.context["Unsupervised objective"] = (
            f"{goal:.6f} to reach, from {start:.6f}; in the end {plateaus[0]:.6f} by taskdict "
            f"and {plateaus[1]:.6f} by trainDL"
        )
        return (
            self.contender(self.ours, passes, "passes", ours(passes)),
            self.contender(self.theirs, batches, "batches", theirs(batches)),
            passes,
        )


def learning_rows(bench: Bench) -> None:
    samples, held_out = (np.load(inputs.samples(bench, SIHKS, held)) for held in (False, True))
    learning = Learning(bench, samples, held_out)
    if is_installed("spams") and not bench.on_gpu:
        ours, theirs, passes = learning.to_one_objective()
    else:
        passes = bench.sizes.passes
        ours = theirs = learning.contender(learning.ours, passes, "passes")
    peers = bench.cpu_path(ours) or [Peer(TRAIN_DL, theirs, "spams")]

    # Each pass codes the samples, and adds to ZᵀZ and ZᵀX. They may stay in the cache.
    coding = Coding(bench, samples, np.load(inputs.dictionary(bench, SIHKS)), SIHKS.lambda1)
    (n, q), s = samples.shape, coding.support
    work = Work(passes * (coding.work().operations + n * (s * s + 2 * s * q)), 4 * n * q)
    job = f"Unsupervised dictionary of {n:,} SI-HKS"
    bench.record(job, bench.race(ours, peers), work, {TRAIN_DL: Target(2, 5)})
