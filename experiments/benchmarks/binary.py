"""The rows of the binary dictionary, on generated features."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from .bench import Bench, Peer, Trial, Work, deadline
from .generated import class_features
from .programs import Array, Machine
from .records import Growth, Quality, Result, Target

PRODUCT = "Product AᵀX"
GREEDY = "PyTorch greedy"
PAPER = "attributes-paper"
LEAST_LEAD = 5  # Of the accuracy over chance, in standard errors.
NARROW_COLUMNS = 128
NARROW_CLASSES = 100
MOST_MEMORY = 3  # In sizes of the features.


def feature_folder(bench: Bench, rows: int) -> Path:
    """With held-out samples of the same classes beside the features."""
    sizes, folder = bench.sizes, bench.cache / f"features-{rows}"
    if not (folder / "labels.txt").exists():
        features, labels = class_features(rows + sizes.held_out, sizes.columns, sizes.classes, 0)
        folder.mkdir(exist_ok=True)
        np.save(folder / "features.npy", features[:rows])
        np.savez(folder / "held-out.npz", features=features[rows:], labels=labels[rows:])
        np.savetxt(folder / "labels.txt", labels[:rows], fmt="%d")
    return folder


def machine_flags(machine: Machine) -> tuple[object, ...]:
    return "--device", machine.device, "--threads", machine.threads, "--overwrite"


def train(bench: Bench, config: str, rows: int, machine: Machine, model: Path) -> dict[str, Any]:
    bounds = [f"--set=dictionary.{end}_atoms={bench.sizes.bits}" for end in ("min", "max")]
    files = (
        bench.configs / f"{config}.toml",
        "--data",
        feature_folder(bench, rows),
        "--out",
        model,
    )
    return bench.programs.taskdict("train", *files, *bounds, *machine_flags(machine))


def product(bench: Bench, rows: int) -> Peer:
    def run(machine: Machine) -> Trial:
        shape = {"rows": rows, "depth": bench.sizes.columns, "columns": bench.sizes.bits}
        return Trial(bench.programs.job("product", machine, **shape, warm_ups=int(bench.on_gpu)))

    return Peer(PRODUCT, run)


def encoding_rows(bench: Bench) -> None:
    programs, rows, model = bench.programs, bench.sizes.features // 10, bench.cache / "binary.model"
    if not model.exists():
        train(bench, PAPER, rows, bench.machine, model)

    def preprocessed() -> Array:
        features = f"{feature_folder(bench, rows)}/held-out.npz:features"
        programs.job("preprocess", bench.machine, model=model, features=features)
        return programs.output("samples")

    path = bench.cached("binary-samples", preprocessed)
    stored = np.load(model)
    atoms, centred = stored["dictionary"], np.load(path) - stored["offset"]
    figures: dict[str, Any] = {}
    without_atoms = (
        np.square(centred - stored["usage"] @ atoms).sum() / np.square(np.load(path)).sum()
    )

    def quality(codes: Array) -> Quality:
        left = np.square(centred - codes @ atoms).sum() / np.square(np.load(path)).sum()
        return Quality(f"residual {left:.4f}", bool(left < without_atoms))

    def ours(machine: Machine) -> Trial:
        warm_ups = int(machine.device == "cuda")
        figures.update(programs.job("bits", machine, model=model, samples=path, warm_ups=warm_ups))
        return Trial(dict(figures), lambda: quality(programs.output("codes")))

    def with_torch(machine: Machine) -> Trial:
        from .torch_peers import Greedy, timed_on

        encoder = Greedy(centred, atoms, stored["usage"], figures["ridge"], machine.device)
        seconds, codes = timed_on(machine, encoder.encode)
        return Trial({"seconds": seconds}, lambda: quality(codes))

    (n, d), k = centred.shape, len(atoms)
    peers = [product(bench, n), *bench.cpu_path(ours)]
    peers += [Peer(GREEDY, with_torch, "torch")] if bench.with_torch else []
    targets = {} if bench.on_gpu else {PRODUCT: Target(1 / 3, 1 / 1.5)}
    job = f"Binary codes of {n:,} × {d:,}, {k:,} bits"
    bench.record(job, bench.race(ours, peers, 3), Work(2 * n * d * k, 4 * d * (n + k)), targets)


def training_row(bench: Bench, config: str, rows: int) -> Result:
    """At full size, against its targets; at a smaller one, on every number of threads."""
    sizes, is_full = bench.sizes, rows == bench.sizes.features
    model, answers = bench.programs.out / "model", bench.programs.out / "answers.txt"
    held_out, feature_bytes = feature_folder(bench, rows) / "held-out.npz", 4 * rows * sizes.columns

    def judge(figures: dict[str, Any]) -> Quality:
        files = (model, f"{held_out}:features", "--out", answers)
        bench.programs.taskdict("predict", *files, *machine_flags(bench.machine))
        accuracy = np.mean(np.loadtxt(answers, int) == np.load(held_out)["labels"])
        chance = 1 / sizes.classes
        lead = (accuracy - chance) / np.sqrt(chance * (1 - chance) / sizes.held_out)
        memory = figures["peak_bytes"] / feature_bytes
        # Small features weigh less than the program and its model.
        fits = memory <= MOST_MEMORY or not is_full or sizes.name == "quick" or bench.on_gpu
        text = f"accuracy {100 * accuracy:.1f}%, memory {memory:.2f}×"
        return Quality(
            text,
            fits and bool(lead > LEAST_LEAD) and figures["atoms"] == sizes.bits,
        )

    def ours(machine: Machine) -> Trial:
        figures = train(bench, config, rows, machine, model)
        return Trial(
            {key: figures[key] for key in ("seconds", "peak_bytes")}, lambda: judge(figures)
        )

    limit = deadline("H100 target", 30)
    peers = [product(bench, rows)]
    if bench.on_gpu:
        peers += [limit] if is_full else bench.cpu_path(ours)
    targets = {limit.name: Target(1)} if bench.on_gpu else {PRODUCT: Target(1 / 60, 1 / 25)}
    race = bench.race(ours, peers, 1, [bench.machine.threads] if is_full else [])
    # Under the embedding, the features have only to be mapped to the classes.
    outputs = sizes.bits if config == PAPER else min(sizes.bits, sizes.classes)
    work = Work(2 * rows * sizes.columns * outputs, feature_bytes)
    job = f"Binary training on {rows:,} × {sizes.columns:,}, {config}.toml"
    bench.record(job, race, work, targets if is_full else {})
    return race.heats[bench.machine.threads]["taskdict"].result()


def training_rows(bench: Bench) -> None:
    rows = bench.sizes.features
    for config in ("attributes", PAPER):
        small, large = training_row(bench, config, rows // 10), training_row(bench, config, rows)
        sizes = f"{rows // 10:,} → {rows:,} samples"
        bench.report.growth.append(Growth(f"Binary training, {config}.toml", sizes, small, large))


def narrow_rows(bench: Bench) -> None:
    """Many samples of few features, as embeddings are, with the default number of bits."""
    programs, folder = bench.programs, bench.cache / "narrow"
    rows, columns = bench.sizes.features, min(NARROW_COLUMNS, bench.sizes.columns)
    classes = min(NARROW_CLASSES, bench.sizes.classes)
    features, labels = class_features(rows + bench.sizes.held_out, columns, classes, 0)
    folder.mkdir(exist_ok=True)
    np.save(folder / "features.npy", features[:rows])
    np.savetxt(folder / "labels.txt", labels[:rows], fmt="%d")
    np.save(folder / "held-out.npy", features[rows:])
    model, answers = programs.out / "model", programs.out / "answers.txt"

    def judge() -> Quality:
        files = (model, folder / "held-out.npy", "--out", answers)
        programs.taskdict("predict", *files, *machine_flags(bench.machine))
        accuracy = np.mean(np.loadtxt(answers, int) == labels[rows:])
        return Quality(f"accuracy {100 * accuracy:.1f}%", bool(accuracy > 1.5 / classes))

    def embedding(kind: str, machine: Machine) -> Trial:
        files = (bench.configs / "attributes.toml", "--data", folder, "--out", model)
        flags = (f"--set=embedding.kind={kind}", *machine_flags(machine))
        return Trial(programs.whole_command("train", *files, *flags), judge)

    peer = Peer("Our kernel embedding", partial(embedding, "kernel"))
    race = bench.race(partial(embedding, "polynomial"), [peer], 1, [bench.machine.threads])
    work = Work(2 * rows * columns * classes, 4 * rows * columns)
    bench.record(f"Binary training on {rows:,} × {columns}", race, work, {peer.name: Target(4)})
