import os
import signal
import subprocess
import sysconfig
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("quick")

# A shell starts a background job with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session", autouse=True)
def feature_cache(tmp_path_factory):
    """One cache for the whole session, so that no test reads or fills the user's."""
    folder = tmp_path_factory.mktemp("feature-cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ARTJUDGE_CACHE", str(folder))
        yield folder


@pytest.fixture(scope="session")
def shared():
    """The folder of real pictures beside the checkout, which cannot be redistributed."""
    if not SHARED.is_dir():
        pytest.skip("needs the sample pictures in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def cli_path():
    return Path(sysconfig.get_path("scripts")) / "artjudge"


@pytest.fixture(scope="session")
def run_cli(cli_path):
    """Run the installed `artjudge`. `env` is added to the environment. Gives a CompletedProcess."""

    def run(*arguments, env=None, cwd=None):
        result = subprocess.run(
            [cli_path, *map(str, arguments)],
            env=os.environ | {name: str(value) for name, value in (env or {}).items()},
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=900,
        )
        assert "Traceback (most recent call last)" not in result.stderr, result.stderr
        return result

    return run
