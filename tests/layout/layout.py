"""Checks that includes go one way, and that no type name stands for two types.

Run it from the project's root. It prints each fault, and fails if there is one.
"""

import re
import sys
from collections import defaultdict
from pathlib import Path

# A subject may include those of any later layer, and none of its own.
LAYERS = [
    {"cli", "python", "benchmarks", "examples", "library"},
    {"runner", "api"},
    {"protocols", "baselines", "report", "datasets"},
    {"pipeline"},
    {"learn"},
    {"backend", "geometry", "search"},
    {"io", "linalg"},
    {"core", "cuda"},
    {"kernels"},
]
DEPTH = {subject: depth for depth, layer in enumerate(LAYERS) for subject in layer}
INCLUDE_ROOTS = ["host", "experiments", "kernels", "host/core/include", "host/api/include"]
INCLUDE = re.compile(r'^#include ["<](.+)[">]', re.MULTILINE)
# At the start of a line, and so not inside a class or a function.
TYPE = re.compile(
    r"^(?:(?:struct|class|enum class) (?:TASKDICT_API )?(\w+)(?: final)?(?: : .*)? \{"
    r"|using (\w+) =\s+([^;]*);)",
    re.MULTILINE,
)


def subject_of(path):
    return path.parts[1] if path.parts[0] in ("host", "experiments") else path.parts[0]


def may_include(source, header):
    own, other = subject_of(source), subject_of(header)
    if own == other:
        return True
    if source.parts[0] == "host" and header.parts[0] == "experiments":
        return False
    if own in ("python", "examples"):
        return "include" in header.parts
    return DEPTH[own] < DEPTH[other]


def faults(root):
    definitions = defaultdict(dict)
    for top in ("host", "experiments", "kernels", "cuda"):
        for path in sorted((root / top).rglob("*")):
            if path.suffix not in (".cpp", ".hpp", ".inc", ".cu", ".cuh"):
                continue
            source, text = path.relative_to(root), path.read_text(encoding="utf-8")
            if subject_of(source) not in DEPTH:
                yield f"{source}: its folder is no subject"
                continue
            for name in INCLUDE.findall(text):
                for folder in [source.parent, *INCLUDE_ROOTS]:
                    if (root / folder / name).is_file():
                        header = (root / folder / name).resolve().relative_to(root)
                        if not may_include(source, header):
                            yield f"{source}: includes {header}"
                        break
            for name, alias, meaning in TYPE.findall(text):
                definitions[name or alias][meaning or source] = source
    for name, meanings in sorted(definitions.items()):
        if len(meanings) > 1:
            yield f"{name} is defined in " + " and ".join(map(str, meanings.values()))


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path.cwd().resolve())) or None)
