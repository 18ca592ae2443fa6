"""Starts our two programs."""

import json
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class BenchmarkError(Exception):
    """The benchmark cannot go on."""


@dataclass(frozen=True)
class Machine:
    device: str
    threads: int


@dataclass(frozen=True)
class Programs:
    folder: Path
    launcher: list[str]
    out: Path  # Each job overwrites the outputs of the last.

    def job(self, name: str, machine: Machine, /, **arguments: object) -> dict[str, Any]:
        """The figures of a job of jobs/main.cpp, which by default runs once."""
        given = {"warm_ups": 0, "repeats": 1, "out": self.out, **vars(machine), **arguments}
        return self._run("taskdict_benchmarks", name, *(f"{k}={v}" for k, v in given.items()))

    def output(self, name: str) -> Array:
        array: Array = np.load(self.out / f"{name}.npy")
        return array

    def taskdict(self, *words: object) -> dict[str, Any]:
        return self._run("taskdict", *words, "--json")

    def whole_command(self, *words: object) -> dict[str, Any]:
        """With the seconds from its start to its exit, in the place of any that it reports."""
        figures = self.taskdict(*words)
        return {**figures, "seconds": figures["wall_seconds"]}

    def _run(self, program: str, *words: object) -> dict[str, Any]:
        command = [*self.launcher, str(self.folder / program), *map(str, words)]
        watch = [sys.executable, "-I", "-S", str(Path(__file__).with_name("watch.py"))]
        done = subprocess.run(watch + command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise BenchmarkError(f"{shlex.join(command)} failed:\n{done.stderr[-2000:]}")
        *lines, last = done.stdout.splitlines()
        seconds, peak = map(float, last.split())
        watched = {"seconds": seconds, "wall_seconds": seconds, "peak_bytes": peak}
        return {**watched, **json.loads("\n".join(lines))}
