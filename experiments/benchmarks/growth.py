"""Time and memory of the shape method's jobs at ten times the size."""

from collections.abc import Callable
from functools import partial

from . import inputs
from .bench import Bench, Contender, Trial
from .coding import RATES, STEPS, shape_arguments
from .eigenpairs import Eigenproblem, write_finer_mesh
from .inputs import SIHKS
from .programs import Machine
from .records import Growth, Result


def measure(bench: Bench, ours: Contender) -> Result:
    threads = bench.machine.threads
    return bench.race(ours, [], turns=3, threads=[threads]).heats[threads]["taskdict"].result()


def grow(
    bench: Bench, job: str, size: int, unit: str, run: Callable[[int, Machine], Trial]
) -> None:
    small, large = (measure(bench, partial(run, count)) for count in (size, 10 * size))
    bench.report.growth.append(Growth(job, f"{size:,} → {10 * size:,} {unit}", small, large))


def grow_mesh(bench: Bench) -> None:
    mesh, finer = inputs.labelled_meshes(bench)[0][0], bench.cache / "finer.off"
    write_finer_mesh(mesh, finer)
    small, large = Eigenproblem(bench, mesh), Eigenproblem(bench, finer)
    sizes = f"{len(small.areas):,} → {len(large.areas):,} vertices"
    results = measure(bench, small.ours), measure(bench, large.ours)
    needed = large.work().operations / small.work().operations
    bench.report.growth.append(Growth(f"{small.pairs} eigenpairs", sizes, *results, needed))


def growth_rows(bench: Bench) -> None:
    job = bench.programs.job

    def code(count: int, machine: Machine) -> Trial:
        signals, atoms = inputs.signals(bench, SIHKS, count), inputs.dictionary(bench, SIHKS)
        return Trial(
            job("code", machine, signals=signals, dictionary=atoms, **SIHKS.weights, warm_ups=1)
        )

    def step(shapes: int, machine: Machine) -> Trial:
        arguments = shape_arguments(bench, SIHKS, shapes // 3)
        return Trial(job("steps", machine, **arguments, rate=RATES[-1], steps=STEPS))

    def encode(shapes: int, machine: Machine) -> Trial:
        return Trial(job("bags", machine, **shape_arguments(bench, SIHKS, shapes // 3), warm_ups=1))

    if not bench.on_gpu:
        grow_mesh(bench)
    grow(bench, "Codes of SI-HKS, cold", bench.sizes.signals // 10, "signals", code)
    grow(bench, f"Training step of {RATES[-1]}", 3 * bench.sizes.triplets, "shapes", step)
    grow(bench, "Encoding shapes", 3 * bench.sizes.triplets, "shapes", encode)
