import os
import runpy
import signal
import subprocess
import sysconfig
from pathlib import Path

import numpy as np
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


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    """One browser for the whole session. Files that it saves go to its `downloads`."""
    downloads = tmp_path_factory.mktemp("downloads")
    script = Path(__file__).parents[1] / "benchmarks/browser.py"
    if not (driver := runpy.run_path(str(script))["open_chromium"](downloads)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium and chromedriver")
    driver.downloads = downloads
    with driver:
        yield driver


@pytest.fixture
def open_page(chromium):
    """Open a file at a desktop's size or a phone's. An error on its console fails the test."""

    def open_file(path, phone=False):
        width, height = (375, 667) if phone else (1280, 800)
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": phone}
        chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        chromium.get(path.as_uri())
        return chromium

    yield open_file
    assert not chromium.get_log("browser")


@pytest.fixture(scope="session")
def answer_code():
    """The code of a participant who takes the method of the greatest `liking(source, method)`."""
    from artjudge.eval.study.codes import checksum
    from artjudge.eval.study.key import read_key
    from artjudge.eval.study.schedule import PRACTICE_PAIRS

    def code(votes_folder, number, liking, time_step=8, attentive=True):
        key, answers = read_key(votes_folder), ""
        schedule = number % len(key.schedules)
        for source, left, right, instructed in key.schedules[schedule][PRACTICE_PAIRS:]:
            side = liking(source, right) > liking(source, left)
            if instructed is not None:
                side = instructed if attentive else 1 - instructed
            answers += np.base_repr(2 * time_step + side, 32)
        fields = [key.study, f"{number:08}00", np.base_repr(schedule, 32).zfill(2), answers]
        return "-".join(["AJ1", *fields, np.base_repr(checksum("".join(fields)), 32).zfill(4)])

    return code
