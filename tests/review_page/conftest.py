"""A small estate, and a client of the server that reviews it."""

import csv
import http.client
import json
import shutil
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import artjudge

SAMPLES = Path(__file__).parents[1] / "released/0.1.0"
PATIENCE = 60


class Client:
    def __init__(self, url, folder, close=None):
        self.url, self.folder, self.close = url, folder, close

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def ask(self, address, content=None, **headers):
        """Status and body. `address` starts from the page, or with a slash from the root."""
        parts = urlsplit(self.url)
        connection = http.client.HTTPConnection(parts.netloc, timeout=PATIENCE)
        path = address if address.startswith("/") else parts.path + address
        if isinstance(content, dict):
            content, headers = json.dumps(content), headers | {"Content-Type": "application/json"}
        connection.request("GET" if content is None else "POST", path, content, headers)
        with connection.getresponse() as response:
            body, is_json = response.read(), "json" in response.headers["Content-Type"]
            return response.status, json.loads(body) if is_json else body

    def judged(self):
        """Every card by its name, once judging has ended."""
        deadline = time.monotonic() + PATIENCE
        while self.ask("state")[1]["judging"] and time.monotonic() < deadline:
            time.sleep(0.05)
        numbers = "&".join(f"id={number}" for number in self.ask("queue?show=all")[1])
        return {card["name"]: card for card in self.ask(f"cards?{numbers}")[1]}

    def decide(self, labels):
        """By name, as another tab would."""
        cards = self.judged()
        return self.ask("decide", {"labels": {cards[name]["id"]: labels[name] for name in labels}})

    def saved(self):
        if not (self.folder / "review.csv").exists():
            return {}
        with (self.folder / "review.csv").open(encoding="utf-8-sig") as file:
            return {row["path"]: row["medium"] for row in csv.DictReader(file)}


@pytest.fixture(scope="session")
def make_estate(tmp_path_factory):
    def make():
        folder = shutil.copytree(SAMPLES / "others", tmp_path_factory.mktemp("review") / "estate")
        shutil.copy(
            SAMPLES / "paintings/astronaut.jpg", folder / "<img src=x onerror=alert(1)>.jpg"
        )
        shutil.copy(folder / "watercolor.jpg", folder / "watercolor again.jpg")
        (folder / "cut.jpg").write_bytes(b"\xff\xd8\xff")
        return folder

    return make


@pytest.fixture
def estate(make_estate):
    return make_estate()


@pytest.fixture(scope="session")
def connect():
    """`connect(url, folder)` is a client of a review that runs elsewhere."""
    return Client


@pytest.fixture(scope="session")
def serve():
    fast = artjudge.load_judge("fast")

    def start(folder, judge=fast, **options):
        page = artjudge.review(folder, judge=judge, browser=False, wait=False, **options)
        return Client(page.url, folder, page.close)

    return start
