import os
import subprocess
import sys

import pytest

from artjudge.painter import first_run
from artjudge.painter.media import DEFAULT_STYLES

LOOP = """
import sys
import part
from artjudge.painter.strokes.kernels import compiled
loop = compiled(lambda record: part.scaled(record.first))
print(loop(part.Record(1, 2)), sum(loop.stats.cache_hits.values()), "scipy.linalg" in sys.modules)
"""
PART = """
from collections import namedtuple
from artjudge.painter.strokes.kernels import helper
Record = namedtuple("Record", "{fields}")
GAIN = {gain}
@helper
def scaled(value):
    "{docstring}"
    return value * GAIN
"""


@pytest.fixture
def run(tmp_path):
    """Run a loop whose helper is in another file.

    Prints its value, its cache hits, and whether the compiler's imports were made.
    """
    (tmp_path / "loop.py").write_text(LOOP)

    def run(gain=1, fields="first second", docstring="", **environment):
        (tmp_path / "part.py").write_text(PART.format(**locals()))
        command = [sys.executable, "-B", tmp_path / "loop.py"]
        return subprocess.check_output(command, env=os.environ | environment, text=True).strip()

    return run


def test_a_loop_is_cached_until_code_that_it_uses_changes(run):
    assert run() == "1 0 True"
    assert run(docstring="Reworded.") == "1 1 False"
    assert run(gain=3) == "3 0 True"
    assert run(fields="second first") == "2 0 True"


def test_a_second_process_runs_once_for_a_medium(tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    monkeypatch.setattr(first_run, "cache_folder", lambda: tmp_path)
    statuses = []
    for _ in range(2):
        with first_run.compiling_renderer("oil", DEFAULT_STYLES["oil"]) as wait:
            statuses.append(wait())
    assert statuses == [0, None]


@pytest.mark.parametrize("medium", DEFAULT_STYLES)
def test_the_second_process_can_render_every_tool_of_a_style(medium):
    first_run.try_tools(medium, *{p.tool for p in DEFAULT_STYLES[medium].passes.values()})


def test_a_loop_runs_where_nothing_can_be_written(run, tmp_path):
    (blocked := tmp_path / "__pycache__").touch()
    places = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(blocked))
    assert run(**places) == "1 0 True"


def test_painting_imports_no_slow_library_that_it_does_not_need():
    script = "import sys, artjudge.api.paint; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    slow = {"scipy.ndimage", "scipy.linalg", "skimage", "sklearn", "torch", "onnxruntime"}
    assert not (slow | {"artjudge.eval", "artjudge.recognizer"}) & set(loaded)
