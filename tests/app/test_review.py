"""The review page: its guards and its saving over HTTP, and the whole job in Chromium."""

import csv
import http.client
import json
import os
import runpy
import shutil
import signal
import socket
import subprocess
import threading
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from PIL import Image
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

import artjudge
from artjudge.review_page import judged_folder

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests/released/0.1.0"
MARKUP = "<img src=x onerror=alert(1)>.jpg"
PATIENCE = 60


@pytest.fixture
def estate(tmp_path):
    folder = shutil.copytree(SAMPLES / "others", tmp_path / "estate")
    shutil.copy(SAMPLES / "paintings/astronaut.jpg", folder / MARKUP)
    shutil.copy(folder / "watercolor.jpg", folder / "watercolor again.jpg")
    (folder / "cut.jpg").write_bytes(b"\xff\xd8\xff")
    return folder


def ask(url, address, content=None, **headers):
    """Status and body. `address` starts from the page, or with a slash from the server's root."""
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc, timeout=PATIENCE)
    path = address if address.startswith("/") else parts.path + address
    if isinstance(content, dict):
        content, headers = json.dumps(content), headers | {"Content-Type": "application/json"}
    connection.request("GET" if content is None else "POST", path, content, headers)
    with connection.getresponse() as response:
        body = response.read()
        return response.status, json.loads(body) if "json" in response.headers[
            "Content-Type"
        ] else body


def judged(url):
    """Every card by its name, once judging has ended."""
    deadline = time.monotonic() + PATIENCE
    while ask(url, "state")[1]["judging"] and time.monotonic() < deadline:
        time.sleep(0.05)
    numbers = "&".join(f"id={number}" for number in ask(url, "queue?show=all")[1])
    return {card["name"]: card for card in ask(url, f"cards?{numbers}")[1]}


def saved(estate):
    with (estate / "review.csv").open(encoding="utf-8-sig") as file:
        return {row["path"]: row["medium"] for row in csv.DictReader(file)}


def serve(estate):
    return artjudge.review(estate, judge="fast", browser=False, wait=False)


def test_only_the_page_itself_is_answered(estate):
    with serve(estate) as page:
        url, own = page.url, urlsplit(page.url)
        decision = {"labels": {judged(url)["pastel.jpg"]["id"]: "ink"}}
        assert own.hostname == "127.0.0.1"
        for address in ("/", "/state", "/wrong/state", "/wrong/picture/0/small", "/%C3%A9/"):
            assert ask(url, address)[0] == 403
        assert ask(url, "/wrong/decide", decision)[0] == 403
        for headers in (
            {"Host": f"example.test:{own.port}"},
            {"Origin": "http://example.test"},
            {"Origin": f"http://127.0.0.1:{own.port + 1}"},
            {"Origin": "null"},
        ):
            assert (
                ask(url, "state", **headers)[0] == ask(url, "decide", decision, **headers)[0] == 403
            )
        assert not (estate / "review.csv").exists()
        assert ask(url, "decide", decision, Origin=f"http://{own.netloc}")[0] == 200
        with serve(estate) as second:
            assert ask(second.url, own.path + "state")[0] == 403


def test_nothing_outside_the_collection_is_served(estate, tmp_path):
    outside = shutil.copy(SAMPLES / "sources/coffee.jpg", tmp_path / "private.jpg")
    (estate / "link.jpg").symlink_to(outside)
    with serve(estate) as page:
        cards = judged(page.url)
        problems = {Path(each["path"]).name for each in ask(page.url, "state")[1]["problems"]}
        assert "link.jpg" not in cards and problems == {"link.jpg", "cut.jpg"}
        for address in ("static/../server.py", "static/..%2fserver.py", "picture/99/small"):
            assert ask(page.url, address)[0] == 404
        address = f"picture/{cards['pastel.jpg']['id']}/small"
        assert ask(page.url, address)[1].startswith(b"\xff\xd8")
        (estate / "pastel.jpg").unlink()
        (estate / "pastel.jpg").symlink_to(outside)
        assert ask(page.url, address)[0] == 410


def test_undo_spares_a_later_decision_and_a_spreadsheets_edit_shows(estate):
    with serve(estate) as page:
        cards = judged(page.url)
        one, other = cards["pastel.jpg"]["id"], cards["pencil.jpg"]["id"]
        first = ask(page.url, "decide", {"labels": {one: "ink", other: "ink"}})[1]
        ask(page.url, "decide", {"labels": {one: "Gouache"}})
        ask(page.url, "undo", first)
        assert saved(estate) == {"pastel.jpg": "gouache"}
        for wrong in ("=1+1", "uncertain", "n/a", "x" * 49, "a\x00b", 7):
            assert ask(page.url, "decide", {"labels": {one: wrong}})[0] == 400
        file = estate / "review.csv"
        file.write_bytes(file.read_bytes().replace(b"gouache", b"chalk").replace(b",", b";"))
        assert judged(page.url)["pastel.jpg"]["label"] == "chalk"


def test_decisions_are_taken_while_judging_goes_on(estate, monkeypatch):
    go_on, classify_each = threading.Event(), judged_folder.classify_each

    def slowly(*arguments):
        outcomes = classify_each(*arguments)
        yield next(outcomes)
        go_on.wait(PATIENCE)
        yield from outcomes

    monkeypatch.setattr(judged_folder, "classify_each", slowly)
    with serve(estate) as page:
        WebDriverWait(page, PATIENCE, 0.05).until(lambda _: ask(page.url, "queue")[1])
        assert ask(page.url, "state")[1]["judging"] == {"done": 1, "total": 8}
        ask(page.url, "decide", {"labels": {0: "ink"}})
        assert saved(estate) == {MARKUP: "ink"}
        go_on.set()
        assert len(judged(page.url)) == 7


