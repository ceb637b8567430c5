import os
import shutil
import subprocess
import sys

import pytest

from artjudge.painter import first_run
from artjudge.painter.planners import stroke_search
from artjudge.painter.strokes import kernels

LOOP = """
from strokes.kernels import compiled
from strokes.part import part
loop = compiled(lambda: part())
print(loop(), sum(loop.stats.cache_hits.values()))
"""


@pytest.fixture
def run(tmp_path):
    """Run a loop whose helper, in another file, gives a value. Prints it, and the cache hits."""
    (tmp_path / "strokes").mkdir()
    shutil.copy(kernels.__file__, tmp_path / "strokes")
    (tmp_path / "loop.py").write_text(LOOP)

    def run(value, **environment):
        part = f"from strokes.kernels import helper\npart = helper(lambda: {value})"
        (tmp_path / "strokes/part.py").write_text(part)
        command = [sys.executable, "-B", tmp_path / "loop.py"]
        return subprocess.check_output(command, env=os.environ | environment, text=True).strip()

    return run


def test_a_loop_is_cached_until_a_helper_changes(run):
    assert [run(1), run(1), run(2)] == ["1 0", "1 1", "2 0"]


def test_a_second_process_would_compile_the_very_loops_that_a_planner_calls(plan_of, cat):
    loops = [
        getattr(stroke_search, name) for name in ("guess", "energies", "place", "lay", "remix")
    ]
    plan_of(cat)
    compiled = [list(loop.signatures) for loop in loops]
    first_run._compile_search()
    assert [loop.signatures for loop in loops] == compiled
    assert not kernels.awaits_caching(stroke_search.place)


def test_a_loop_runs_where_nothing_can_be_written(run, tmp_path):
    (blocked := tmp_path / "__pycache__").touch()
    places = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(blocked))
    assert run(1, **places) == "1 0"
