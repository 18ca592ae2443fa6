"""What a run measures, and which of it meets its targets."""

from dataclasses import dataclass, field

TWO_THREADS = 1.7  # The least speed-up over one.


@dataclass(frozen=True)
class Quality:
    text: str = ""
    acceptable: bool = True


@dataclass(frozen=True)
class Result:
    seconds: float
    quality: Quality
    peak_bytes: float = 0


@dataclass(frozen=True)
class Target:
    """Speed-ups over a peer. Below 1, they allow a multiple of its time."""

    must: float
    aim: float | None = None


@dataclass(frozen=True)
class Comparison:
    peer: str
    result: Result | None  # None if the peer is not installed.
    target: Target | None


@dataclass(frozen=True)
class Row:
    job: str
    threads: int
    ours: Result
    floor: float
    comparisons: list[Comparison]

    def speed_up(self, comparison: Comparison) -> float:
        return comparison.result.seconds / self.ours.seconds if comparison.result else 0

    def meets(self, comparison: Comparison) -> bool:
        must = comparison.target.must if comparison.target else 0
        return self.ours.quality.acceptable and self.speed_up(comparison) >= must


@dataclass(frozen=True)
class Growth:
    """A job at one size, and at ten times that."""

    job: str
    sizes: str
    small: Result
    large: Result
    needed: float = 10  # The growth of the operations that the job needs.
    most_bytes: float = float("inf")

    def is_met(self) -> bool:
        """With a quarter to spare, for the larger size's leaving the cache."""
        limit = 1.25 * self.needed
        fits = self.large.peak_bytes <= min(limit * self.small.peak_bytes, self.most_bytes)
        return fits and self.large.seconds <= limit * self.small.seconds


@dataclass
class Report:
    context: dict[str, str] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)
    growth: list[Growth] = field(default_factory=list)

    def thread_speed_ups(self) -> dict[str, float]:
        one = {row.job: row.ours.seconds for row in self.rows if row.threads == 1}
        two = {row.job: row.ours.seconds for row in self.rows if row.threads == 2}
        return {job: one[job] / two[job] for job in one if job in two}

    def is_accurate(self) -> bool:
        return all(row.ours.quality.acceptable for row in self.rows)

    def meets_targets(self) -> bool:
        fast = all(row.meets(each) for row in self.rows for each in row.comparisons)
        parallel = all(gain >= TWO_THREADS for gain in self.thread_speed_ups().values())
        return self.is_accurate() and fast and parallel and all(map(Growth.is_met, self.growth))