def test_a_reopened_review_sees_what_changed_meanwhile(estate):
    with serve(estate) as page:
        ask(page.url, "decide", {"labels": {judged(page.url)["watercolor.jpg"]["id"]: "ink"}})
    (estate / "watercolor.jpg").rename(estate / "moved.jpg")
    shutil.copy(estate / "photograph.jpg", estate / "pencil.jpg")
    with serve(estate) as page:
        cards = judged(page.url)
    assert "watercolor.jpg" not in cards and cards["pencil.jpg"]["medium"] == "photo"
    assert cards["moved.jpg"]["label"] == cards["watercolor again.jpg"]["label"] == "ink"


def test_what_cannot_be_reviewed_is_refused_at_once(estate, tmp_path):
    (tmp_path / "empty").mkdir()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for folder, options, cause in (
            (tmp_path / "empty", {}, "No pictures"),
            (estate / "pastel.jpg", {}, "no folder"),
            (estate, {"labels": estate / "pastel.jpg"}, "names a picture"),
            (estate, {"port": taken.getsockname()[1]}, "another --port"),
        ):
            with pytest.raises(artjudge.ArtjudgeError, match=cause):
                artjudge.review(folder, judge="fast", browser=False, wait=False, **options)


class Page:
    """The command, and a browser on its page."""

    def __init__(self, browser, command):
        self.browser, self.command = browser, command

    def start(self):
        self.process = subprocess.Popen(self.command, stdout=subprocess.PIPE, text=True)
        with self.process.stdout as output:
            self.url = output.readline().strip()
        judged(self.url)
        self.browser.get(self.url)

    def until(self, condition):
        stale = [StaleElementReferenceException, FileNotFoundError]
        WebDriverWait(self.browser, PATIENCE, 0.05, stale).until(lambda _: condition())

    def shows(self, selector, text):
        self.until(lambda: text in self.browser.find_element("css selector", selector).text)

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def click(self, selector):
        self.until(lambda: self.browser.find_element("css selector", selector).click() or True)


@pytest.fixture
def page(estate, tmp_path, cli_path):
    browser = runpy.run_path(ROOT / "benchmarks/browser.py")["open_chromium"](tmp_path)
    if browser is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium and chromedriver")
    page = Page(browser, [cli_path, "review", estate, "--no-browser", "--judge", "fast"])
    with browser:
        try:
            page.start()
            yield page
        finally:
            page.process.kill()
            page.process.wait()


def test_the_whole_job_in_a_browser(page, estate, tmp_path):
    pictures = {path: path.read_bytes() for path in estate.iterdir()}
    first, second, third = list(judged(page.url).values())[:3]
    assert first["doubt"] and second["doubt"]
    page.shows("#verdict", first["name"])
    page.until(
        lambda: page.browser.execute_script(
            "return document.querySelector('#stage img').naturalWidth"
        )
    )

    page.press("m", Keys.ENTER, "c")
    labels = {first["name"]: "marker", second["name"]: second["medium"]}
    page.until(lambda: saved(estate) == labels | {third["name"]: "charcoal"})
    page.press("u")
    page.until(lambda: saved(estate) == labels)
    page.shows("#verdict", third["name"])
    page.shows("#related", "marker")
    page.press("n", "Silverpoint", Keys.ENTER)
    labels[third["name"]] = "silverpoint"
    page.until(lambda: saved(estate) == labels)

    page.click("#teach")
    page.shows("#toast", "Learned from 2 corrections and 1 confirmed")
    assert judged(page.url)[third["name"]]["medium"] == third["medium"]
    assert not page.browser.get_log("browser")

    page.process.kill()
    page.process.wait()
    page.press("i")
    page.shows("#alert", "Not saved")
    page.start()
    page.browser.get_log("browser")
    page.shows("#tally", "3 of 6 settled")
    page.shows("#judging", "review-judge")

    page.press("/", "onerror", Keys.ENTER)
    page.shows("#verdict", "1 of 1")
    page.shows("#verdict", MARKUP)
    page.press("/", Keys.BACKSPACE, Keys.ENTER)
    page.shows("#verdict", "1 of 3")
    page.press("v")
    page.click("[data-action=select-page]")
    page.press(Keys.ENTER)
    page.shows("#tally", "6 of 6 settled")

    page.browser.execute_script(
        """const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(arguments[0])], "dropped.jpg"));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));""",
        list((SAMPLES / "sources/rocket.jpg").read_bytes()),
    )
    page.shows("#info-dialog", "Sure, at")
    page.press(Keys.ESCAPE)

    for button, message in (("#export-links", "Sorted 7"), ("#export-table", "Downloaded")):
        page.click("#export")
        page.click(button)
        page.shows("#toast", message)
    page.until((tmp_path / "verdicts.csv").exists)
    with (tmp_path / "verdicts.csv").open(encoding="utf-8-sig") as file:
        exported = {Path(row["path"]).name: row for row in csv.DictReader(file)}
    for name, label in labels.items():
        assert (exported[name]["medium"], exported[name]["decided"]) == (label, "true")
        assert Image.open(estate / "review-sorted" / label / name)
    assert exported["watercolor again.jpg"]["copy_of"] == str(estate / "watercolor.jpg")

    narrow = {"width": 380, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    page.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", narrow)
    assert page.browser.execute_script("return document.documentElement.scrollWidth") <= 380
    assert not page.browser.get_log("browser")
    page.process.send_signal(signal.SIGINT)
    assert page.process.wait(PATIENCE) == 0
    assert {path: path.read_bytes() for path in pictures} == pictures
