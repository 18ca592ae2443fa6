"""The rows of the two scans of binary codes, and of a whole query."""

from functools import partial
from statistics import median

import numpy as np

from .bench import Bench, Peer, Trial, Work, clock, deadline, timed
from .generated import class_features
from .inputs import PATCH_SIDE, image_patches
from .programs import Array, Machine
from .records import Quality, Target

BITS = 256
NEAREST = 100
CHECKED = 10  # Queries whose answers are also found by brute force.
FAST_SCAN = "Faiss, PQ fast scan"
SPARE_BYTES = 60e6  # That a query may take beside the codes.
MODES = {"Faiss, heap": True, "Faiss, counting": False}


def hashed_patches(count: int) -> Array:
    """The signs of random projections, packed."""
    planes = np.random.default_rng(0).standard_normal((PATCH_SIDE**2, BITS), np.float32)
    blocks = np.array_split(image_patches(count, seed=2), 100)
    return np.concatenate([np.packbits(block @ planes > 0, axis=1) for block in blocks])


def count_of(queries: Array) -> str:
    return f"{len(queries)} queries" if len(queries) > 1 else "1 query"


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
    job = f"Hamming top-{NEAREST} of {len(codes):,}, {count_of(queries)}"
    bench.record(job, bench.race(ours, peers), work, dict.fromkeys(MODES, Target(1, 1.5)))


def hamming_rows(bench: Bench) -> None:
    count, queries = bench.sizes.codes, bench.sizes.queries
    hashes = np.load(bench.cached("hashes", lambda: hashed_patches(count + queries)))
    search_row(bench, hashes[:count], hashes[count:], repeats=1)
    search_row(bench, hashes[:count], hashes[count : count + 1], repeats=51)


def asymmetric_row(bench: Bench, codes: Array, queries: Array, repeats: int) -> None:
    """Atoms are the axes, so the reconstructions are the signs, but for a factor each."""
    programs = bench.programs
    scales = np.random.default_rng(0).uniform(0.9, 1.1, len(codes)).astype(np.float32)
    weights = np.rint(-1e5 * np.c_[2 * queries, -queries.sum(axis=1)]).astype(np.int32)
    files = {name: programs.out / f"{name}.bin" for name in ("codes", "weights", "scales")}
    for array, path in zip((codes, weights, scales), files.values(), strict=True):
        array.tofile(path)
    bytes_as_bits = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], 1, bitorder="little")

    def brute_force(query: Array) -> Array:
        tables = query[:-1].reshape(-1, 8) @ bytes_as_bits.T
        sums = query[-1] + sum(table[byte] for table, byte in zip(tables, codes.T, strict=True))
        return np.argsort(scales * sums.astype(np.float32), kind="stable")[:NEAREST]

    expected = [brute_force(query) for query in weights[:CHECKED]]

    def judge_ours() -> Quality:
        right = np.array_equal(programs.output("rows")[:CHECKED], expected)
        return Quality("exact" if right else "wrong", right)

    def ours(machine: Machine) -> Trial:
        options = {"bits": BITS, "nearest": NEAREST, "repeats": repeats}
        return Trial(programs.job("weighted", machine, **files, **options), judge_ours)

    def with_faiss(machine: Machine) -> Trial:
        import faiss

        plain = faiss.IndexPQ(BITS, BITS // 4, 4, faiss.METRIC_INNER_PRODUCT)
        signs = np.tile(2.0 * bytes_as_bits[:16, :4] - 1, (BITS // 4, 1)).astype(np.float32)
        faiss.copy_array_to_vector(signs.ravel(), plain.pq.centroids)
        plain.is_trained = True
        plain.add_sa_codes(codes)
        index = faiss.IndexPQFastScan(plain)

        def search() -> float:
            return median(clock(lambda: index.search(queries, NEAREST))[0] for _ in range(repeats))

        return Trial({"seconds": timed(search, machine.threads)[1]}, lambda: Quality("approximate"))

    # A look-up and an addition for every 4 bits of every pair, of which a float32 lane does four.
    work = Work(2 * len(queries) * len(codes) * BITS / 16, codes.nbytes + scales.nbytes)
    job = f"Asymmetric top-{NEAREST} of {len(codes):,}, {count_of(queries)}"
    race = bench.race(ours, [Peer(FAST_SCAN, with_faiss, "faiss")])
    bench.record(job, race, work, {FAST_SCAN: Target(0.7, 1.5)})


def asymmetric_rows(bench: Bench) -> None:
    count, asked = bench.sizes.codes, bench.sizes.queries
    codes = np.load(bench.cached("hashes", lambda: hashed_patches(count + asked)))[:count]
    planes = np.random.default_rng(0).standard_normal((PATCH_SIDE**2, BITS), np.float32)
    # `hashed_patches` packs each byte from its highest bit.
    queries = (image_patches(asked, seed=3) @ planes).reshape(asked, -1, 8)[:, :, ::-1]
    queries = queries.reshape(asked, BITS).astype(np.float32)
    asymmetric_row(bench, codes, queries, repeats=1)
    asymmetric_row(bench, codes, queries[:1], repeats=51)


def query_rows(bench: Bench) -> None:
    programs, count, folder = bench.programs, bench.sizes.codes, bench.cache / "collection"
    index, query = folder / "index", folder / "query.npy"
    if not index.exists():
        features, labels = class_features(count + 1, 64, 20, 0)
        taught = count // 200
        folder.mkdir(exist_ok=True)
        np.save(folder / "features.npy", features[:taught])
        np.savetxt(folder / "labels.txt", labels[:taught], fmt="%d")
        np.save(folder / "entries.npy", features[:count])
        np.save(query, features[count:])
        bounds = [f"--set=dictionary.{end}_atoms={BITS}" for end in ("min", "max")]
        files = (bench.configs / "attributes.toml", "--data", folder, "--out", folder / "model")
        programs.taskdict("train", *files, *bounds, "--overwrite")
        programs.taskdict("index", folder / "model", folder / "entries.npy", "--out", index)
    code_bytes = count * BITS // 8

    def ours(machine: Machine) -> Trial:
        figures = programs.whole_command("query", index, query, "--threads", machine.threads)
        peak = figures["peak_bytes"]
        quality = Quality(f"{peak / 1e6:.0f} MB", peak <= code_bytes + SPARE_BYTES)
        return Trial(figures, lambda: quality)

    limit = deadline("0.1 s", 0.1)
    job = f"Whole command: one query of {count:,} entries"
    bench.record(job, bench.race(ours, [limit]), Work(0, code_bytes), {limit.name: Target(1)})
