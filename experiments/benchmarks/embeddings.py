"""The rows of large dictionaries: their codes, the whole `code` command, and learning one."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse

from . import inputs
from .bench import Bench, Contender, Peer, Trial, Work, deadline, is_installed, timed
from .coders import FISTA, SPAMS, Coding
from .exact import objective, residual_quality
from .inputs import LAMBDA2, SIHKS
from .programs import Array, Machine
from .records import Growth, Quality, Result, Target

LAMBDA1 = 0.05
PLANTED = 30  # Atoms in a generated signal.
TRAIN_DL = "SPAMS trainDL"
BATCH = 512


def unit_rows(rows: Array) -> Array:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True), np.float32)


def mixtures(atoms: Array, count: int, random: np.random.Generator) -> Array:
    """Of PLANTED atoms with like weights, and noise of a quarter of their norm."""
    size = count * PLANTED
    weights = random.uniform(0.5, 1.5, size) * random.choice([-1, 1], size)
    places = (np.arange(size) // PLANTED, random.integers(len(atoms), size=size))
    clean = sparse.csr_matrix((weights.astype(np.float32), places), (count, len(atoms))) @ atoms
    noise = random.standard_normal(clean.shape, np.float32)
    return unit_rows(unit_rows(clean) + 0.25 * unit_rows(noise))


def sentences(bench: Bench) -> tuple[str, Array, Array]:
    """A name, and centred rows of unit norm to train on and to test on."""
    if bench.sentences:
        train, test = (
            np.load(bench.sentences / part / "features.npy").astype(np.float32)
            for part in ("train", "test")
        )
        mean = train.mean(axis=0)
        return bench.sentences.name, unit_rows(train - mean), unit_rows(test - mean)
    random, count = np.random.default_rng(3), bench.sizes.sentences
    atoms = unit_rows(random.standard_normal((1024, 384)))
    return "generated stand-ins", mixtures(atoms, count, random), mixtures(atoms, count, random)


@dataclass(frozen=True)
class Case:
    name: str
    signals: Path
    dictionary: Path
    lambda1: float = LAMBDA1

    def coding(self, bench: Bench) -> Coding:
        return Coding(bench, np.load(self.signals), np.load(self.dictionary), self.lambda1)


def sentence_case(bench: Bench, atoms: int) -> Case:
    name, train, test = sentences(bench)
    shape = (bench.sizes.sentences, test.shape[1])
    drawn = np.random.default_rng(0).permutation(len(train))[:atoms]
    return Case(
        name,
        bench.cached(name, lambda: np.resize(test, shape)),
        bench.cached(f"{name}-{atoms}", lambda: train[drawn]),
    )


def generated_case(bench: Bench) -> Case:
    shape, count = bench.sizes.largest_dictionary, bench.sizes.generated
    dictionary = bench.cached(
        "random-atoms", lambda: unit_rows(np.random.default_rng(4).standard_normal(shape))
    )
    signals = bench.cached(
        "mixtures", lambda: mixtures(np.load(dictionary), count, np.random.default_rng(5))
    )
    return Case("generated signals", signals, dictionary)


def product(coding: Coding) -> Work:
    (n, q), v = coding.signals.shape, len(coding.atoms)
    return Work(2 * n * q * v, 4 * n * q)


def title(case: Case, coding: Coding) -> str:
    (n, q), v = coding.signals.shape, len(coding.atoms)
    return f"{n:,} {case.name}, {q} × {v:,}"


def judge_file(coding: Coding, file: Path) -> Quality:
    codes = sparse.load_npz(file) if file.suffix == ".npz" else np.load(file, mmap_mode="r")
    return residual_quality(coding.signals, coding.atoms, coding.lambda1, codes)


def solver_row(bench: Bench, case: Case, turns: int) -> None:
    coding = case.coding(bench)
    weights = {"lambda1": case.lambda1, "lambda2": LAMBDA2}

    def ours(machine: Machine) -> Trial:
        files = {"signals": case.signals, "dictionary": case.dictionary}
        figures = bench.programs.job("sparse", machine, **files, **weights)
        return Trial(figures, lambda: judge_file(coding, bench.programs.out / "codes.npz"))

    peers = coding.peers_by_residual(slow_ones=True)
    targets = {peer.name: Target(2.5, 5) for peer in peers}
    if bench.on_gpu:
        targets = {FISTA: Target(10)}
        if coding.atoms.shape == (4096, 384):
            peers.append(deadline("2 million a second", len(coding.signals) / 2e6))
            targets[peers[-1].name] = Target(1)
    race = bench.race(ours, peers + bench.cpu_path(ours), turns)
    bench.record(f"Codes of {title(case, coding)}", race, product(coding), targets)


def embedding_rows(bench: Bench) -> None:
    for atoms in bench.sizes.sentence_atoms:
        solver_row(bench, sentence_case(bench, atoms), turns=3)


def largest_rows(bench: Bench) -> None:
    solver_row(bench, generated_case(bench), turns=1)


def run_code(bench: Bench, case: Case, out: Path, machine: Machine) -> dict[str, float]:
    flags = ("--lambda", case.lambda1, "--lambda2", LAMBDA2, "--out", out, "--overwrite")
    on = ("--device", machine.device, "--threads", machine.threads)
    out.unlink(missing_ok=True)
    return bench.programs.whole_command(
        "code", case.signals, "--dictionary", case.dictionary, *flags, *on
    )


def descriptor_case(bench: Bench, count: int) -> Case:
    signals, atoms = inputs.signals(bench, SIHKS, count), inputs.dictionary(bench, SIHKS)
    return Case(SIHKS.name, signals, atoms, SIHKS.lambda1)


def command_rows(bench: Bench) -> None:
    """From start to exit, against a peer that neither reads nor writes a file."""
    for case, target in (
        (descriptor_case(bench, bench.sizes.signals), Target(4, 8)),
        (sentence_case(bench, bench.sizes.sentence_atoms[-1]), Target(2, 4)),
    ):
        coding = case.coding(bench)

        def ours(machine: Machine, case: Case = case, coding: Coding = coding) -> Trial:
            out = bench.programs.out / "codes.npy"
            return Trial(run_code(bench, case, out, machine), partial(judge_file, coding, out))

        race = bench.race(ours, coding.peers_by_residual() + bench.cpu_path(ours), turns=3)
        job = f"The command `code` on {title(case, coding)}"
        bench.record(job, race, product(coding), {SPAMS: target})


def streaming_rows(bench: Bench) -> None:
    def result(count: int) -> Result:
        out = bench.programs.out / "codes.npz"
        figures = run_code(bench, descriptor_case(bench, count), out, bench.machine)
        out.unlink()
        return Result(figures["seconds"], Quality(), figures["peak_bytes"])

    rows = bench.sizes.streamed
    sizes = f"{rows // 10:,} → {rows:,} signals"
    job = "The command `code` on SI-HKS, within 1 GB"
    bench.report.growth.append(Growth(job, sizes, result(rows // 10), result(rows), most_bytes=1e9))


def online_rows(bench: Bench) -> None:
    """Ours gets the fewest epochs that reach the held-out objective of trainDL's fixed budget."""
    name, train, test = sentences(bench)
    atoms, held_out = bench.sizes.sentence_atoms[-1], test[:: max(1, len(test) // 1000)]
    source = bench.cached(f"{name}-train", lambda: train)
    batches = -(-bench.sizes.their_epochs * len(train) // BATCH)
    weights = {"lambda1": LAMBDA1, "lambda2": LAMBDA2}

    def score(dictionary: Array) -> float:
        return objective(held_out, dictionary, LAMBDA1, bench.device)

    def theirs(machine: Machine) -> tuple[float, Array]:
        import spams

        start = np.random.default_rng(0).choice(train, atoms, replace=False).T
        options = {"iter": batches, "batchsize": BATCH, "numThreads": machine.threads}
        seconds, found = timed(
            lambda: spams.trainDL(train.T, D=start, verbose=False, **options, **weights),
            machine.threads,
            blas_threads=1,
        )
        return seconds, np.ascontiguousarray(found.T)

    def with_epochs(epochs: int, goal: float) -> Contender:
        def judge() -> Quality:
            reached = score(bench.programs.output("dictionary"))
            return Quality(f"{reached:.5f} in {epochs} epoch(s)", reached <= goal)

        job = partial(bench.programs.job, "online", signals=source, atoms=atoms, epochs=epochs)
        return lambda machine: Trial(job(machine, **weights), judge)

    # Its runs are long, so the one that sets the goal is also the one that is timed.
    has_peer = is_installed("spams") and not bench.on_gpu
    runs = {n: theirs(Machine("cpu", n)) for n in (bench.threads if has_peer else [])}
    goal = min((score(found) for _, found in runs.values()), default=np.inf)
    epochs = 1
    while epochs < 20 and not with_epochs(epochs, goal)(bench.machine).judge().acceptable:
        epochs += 1
    quality = Quality(f"{goal:.5f} in {batches} batches")
    peer = Peer(
        TRAIN_DL, lambda on: Trial({"seconds": runs[on.threads][0]}, lambda: quality), "spams"
    )
    ours = with_epochs(epochs, goal)
    race = bench.race(ours, bench.cpu_path(ours) or [peer], turns=1)
    work = Work(2 * epochs * train.size * atoms, 4 * train.size)
    bench.record(
        f"Learning {atoms:,} atoms of {len(train):,} {name}", race, work, {TRAIN_DL: Target(3, 10)}
    )
