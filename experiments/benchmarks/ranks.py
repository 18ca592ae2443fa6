"""The row of descriptor extraction on two ranks against one: the whole command, with its start."""

import sys
from dataclasses import replace
from pathlib import Path

from .bench import Bench, Peer, Trial, Work
from .inputs import labelled_meshes
from .programs import Machine
from .records import Quality, Target

ONE_RANK = "One rank"
MPIRUN = Path(__file__).resolve().parents[1] / "mpirun_here.sh"


def rank_rows(bench: Bench) -> None:
    alone = bench.programs
    if not (alone.folder / "libtaskdict_mpi.so").exists():
        print("ranks: left out, since taskdict was built without MPI", file=sys.stderr)
        return
    together = replace(alone, launcher=[str(MPIRUN), "-n", "2", *alone.launcher])
    meshes = [path for path, _ in labelled_meshes(bench)]
    pairs = f"mesh.eigenpairs={bench.sizes.eigenpairs}"
    command = ("describe", *meshes, "--set", pairs, "--threads", 1, "--overwrite", "--out")
    folders = alone.out / "one-rank", alone.out / "two-ranks"

    def on_one(_: Machine) -> Trial:
        return Trial(alone.whole_command(*command, folders[0]))

    def judge() -> Quality:
        on_one(bench.machine)
        one, two = ({file.name: file.read_bytes() for file in each.iterdir()} for each in folders)
        return Quality("0" if one == two else "differs", one == two)

    def on_two(_: Machine) -> Trial:
        return Trial(together.whole_command(*command, folders[1]), judge)

    race = bench.race(on_two, [Peer(ONE_RANK, on_one)], turns=3, threads=[1])
    work = Work(0, sum(file.stat().st_size for file in (*meshes, *folders[0].iterdir())))
    bench.record(f"Describing {len(meshes)} meshes on 2 ranks", race, work, {ONE_RANK: Target(1.7)})
