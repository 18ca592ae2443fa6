"""Takes our jobs and their peers in turn, and keeps the medians."""

import importlib.util
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from .programs import Array, Machine, Programs
from .records import Comparison, Quality, Report, Result, Row, Target
from .sizes import Sizes

T = TypeVar("T")


@dataclass(frozen=True)
class Trial:
    """One timed run. `judge` is called, if at all, before anything else runs."""

    figures: dict[str, Any]
    judge: Callable[[], Quality] = Quality


Contender = Callable[[Machine], Trial]


@dataclass(frozen=True)
class Peer:
    name: str
    run: Contender
    module: str = "numpy"  # Without which it is absent.
    threaded: bool = True  # Otherwise it runs only beside our one thread.
    is_ours: bool = False


@dataclass(frozen=True)
class Work:
    """The least that a job needs. An operation in float64 counts twice."""

    operations: float
    bytes: float


@dataclass(frozen=True)
class Heat:
    """The trials of one contender at one thread count."""

    quality: Quality
    trials: list[dict[str, Any]]

    def result(self, figure: str = "seconds") -> Result:
        peak = max(trial.get("peak_bytes", 0) for trial in self.trials)
        return Result(median(trial[figure] for trial in self.trials), self.quality, peak)


@dataclass(frozen=True)
class Race:
    peers: Sequence[Peer]
    heats: dict[int, dict[str, Heat]]  # By thread count and name. Ours is "taskdict".


def is_installed(module: str) -> bool:
    return importlib.util.find_spec(module) is not None


def clock(work: Callable[[], T]) -> tuple[float, T]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def timed(work: Callable[[], T], threads: int, blas_threads: int | None = None) -> tuple[float, T]:
    with threadpool_limits({"openmp": threads, "blas": blas_threads or threads}):
        return clock(work)


def deadline(name: str, seconds: float) -> Peer:
    """A time to beat, in the place of a peer."""
    return Peer(name, lambda _: Trial({"seconds": seconds}))


@dataclass
class Bench:
    programs: Programs
    meshes: Path
    sentences: Path | None  # With train/features.npy and test/features.npy.
    digits: Path | None  # Likewise, with labels.
    configs: Path
    cache: Path
    sizes: Sizes
    device: str
    threads: list[int]
    with_torch: bool
    report: Report = field(default_factory=Report)
    peaks: dict[int, Work] = field(default_factory=dict)  # In a second, by thread count.

    @property
    def on_gpu(self) -> bool:
        return self.device == "cuda"

    @property
    def machine(self) -> Machine:
        return Machine(self.device, max(self.threads))

    def cached(self, name: str, make: Callable[[], Array]) -> Path:
        path = self.cache / f"{name}.npy"
        if not path.exists():
            partial = path.with_suffix(".partial.npy")
            np.save(partial, make())
            partial.rename(path)
        return path

    def peak(self, threads: int) -> Work:
        if threads not in self.peaks:
            machine = Machine(self.device, threads)
            scale = 3 if self.on_gpu else 1
            order, size = scale * self.sizes.peak_order, scale * self.sizes.peak_bytes
            shape = {"rows": order, "columns": order, "depth": order}
            product = self.programs.job("product", machine, **shape, warm_ups=1, repeats=3)
            copy = self.programs.job("copy", machine, bytes=size, warm_ups=1, repeats=5)
            self.peaks[threads] = Work(
                2 * order**3 / product["seconds"], 2 * size / copy["seconds"]
            )
            self.report.context.update({"Device": product["device"], "Our BLAS": product["blas"]})
        return self.peaks[threads]

    def cpu_path(self, ours: Contender) -> list[Peer]:
        """The peer that a job has on a GPU: itself on the CPU."""
        peer = Peer("Our CPU path", lambda on: ours(Machine("cpu", on.threads)), is_ours=True)
        return [peer] if self.on_gpu else []

    def race(
        self, ours: Contender, peers: Sequence[Peer], turns: int = 0, threads: Sequence[int] = ()
    ) -> Race:
        """In turn, so that all contenders and thread counts meet the same load."""
        heats: dict[int, dict[str, Heat]] = {count: {} for count in threads or self.threads}
        present = [Peer("taskdict", ours), *(peer for peer in peers if is_installed(peer.module))]
        for _ in range(min(turns or self.sizes.turns, self.sizes.turns)):
            for count, named in heats.items():
                for peer in (peer for peer in present if peer.threaded or count == 1):
                    trial = peer.run(Machine(self.device, count))
                    if peer.name not in named:
                        named[peer.name] = Heat(trial.judge(), [])
                    named[peer.name].trials.append(trial.figures)
        return Race(peers, heats)

    def record(
        self, job: str, race: Race, work: Work, targets: dict[str, Target], figure: str = "seconds"
    ) -> None:
        """Adds a row for each thread count. `figure` chooses among the times that our job gives."""
        for threads, named in race.heats.items():
            comparisons = []
            for peer in (peer for peer in race.peers if peer.threaded or threads == 1):
                heat = named.get(peer.name)
                result = heat.result(figure if peer.is_ours else "seconds") if heat else None
                comparisons.append(Comparison(peer.name, result, targets.get(peer.name)))
            peak = self.peak(threads)
            floor = max(work.operations / peak.operations, work.bytes / peak.bytes)
            row = Row(job, threads, named["taskdict"].result(figure), floor, comparisons)
            self.report.rows.append(row)
            others = [
                f"{each.peer} {row.speed_up(each):.3g}×" for each in comparisons if each.result
            ]
            print(f"{job}, {threads}: {row.ours.seconds:.4g} s", *others, sep="; ", file=sys.stderr)
