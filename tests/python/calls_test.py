"""What every call does: keys, errors, warnings, threads and signals."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata, resources
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import taskdict
from taskdict import AttributeLearner, InputError, ShapeLearner, _calls, exact_codes


def test_is_an_installed_typed_package():
    assert Path(taskdict.__file__).is_relative_to(sys.prefix)
    assert taskdict.__version__ == metadata.version("taskdict")
    assert {"py.typed", "_core.pyi"} <= {file.name for file in resources.files(taskdict).iterdir()}
    check = "import sys, taskdict; assert not {'sklearn', 'torch'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_the_command_passes_on_its_status(program):
    with pytest.raises(subprocess.CalledProcessError) as failure:
        program("inspect", "absent.off")
    assert failure.value.returncode == 2


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"settings": {"objective.lamda": 1}}, "did you mean objective.lambda"),
        ({"settings": {"split.count": 1}}, "only the program reads it"),
        ({"settings": {"embedding.enabled": 2**70}}, "must be true or false"),
        ({"settings": {"preprocess.blocks": [6, "6"]}}, "preprocess.blocks must be"),
        ({"settings": {"seed": 1}, "random_state": 1}, "both set"),
        ({"max_atoms": 2.5}, "dictionary.max_atoms must be a whole number"),
        ({"config": "atributes"}, "nearest installed ones are attributes"),
        ({"config": "shapes"}, "is a config for shapes"),
        ({"device": "gpu"}, "device must be one of auto, cpu, cuda"),
        ({"threads": -1}, "threads must be"),
    ],
)
def test_names_a_bad_parameter(blobs, parameters, message):
    with pytest.raises(InputError, match=message):
        AttributeLearner(**parameters).fit(*blobs)


def test_reads_a_config_file_under_the_settings(blobs):
    Path("own.toml").write_text('base = "attributes-paper"\nobjective = {ridge = 2, lambda = 3}')
    settings = {"objective.lambda": 0.5, "preprocess.blocks": np.array([4, 8])}
    found = AttributeLearner(config=Path("own.toml"), settings=settings).fit(*blobs).settings_
    keys = "embedding.enabled", "objective.ridge", "objective.lambda", "preprocess.blocks"
    assert [found[key] for key in keys] == [False, 2, 0.5, [4, 8]]


def test_the_usual_config_is_not_hidden_by_a_file_of_its_name(blobs):
    Path("attributes").write_text("black white stripes")
    assert AttributeLearner().fit(*blobs).settings_["embedding.enabled"]


def test_quotes_a_name_that_is_not_utf8():
    with pytest.raises(InputError, match=r"\\xff.off"):
        taskdict.read_mesh(os.fsdecode(b"\xff.off"))


def test_warns_at_the_caller_and_can_be_made_to_raise(blobs):
    learner = AttributeLearner(settings={"relatedness.source": "neighbours"})
    with pytest.warns(UserWarning, match="has no effect") as caught:
        learner.fit(*blobs)
    assert caught[0].filename == __file__
    with pytest.raises(UserWarning):
        learner.fit(*blobs)


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_from_another_thread_stops_a_fit(described, threads):
    """The fit would take hours, and the other thread can run only while the GIL is released."""
    settings = {"dictionary.iterations": 1, "training.adam.steps": 10**8}
    learner = ShapeLearner(settings=settings, threads=threads)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        learner.fit(*described)
    signal.signal(signal.SIGINT, previous)
    assert not hasattr(learner, "dictionary_")
    learner.set_params(**{"training.adam.steps": 1}).fit(*described)


def test_prints_progress_only_when_asked(described, capfd):
    learner = ShapeLearner(method="vq", settings={"dictionary.iterations": 1}).fit(described[0])
    assert capfd.readouterr() == ("", "")
    learner.set_params(verbose=True, threads=2).transform(described[0])
    assert "encoding:" in capfd.readouterr().err


def test_a_long_call_shows_a_bar_in_a_terminal_and_in_a_notebook(monkeypatch, capsys):
    assert _calls.progress(None) is None
    with monkeypatch.context() as terminal:
        terminal.setattr(sys.stderr, "isatty", lambda: True)
        assert _calls.progress(None) is not None
        assert _calls.progress(False) is None
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    progress = _calls.progress(None)
    progress("short", 0, 4)
    progress.note("a choice")
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(time, "monotonic", lambda: progress.due)
    progress("long", 3, 4)
    progress("next", 0, 9)
    shown = capsys.readouterr().err
    assert all(text in shown for text in ("long:  75%", "next:   0%", "0/9", "a choice\n"))


def test_threads_change_no_bit_and_may_call_at_once(blobs):
    def fit(threads):
        return AttributeLearner(threads=threads).fit(*blobs).dictionary_

    with ThreadPoolExecutor(3) as pool:
        for dictionary in pool.map(fit, [1, 2, 3]):
            assert_array_equal(dictionary, fit(None))


def test_works_in_a_forked_child(problem):
    codes = exact_codes(*problem, threads=2)
    if (child := os.fork()) == 0:
        try:
            signal.alarm(60)
            os._exit(0 if np.array_equal(exact_codes(*problem, threads=2), codes) else 1)
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0


def test_leaves_the_systems_openblas_and_the_signals_alone():
    script = """
import ctypes, signal
blas = ctypes.CDLL("libopenblas.so.0", ctypes.RTLD_GLOBAL)
blas.openblas_set_num_threads(3)
import numpy, sklearn.base
def caught():
    return [line for line in open("/proc/self/status") if line.startswith(("SigIgn", "SigCgt"))]
before = caught()
import taskdict
taskdict.AttributeLearner(threads=2).fit(numpy.random.rand(60, 8), numpy.arange(60) % 3)
print(blas.openblas_get_num_threads(), caught() == before)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "3 True\n"


def test_the_manual_runs(figures):
    Path("meshes").symlink_to(figures)
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text()
    blocks = [part.split("```")[0] for part in page.split("```python\n")[1:]]
    assert len(blocks) >= 3
    exec("\n".join(blocks), {})
