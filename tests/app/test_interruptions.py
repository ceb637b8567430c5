"""Whatever befalls a run or its cache, the results equal a clean run's."""

import json
import os
import resource
import signal
import subprocess

import pytest
from PIL import Image
from skimage import data

COUNT = 6


@pytest.fixture(scope="module")
def start(cli_path, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pictures")
    for index in range(COUNT):
        Image.fromarray(data.coffee()[:, 20 * index :]).save(folder / f"{index}.jpg")

    def start(cache, **options):
        return subprocess.Popen(
            [cli_path, "classify", folder, "--jsonl", "--judge", "fast"],
            env=os.environ | {"ARTJUDGE_CACHE": str(cache), "OMP_NUM_THREADS": "1"},
            stdout=subprocess.PIPE,
            text=True,
            **options,
        )

    return start


def finish(process):
    output, _ = process.communicate(timeout=600)
    assert process.returncode == 0
    return output


def entries(cache):
    return {path: path.stat().st_ino for path in cache.rglob("[!.]*.entry")}


@pytest.fixture(scope="module")
def clean(start, tmp_path_factory):
    output = finish(start(tmp_path_factory.mktemp("cache")))
    assert sum("medium" in json.loads(line) for line in output.splitlines()) == COUNT
    return output


def test_a_killed_run_resumes_where_it_was(start, clean, tmp_path):
    with start(tmp_path) as process:
        for line in process.stdout:
            if "medium" in json.loads(line):
                process.kill()
                break
    done = entries(tmp_path)
    assert process.returncode == -signal.SIGKILL
    assert finish(start(tmp_path)) == clean
    assert done
    assert done.items() < entries(tmp_path).items(), "what was done must not be written again"


def test_a_full_disk_under_the_cache_costs_only_the_cache(start, clean, tmp_path):
    def fill_the_disk():  # a write then stops part-way, as it does on a full disk
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    assert finish(start(tmp_path, preexec_fn=fill_the_disk)) == clean
    assert all(path.stat().st_size < 1000 for path in tmp_path.rglob("*") if path.is_file())


def test_two_runs_at_once_and_then_a_damaged_cache(start, clean, tmp_path):
    both = [start(tmp_path), start(tmp_path)]
    assert [finish(process) for process in both] == [clean, clean]
    for path in list(entries(tmp_path))[::2]:
        path.write_bytes(path.read_bytes()[:-4] + b"junk")
    assert finish(start(tmp_path)) == clean
