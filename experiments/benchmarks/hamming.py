"""The rows of the search by Hamming distance."""

from functools import partial
from statistics import median

import numpy as np

from .bench import Bench, Peer, Trial, Work, clock, timed
from .inputs import PATCH_SIDE, image_patches
from .programs import Array, Machine
from .records import Quality, Target

BITS = 256
NEAREST = 100
CHECKED = 10  # Queries whose answers are also found by brute force.
MODES = {"Faiss, heap": True, "Faiss, counting": False}


def hashed_patches(count: int) -> Array:
    """The signs of random projections, packed."""
    planes = np.random.default_rng(0).standard_normal((PATCH_SIDE**2, BITS), np.float32)
    blocks = np.array_split(image_patches(count, seed=2), 100)
    return np.concatenate([np.packbits(block @ planes > 0, axis=1) for block in blocks])


def search_row(bench: Bench, codes: Array, queries: Array, repeats: int) -> None:
    programs = bench.programs
    files = {"codes": programs.out / "codes.bin", "queries": programs.out / "queries.bin"}
    codes.tofile(files["codes"])
    queries.tofile(files["queries"])
    words = codes.view(np.uint64)
    expected = [
        np.sort(np.bitwise_count(words ^ query).sum(axis=1))[:NEAREST]
        for query in queries[:CHECKED].view(np.uint64)
    ]
    our_distances: list[Array] = []

    def judge_ours() -> Quality:
        distances, rows = programs.output("distances"), programs.output("rows").astype(int)
        our_distances[:] = distances
        theirs = np.bitwise_count(codes[rows] ^ queries[:, None]).sum(axis=2)
        right = np.array_equal(distances, theirs) and np.array_equal(distances[:CHECKED], expected)
        return Quality("exact" if right else "wrong", right)

    def ours(machine: Machine) -> Trial:
        options = {"bits": BITS, "nearest": NEAREST, "repeats": repeats}
        return Trial(programs.job("search", machine, **files, **options), judge_ours)

    def with_faiss(use_heap: bool, machine: Machine) -> Trial:
        import faiss

        index = faiss.IndexBinaryFlat(BITS)
        index.use_heap = use_heap
        index.add(codes)

        def search() -> tuple[float, Array]:
            clocked = [clock(lambda: index.search(queries, NEAREST)[0]) for _ in range(repeats)]
            return median(seconds for seconds, _ in clocked), clocked[0][1]

        _, (seconds, distances) = timed(search, machine.threads)
        same = np.array_equal(distances, our_distances)
        return Trial({"seconds": seconds}, lambda: Quality("same distances" if same else "differs"))

    peers = [Peer(name, partial(with_faiss, heap), "faiss") for name, heap in MODES.items()]
    # An exclusive or and a count for every 32 bits of every pair.
    work = Work(2 * len(queries) * len(codes) * BITS / 32, codes.nbytes)
    asking = f"{len(queries)} queries" if len(queries) > 1 else "1 query"
    job = f"Hamming top-{NEAREST} of {len(codes):,}, {asking}"
    bench.record(job, bench.race(ours, peers), work, dict.fromkeys(MODES, Target(1, 1.5)))


def hamming_rows(bench: Bench) -> None:
    count, queries = bench.sizes.codes, bench.sizes.queries
    hashes = np.load(bench.cached("hashes", lambda: hashed_patches(count + queries)))
    search_row(bench, hashes[:count], hashes[count:], repeats=1)
    search_row(bench, hashes[:count], hashes[count : count + 1], repeats=51)
