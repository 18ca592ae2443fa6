"""Times taskdict beside its peers, and prints Markdown tables.

The exit status is 1 if a target that must be reached is missed, and 2 if the run fails.
"""

import argparse
import hashlib
import json
import os
import platform
import re
import shlex
import signal
import sys
from collections.abc import Callable
from dataclasses import asdict, replace
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from .bench import Bench
from .binary import encoding_rows, narrow_rows, training_rows
from .classifier import epoch_rows, layer_rows
from .coding import cold_rows, patch_rows, step_rows
from .eigenpairs import eigenpair_rows, point_rows
from .embeddings import command_rows, embedding_rows, largest_rows, online_rows, streaming_rows
from .growth import growth_rows
from .learning import learning_rows
from .network import network_rows
from .programs import BenchmarkError, Programs
from .ranks import rank_rows
from .search import asymmetric_rows, hamming_rows, query_rows
from .sizes import FULL, QUICK
from .tables import markdown

ROOT = Path(__file__).resolve().parents[2]
GROUPS: dict[str, Callable[[Bench], None]] = {
    "cold": cold_rows,
    "patches": patch_rows,
    "embeddings": embedding_rows,
    "largest": largest_rows,
    "command": command_rows,
    "streaming": streaming_rows,
    "online": online_rows,
    "epoch": epoch_rows,
    "layer": layer_rows,
    "fast": network_rows,
    "steps": step_rows,
    "unsupervised": learning_rows,
    "eigenpairs": eigenpair_rows,
    "points": point_rows,
    "ranks": rank_rows,
    "encoding": encoding_rows,
    "hamming": hamming_rows,
    "asymmetric": asymmetric_rows,
    "query": query_rows,
    "narrow": narrow_rows,
    "growth": growth_rows,
    "training": training_rows,
}
CPU_ONLY = ("eigenpairs", "ranks", "hamming", "asymmetric", "query")
PACKAGES = ("numpy", "scipy", "scikit-learn", "spams-bin", "celer", "faiss-cpu", "torch")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="benchmark.sh", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="meshes with labels.csv, or faust-remeshed/, banking77/, usps/")
    add("--rows", nargs="+", choices=GROUPS, default=list(GROUPS), help="default: all")
    add("--skip", nargs="+", choices=GROUPS, default=[], help="`training` takes by far the longest")
    add("--quick", action="store_true", help="tiny sizes; only errors decide the exit status")
    add("--device", choices=("cpu", "cuda"), default="cpu")
    add("--threads", type=int, nargs="+", help="default: 1 2, and all cores beside a GPU")
    add("--turns", type=int, help=f"of each contender; default: {FULL.turns}")
    add("--torch", action="store_true", help="run the PyTorch peers on the CPU too")
    add("--out", type=Path, help="also write the figures to this JSON file")
    add("--work", type=Path, default=ROOT / "build/benchmark", help="keeps the prepared inputs")
    add("--programs", type=Path, default=ROOT / "build", help="the folder of our programs")
    add("--launcher", default="", help="a command that starts them, such as a loader")
    options = parser.parse_args()
    if min(options.threads or [1]) < 1 or (options.turns is not None and options.turns < 1):
        parser.error("--threads and --turns must be at least 1")
    return options


def make_bench(options: argparse.Namespace, scratch: Path) -> Bench:
    faust, on_gpu = options.data / "faust-remeshed", options.device == "cuda"
    meshes = (faust if faust.is_dir() else options.data).resolve()
    sentences = (options.data / "banking77").resolve()
    digits = (options.data / "usps").resolve()
    sizes = QUICK if options.quick else FULL
    key = hashlib.sha256(f"{meshes} {sizes}".encode()).hexdigest()[:8]
    cache = options.work / f"{sizes.name}-{key}"
    cache.mkdir(exist_ok=True)
    return Bench(
        programs=Programs(options.programs.resolve(), shlex.split(options.launcher), scratch),
        meshes=meshes,
        sentences=sentences if sentences.is_dir() else None,
        digits=digits if digits.is_dir() else None,
        configs=ROOT / "configs",
        cache=cache,
        sizes=replace(sizes, turns=options.turns or sizes.turns),
        device=options.device,
        threads=options.threads or ([len(os.sched_getaffinity(0))] if on_gpu else [1, 2]),
        with_torch=options.torch or on_gpu,
    )


def describe_run(bench: Bench) -> dict[str, str]:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    versions = {package.name: package.version for package in metadata.distributions()}
    peaks = [
        f"{peak.operations / 1e9:,.0f} GFLOP/s and {peak.bytes / 1e9:,.0f} GB/s on {n} thread(s)"
        for n, peak in ((threads, bench.peak(threads)) for threads in bench.threads)
    ]
    return {
        "Host": f"{model[1] if model else platform.machine()}, "
        f"{len(os.sched_getaffinity(0))} cores, {memory / 2**30:.0f} GiB",
        "Peak rates": "; ".join(peaks),
        "Packages": ", ".join(f"{name} {versions.get(name, 'absent')}" for name in PACKAGES),
        "Run": f"{bench.meshes.name}, {bench.sizes.name} size, {bench.sizes.turns} turn(s)",
    }


def run(bench: Bench, groups: list[str], out: Path | None) -> None:
    """A late failure loses none of the earlier rows."""
    bench.report.context.update(describe_run(bench))
    try:
        for group in groups:
            GROUPS[group](bench)
            if out:
                out.write_text(json.dumps(asdict(bench.report), indent=2) + "\n")
    finally:
        print(markdown(bench.report))


def main() -> int:
    options = parse_arguments()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that `run` prints its rows.
    skipped = [*options.skip, *(CPU_ONLY if options.device == "cuda" else ())]
    try:
        options.work.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=options.work) as scratch:
            bench = make_bench(options, Path(scratch))
            run(bench, [group for group in options.rows if group not in skipped], options.out)
    except (BenchmarkError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    passed = bench.report.is_accurate() if options.quick else bench.report.meets_targets()
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
