"""The command `run`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import fmean
from typing import Any

from taskdict import _calls, _core
from taskdict._calls import Device, File


class Results(list[dict[str, Any]]):
    """A table with the columns `method`, `setting`, `metric`, `mean` and `values`, one a split.

    It is a list of rows, which `pandas.DataFrame` takes, and it prints as the program's table does.
    """

    folder: Path
    """Holds report.html, metrics.json and the models."""

    def __init__(self, rows: Iterable[dict[str, Any]], folder: Path, text: str) -> None:
        super().__init__(rows)
        self.folder = folder
        self._text = text

    def mean(self, method: str, metric: str | None = None, setting: str = "default") -> float:
        """One entry of the table, by default in its first metric."""
        metric = metric or self[0]["metric"]
        means = {(row["method"], row["metric"], row["setting"]): row["mean"] for row in self}
        if (method, metric, setting) not in means:
            raise KeyError(f"no {metric} of {method} in {setting}; the table has {list(means)}")
        return float(means[method, metric, setting])

    def __repr__(self) -> str:
        return self._text


def run(
    config: File,
    data: File,
    *,
    out: File | None = None,
    settings: Mapping[str, object] | None = None,
    overwrite: bool = False,
    resume: bool = False,
    skip_bad: bool = False,
    cache: File | None = None,
    device: Device = "auto",
    threads: int | None = None,
    verbose: bool | None = None,
) -> Results:
    """Splits the folder `data`, trains each method of the config, and scores it on held-out data.

    `config` is a TOML file or an installed name, such as "shapes", and `settings` changes any of
    its keys. The report and the models go to `out`, or else to a new folder under runs/.
    """
    folder, rows, text = _core.run_experiment(
        _calls.config(config, settings),
        os.fspath(data),
        ("" if out is None else os.fspath(out), overwrite, resume, skip_bad),
        _calls.context(device, threads, cache, verbose),
    )
    table = (
        dict(method=method, setting=setting, metric=metric, mean=fmean(values), values=values)
        for method, setting, metric, values in rows
    )
    return Results(table, folder, text)
