"""Runs every block of each tutorial, in order."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest


def follow(name):
    """The page's Python variables in the end, and what its shell blocks printed."""
    page = (Path(__file__).parents[2] / "docs" / "tutorials" / f"{name}.md").read_text()
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    names, printed = {}, []
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```$", page, re.DOTALL | re.MULTILINE):
        if language == "sh":
            command = ["sh", "-ec", block]
            printed.append(subprocess.check_output(command, env={"PATH": path}, text=True))
        else:
            exec(block, names)
    return names, printed


def test_parts():
    names, (search, lesson) = follow("parts")
    assert "parts/flange/3.obj" in search
    assert "<img" in Path("matches.html").read_text()
    assert any({"parts/cup/0.obj", "cup in millimetres"} <= set(group) for group in names["groups"])
    assert all(
        len({Path(name).parent for name in group if "/" in name}) == 1 for group in names["groups"]
    )
    assert float(re.search(r"^supervised +(\S+)", lesson, re.MULTILINE)[1]) > 0.9


def test_embeddings():
    names, (printed,) = follow("embeddings")
    assert names["accuracy"] > 0.97
    assert names["right"][names["truth"] >= 7].mean() > 0.75
    assert str(names["matches"].ids[0, 0]) in printed


def test_pytorch():
    pytest.importorskip("torch")
    names, _ = follow("pytorch")
    assert names["accuracy"] > 0.95
    assert names["used"] < 12
