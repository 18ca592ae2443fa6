import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import taskdict


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def program():
    """Runs the command that pip has installed, and returns its JSON."""

    def run(*arguments, settings=None):
        keys = [f"--set={key}={json.dumps(value)}" for key, value in (settings or {}).items()]
        command = [Path(sys.executable).with_name("taskdict"), *map(str, arguments), *keys]
        return json.loads(subprocess.check_output([*command, "--json"]))

    return run


@pytest.fixture(scope="session")
def figures(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("figures")
    program("figures", "--identities", 2, "--poses", 4, "--out", folder, "--overwrite")
    return folder


@pytest.fixture(scope="session")
def described(figures):
    files, labels = taskdict.list_shapes(figures)
    return taskdict.describe(files, settings={"mesh.eigenpairs": 20}), labels


@pytest.fixture
def blobs():
    """Rows around four centres, and the number of each row's centre."""
    generator = np.random.default_rng(0)
    classes = np.arange(160) % 4
    return 3 * generator.normal(size=(4, 12))[classes] + generator.normal(size=(160, 12)), classes


@pytest.fixture
def problem():
    """Signals, and a dictionary of unit atoms."""
    generator = np.random.default_rng(1)
    atoms = generator.normal(size=(9, 6))
    return generator.normal(size=(30, 6)), atoms / np.linalg.norm(atoms, axis=1, keepdims=True)
