"""The first download, from a hub on loopback that serves one file."""

import errno
import hashlib
import os
import re
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from huggingface_hub import constants, file_download
from huggingface_hub.utils import _http
from skimage import data

import artjudge
from artjudge.imaging.backbones import checkpoints
from artjudge.imaging.backbones.checkpoints import Pretrained, find_checkpoint, pretrained

WEIGHTS, COMMIT = b"weights" * 100, "c" * 40
DIGEST = hashlib.sha256(WEIGHTS).hexdigest()
SOURCE = Pretrained("tiny", "owner/tiny", COMMIT, DIGEST[:16])


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        if "/resolve/" in self.path:
            self.server.requests.append((self.command, self.path))
        status = self.server.status if self.path.endswith(f"/{self.server.file}") else 404
        self.send_response(status)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", DIGEST)
        self.send_header("Content-Length", str(len(WEIGHTS)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(WEIGHTS)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.status, server.file = [], 200, SOURCE.file
    address = f"http://127.0.0.1:{server.server_port}"
    template = address + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(_http.time, "sleep", lambda seconds: None)
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("OMP_NUM_THREADS", "4")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def classify_many():
    artjudge.classify([data.coffee()[:n, :50] for n in range(50, 62)], judge="fast", cache=False)


def test_a_failing_hub_is_asked_for_one_download_and_blamed(hub):
    hub.status = 503
    with pytest.raises(artjudge.ArtjudgeError, match="HTTP 503"):
        find_checkpoint(SOURCE)
    one_attempt = len(hub.requests)
    with pytest.raises(artjudge.ArtjudgeError, match=r"HTTP 503.*--backbone-dir"):
        classify_many()
    assert len(hub.requests) == 2 * one_attempt


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)), "no room for it in .*HF_HOME"),
        (RuntimeError(f"Xet: {os.strerror(errno.ENOSPC)} (os error 28)"), "no room"),
        (OSError(errno.EACCES, os.strerror(errno.EACCES)), "cannot be written to"),
        (KeyboardInterrupt("Ctrl-C"), "Ctrl-C"),
    ],
)
def test_a_download_runs_once_where_ctrl_c_reaches_it(hub, monkeypatch, error, words):
    threads = []

    def failing(*_, **__):
        threads.append(threading.current_thread())
        raise error

    monkeypatch.setattr(file_download, "http_get", failing)
    with pytest.raises((artjudge.ArtjudgeError, KeyboardInterrupt), match=words):
        classify_many()
    assert threads == [threading.current_thread()]


def test_the_cure_for_a_damaged_download_mends_it(hub):
    find_checkpoint(SOURCE).write_bytes(WEIGHTS[:-1])
    with pytest.raises(artjudge.ArtjudgeError, match="is damaged") as refusal:
        find_checkpoint(SOURCE)
    Path(re.search("Delete (.*) and run again", str(refusal.value))[1]).unlink()
    assert find_checkpoint(SOURCE).read_bytes() == WEIGHTS


def test_a_new_judge_pins_the_commit_and_the_file_that_it_found(hub):
    hub.file = "open_clip_model.safetensors"
    source = pretrained("vit_base_patch16_clip_224.openai")
    assert (source.commit, source.file, source.revision) == (COMMIT, hub.file, SOURCE.revision)
    checkpoints.find_checkpoint(replace(source, repository="owner/moved"))
    assert hub.requests[-1] == ("GET", f"/owner/moved/resolve/{COMMIT}/{hub.file}")
