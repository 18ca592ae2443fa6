"""A report as Markdown."""

from collections.abc import Iterable, Iterator

from .records import TWO_THREADS, Comparison, Growth, Report, Row

SPEED_COLUMNS = (
    "Job|Threads|taskdict|Error|Floor|Against|Its time|Its error|Speed-up|Must reach|Aim|Verdict"
)
GROWTH_COLUMNS = "Job|Size|Time|Growth|The job needs|Peak memory|Growth|Verdict"


def rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def duration(seconds: float) -> str:
    return f"{rounded(seconds)} s" if seconds >= 1 else f"{rounded(1000 * seconds)} ms"


def table(columns: str, lines: Iterable[list[str]]) -> str:
    names = columns.split("|")
    body = [f"| {' | '.join(cells)} |" for cells in lines]
    return "\n".join([f"| {' | '.join(names)} |", "|---" * len(names) + "|", *body]) if body else ""


def comparison_cells(row: Row, comparison: Comparison) -> list[str]:
    result, target, speed_up = comparison.result, comparison.target, row.speed_up(comparison)
    cells = [comparison.peer, "absent", "", ""]
    if result:
        ratio = f"{rounded(speed_up)}×" if speed_up >= 1 else f"{rounded(1 / speed_up)}× the time"
        cells[1:] = duration(result.seconds), result.quality.text, ratio
    if not target:
        return [*cells, "", "", "" if row.meets(comparison) else "**missed**"]
    for bound in (target.must, target.aim):
        cells.append("" if not bound else f"{bound:g}×" if bound >= 1 else f"≤ {1 / bound:g}×")
    verdict = "met, and the aim" if target.aim and speed_up >= target.aim else "met"
    return [*cells, verdict if row.meets(comparison) else "**missed**"]


def speed_lines(rows: list[Row]) -> Iterator[list[str]]:
    for index, row in enumerate(rows):
        job = "" if index > 0 and rows[index - 1].job == row.job else row.job
        ours = [job, str(row.threads), duration(row.ours.seconds), row.ours.quality.text]
        ours.append(duration(row.floor))
        for comparison in row.comparisons:
            yield ours + comparison_cells(row, comparison)
            ours = [""] * len(ours)


def growth_line(growth: Growth) -> list[str]:
    small, large = growth.small, growth.large
    return [
        growth.job,
        growth.sizes,
        f"{duration(small.seconds)} → {duration(large.seconds)}",
        f"{large.seconds / small.seconds:.1f}×",
        f"{growth.needed:.1f}×",
        f"{small.peak_bytes / 1e6:,.0f} → {large.peak_bytes / 1e6:,.0f} MB",
        f"{large.peak_bytes / small.peak_bytes:.1f}×" if small.peak_bytes else "",
        "met" if growth.is_met() else "**missed**",
    ]


def markdown(report: Report) -> str:
    threads = [
        [job, f"{gain:.2f}×", "met" if gain >= TWO_THREADS else "**missed**"]
        for job, gain in report.thread_speed_ups().items()
    ]
    parts = [
        "\n".join(f"- {name}: {text}" for name, text in report.context.items()),
        table(SPEED_COLUMNS, speed_lines(report.rows)),
        table(f"Job|Two threads against one|Must reach {TWO_THREADS}×", threads),
        table(GROWTH_COLUMNS, map(growth_line, report.growth)),
    ]
    return "\n\n".join(part for part in parts if part)
