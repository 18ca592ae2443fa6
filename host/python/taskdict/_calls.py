"""The context and the config of a call into the core."""

from __future__ import annotations

import inspect
import os
import sys
import threading
import time
import warnings
from collections.abc import Mapping
from numbers import Integral, Real
from typing import TYPE_CHECKING, Literal, TypeAlias, TypeVar

import numpy as np
from tqdm import tqdm

from taskdict import _core
from taskdict._core import InputError

if TYPE_CHECKING:
    from taskdict._core import _Config, _Value

Device: TypeAlias = Literal["auto", "cpu", "cuda"]
File: TypeAlias = str | os.PathLike[str]
Choice = TypeVar("Choice")


def choose(name: str, word: str, choices: Mapping[str, Choice]) -> Choice:
    if not isinstance(word, str) or word not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {word!r}")
    return choices[word]


def warn(message: str) -> None:
    """Points at the nearest caller in the user's own code."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith(("taskdict.", "sklearn.")):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


class Progress:
    """One bar for all the stages of a call. It goes when the call lets go of it."""

    def __init__(self, delay: float) -> None:
        self.due = time.monotonic() + delay
        self.bar: tqdm | None = None
        self.notes: list[str] = []

    def __call__(self, stage: str, done: int, total: int) -> None:
        if time.monotonic() < self.due:
            return
        steps = total if total >= 0 else None
        if self.bar is None:
            self.bar = tqdm(desc=stage, initial=done, total=steps, leave=False)
        elif done == 0:
            self.bar.desc, self.bar.total, self.bar.initial = stage, steps, 0
            self.bar.reset()
        self.bar.update(done - self.bar.n)
        while self.notes:
            tqdm.write(self.notes.pop(0), sys.stderr)

    def note(self, line: str) -> None:
        if time.monotonic() < self.due:
            self.notes.append(line)
        else:
            tqdm.write(line, sys.stderr)


def progress(verbose: bool | None) -> Progress | None:
    """Unless told, only for a call that takes over a second, in a terminal or a notebook."""
    if verbose is not None:
        return Progress(0) if verbose else None
    is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    return Progress(1) if is_watched else None


def context(
    device: Device = "cpu",
    threads: int | None = None,
    cache: File | None = None,
    verbose: bool | None = None,
) -> _core.Context:
    if threads is not None and not (isinstance(threads, Integral) and 1 <= int(threads) <= 1024):
        raise InputError(f"threads must be None or a whole number from 1 to 1024, not {threads!r}")
    return _core.Context(
        choose("device", device, _core.Device.__members__),
        int(threads or 0),
        "" if cache is None else os.fspath(cache),
        warn,
        progress(verbose),
        threading.current_thread() is threading.main_thread(),
    )


def plain_value(key: str, value: object) -> _Value:
    """As one of the types of TOML. The core checks it against the key."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, bool | str):
        return value
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Integral) and abs(int(value)) < 2**63:
        return int(value)
    if isinstance(value, Real):
        return float(value)
    if isinstance(value, list | tuple):
        items = [plain_value(key, item) for item in value]
        if all(type(item) is str for item in items):
            return [str(item) for item in items]
        if len(counts := [item for item in items if type(item) is int]) == len(items):
            return counts
    raise InputError(
        f"{key} must be a flag, a number, text, or a list of words or of whole numbers, "
        f"not {value!r}"
    )


def plain_settings(settings: Mapping[str, object] | None) -> dict[str, object]:
    if settings is not None and not isinstance(settings, Mapping):
        raise TypeError(f"settings must map config keys to values, and is {settings!r}")
    return dict(settings or {})


def config(base: File | None, settings: Mapping[str, object] | None) -> _Config:
    values = {str(key): plain_value(key, value) for key, value in plain_settings(settings).items()}
    return "" if base is None else os.fspath(base), values
