"""On a real Ray, started on this machine."""

import ipaddress
import json
import os
import signal
import socket
import sys

import numpy as np
import pytest
from PIL import Image
from skimage import data

from artjudge.eval.judge.assessment import Unreadable
from artjudge.eval.judge.loaded import load_judge
from artjudge.eval.judge.ray_cluster import cluster
from artjudge.eval.judge.ray_extraction import ray_map
from artjudge.imaging.inputs import collect
from artjudge.imaging.support.errors import ArtjudgeError, UsageError


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pictures")
    for index in range(10):
        Image.fromarray(data.astronaut()[10 * index :]).save(folder / f"{index}.jpg")
    (folder / "3-cut.jpg").write_bytes((folder / "3.jpg").read_bytes()[:2000])
    return folder


def test_the_command_prints_what_it_prints_without_ray(folder, run_cli):
    pytest.importorskip("ray")
    arguments = ["classify", folder.name, "--json", "--judge", "fast"]
    plain = run_cli(*arguments, cwd=folder.parent)
    shared_out = run_cli(*arguments, "--ray", "local", "--no-cache", cwd=folder.parent)
    assert len(json.loads(plain.stdout)["images"]) == 10
    assert (shared_out.returncode, shared_out.stdout) == (3, plain.stdout)


class TestOnOneCluster:
    @pytest.fixture(scope="class", autouse=True)
    @staticmethod
    def running():
        pytest.importorskip("ray")
        with cluster("local"):
            yield
        assert "RAY_DATA_USAGE_DISABLED" not in os.environ

    def test_killed_workers_lose_only_a_picture_that_kills_them_all(self, folder, tmp_path):
        judge = load_judge("fast")
        pictures = collect([folder, data.coffee(), np.zeros((9, 9), np.uint8)])

        def mortal(picture):
            assert picture.content is not None, "a cluster may not see our files"
            first_time = picture.relative == "5.jpg" and not (tmp_path / "killed").exists()
            if first_time:
                (tmp_path / "killed").touch()
            if first_time or picture.name == "<image 12>":
                os.kill(os.getpid(), signal.SIGKILL)
            return judge.assess_one(picture)

        *results, fatal = ray_map(mortal, pictures, "auto")
        assert (tmp_path / "killed").exists()
        assert results == list(judge.assess(pictures[:-1]))
        assert isinstance(fatal, Unreadable)
        assert "3 workers died" in fatal.reason

    def test_it_keeps_to_loopback_and_runs_no_usage_reporter(self):
        import psutil  # comes with Ray

        processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
        hosts, commands = set(), []
        for process in processes:
            try:
                commands += process.cmdline()
                links = process.net_connections("inet")
            except psutil.NoSuchProcess:
                continue
            hosts |= {link.laddr.ip for link in links if link.status == psutil.CONN_LISTEN}
        assert hosts
        assert all(ipaddress.ip_address(h.removeprefix("::ffff:")).is_loopback for h in hosts)
        assert any(word.endswith("gcs_server") for word in commands)
        assert not any(word.endswith("dashboard.py") for word in commands)


def test_a_wrong_address_fails_at_once_with_the_cure():
    pytest.importorskip("ray")
    for address in ("locale", "ray://127.0.0.1:10001", "127.0.0.1:99999"):
        with pytest.raises(UsageError, match="host:port"), cluster(address):
            pass
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(ArtjudgeError, match="No Ray cluster answers"), cluster(address):
            pass


def test_without_the_extra_the_error_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(ArtjudgeError, match="`ray` extra"), cluster("local"):
        pass
