"""The `taskdict` command. It is a package apart, so that starting it imports no NumPy."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    program = Path(__file__).parents[1] / "taskdict" / "bin" / "taskdict"
    # Python ignores these two, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, [str(program), *sys.argv[1:]])
