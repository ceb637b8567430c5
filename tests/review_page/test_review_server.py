"""The review page: its guards and its saving over HTTP."""

import shutil
import socket
import threading
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from selenium.webdriver.support.wait import WebDriverWait

import artjudge
from artjudge.review_page import judged_folder

SAMPLES = Path(__file__).parents[1] / "released/0.1.0"
PATIENCE = 60


def test_only_the_page_itself_is_answered(serve, estate):
    with serve(estate) as page:
        own = urlsplit(page.url)
        decision = {"labels": {page.judged()["pastel.jpg"]["id"]: "ink"}}
        assert own.hostname == "127.0.0.1"
        for address in ("/", "/state", "/wrong/state", "/wrong/picture/0/small", "/%C3%A9/"):
            assert page.ask(address)[0] == 403
        assert page.ask("/wrong/decide", decision)[0] == 403
        for headers in (
            {"Host": f"example.test:{own.port}"},
            {"Origin": "http://example.test"},
            {"Origin": f"http://127.0.0.1:{own.port + 1}"},
            {"Origin": "null"},
        ):
            assert (
                page.ask("state", **headers)[0] == page.ask("decide", decision, **headers)[0] == 403
            )
        assert not (estate / "review.csv").exists()
        assert page.ask("decide", decision, Origin=f"http://{own.netloc}")[0] == 200
        with serve(estate) as second:
            assert second.ask(own.path + "state")[0] == 403


def test_nothing_outside_the_collection_is_served(serve, estate, tmp_path):
    outside = shutil.copy(SAMPLES / "sources/coffee.jpg", tmp_path / "private.jpg")
    (estate / "link.jpg").symlink_to(outside)
    with serve(estate) as page:
        cards = page.judged()
        problems = {Path(file["path"]).name for file in page.ask("state")[1]["problems"]}
        assert "link.jpg" not in cards and problems == {"link.jpg", "cut.jpg"}
        for address in ("static/../server.py", "static/..%2fserver.py", "picture/99/small"):
            assert page.ask(address)[0] == 404
        address = f"picture/{cards['pastel.jpg']['id']}/small"
        assert page.ask(address)[1].startswith(b"\xff\xd8")
        (estate / "pastel.jpg").unlink()
        (estate / "pastel.jpg").symlink_to(outside)
        assert page.ask(address)[0] == 410


def test_undo_spares_a_later_decision_and_a_spreadsheets_edit_shows(serve, estate):
    with serve(estate) as page:
        cards = page.judged()
        one, other = cards["pastel.jpg"]["id"], cards["pencil.jpg"]["id"]
        first = page.ask("decide", {"labels": {one: "ink", other: "ink"}})[1]
        page.ask("decide", {"labels": {one: "Gouache"}})
        page.ask("undo", first)
        assert page.saved() == {"pastel.jpg": "gouache"}
        for wrong in ("=1+1", "uncertain", "n/a", "x" * 49, "a\x00b", 7):
            assert page.ask("decide", {"labels": {one: wrong}})[0] == 400
        file = estate / "review.csv"
        file.write_bytes(file.read_bytes().replace(b"gouache", b"chalk").replace(b",", b";"))
        assert page.judged()["pastel.jpg"]["label"] == "chalk"


def test_decisions_are_taken_while_judging_goes_on(serve, estate, monkeypatch):
    go_on, classify_each = threading.Event(), judged_folder.classify_each

    def slowly(*arguments, **options):
        outcomes = classify_each(*arguments, **options)
        yield next(outcomes)
        go_on.wait(PATIENCE)
        yield from outcomes

    monkeypatch.setattr(judged_folder, "classify_each", slowly)
    with serve(estate) as page:
        WebDriverWait(page, PATIENCE, 0.05).until(lambda _: page.ask("queue")[1])
        assert page.ask("state")[1]["judging"] == {"done": 1, "total": 8}
        page.ask("decide", {"labels": {0: "ink"}})
        assert page.saved() == {"<img src=x onerror=alert(1)>.jpg": "ink"}
        go_on.set()
        assert len(page.judged()) == 7


def test_a_reopened_review_sees_what_changed_meanwhile(serve, estate):
    with serve(estate) as page:
        page.ask("decide", {"labels": {page.judged()["watercolor.jpg"]["id"]: "ink"}})
    (estate / "watercolor.jpg").rename(estate / "moved.jpg")
    shutil.copy(estate / "photograph.jpg", estate / "pencil.jpg")
    with serve(estate) as page:
        cards = page.judged()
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


def test_rows_gain_their_identity_and_follow_renames_during_a_review(serve, estate):
    file = estate / "review.csv"
    file.write_text("path,medium\npencil.jpg,chalk\n")
    with serve(estate) as page:
        page.decide({"pastel.jpg": "ink"})
        (estate / "pencil.jpg").rename(estate / "moved.jpg")
        (estate / "pastel.jpg").rename(estate / "pencil.jpg")
        page.decide({"text.jpg": "print"})
        assert page.saved() == {"moved.jpg": "chalk", "pencil.jpg": "ink", "text.jpg": "print"}
        assert page.judged()["pencil.jpg"]["label"] == "ink"


def test_a_stale_save_is_mended_on_the_disk_and_a_keyword_keeps_a_label(serve, estate):
    file = estate / "review.csv"
    with serve(estate) as page:
        page.decide({"pastel.jpg": "ink"})
        opened = file.read_bytes()
        page.decide({"pencil.jpg": "chalk"})
        file.write_bytes(opened)
    assert page.saved() == {"pastel.jpg": "ink", "pencil.jpg": "chalk"}
    content = (estate / "pencil.jpg").read_bytes()
    (estate / "pencil.jpg").write_bytes(content[:2] + b"\xff\xfe\x00\x06pier" + content[2:])
    (estate / "pastel.jpg").unlink()
    with serve(estate) as page:
        assert page.judged()["pencil.jpg"]["label"] == "chalk"
        assert "pastel.jpg (ink) matches nothing" in page.ask("state")[1]["notes"][0]


def test_a_catalogue_is_never_written_to(serve, estate):
    catalogue = estate / "objects.csv"
    catalogue.write_text("file,medium\npastel.jpg,Pastel on laid paper\n")
    with pytest.raises(artjudge.UsageError, match="--audit"):
        serve(estate, labels=catalogue)
