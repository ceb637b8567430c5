"""Time one whole `artjudge paint` command, imports included."""

import os
import resource
import subprocess
import sysconfig
import time
from pathlib import Path
from typing import NamedTuple

COMMAND = Path(sysconfig.get_path("scripts")) / "artjudge"


class Seconds(NamedTuple):
    wall: float
    cpu: float


def timed(arguments, bytecode, command=COMMAND, **variables):
    """`bytecode` is a folder for Python's compiled modules, which an untimed run should fill.

    An installed package has them, but a checkout under PYTHONDONTWRITEBYTECODE does not.
    """
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(bytecode)}
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    words = [command, "paint", *map(str, arguments)]
    subprocess.run(words, env=environment | variables, check=True, capture_output=True)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return Seconds(wall, sum(after[:2]) - sum(before[:2]))
