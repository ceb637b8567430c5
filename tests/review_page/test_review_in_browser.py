"""The review page in Chromium. Most tests share one server, whose label file they delete."""

import csv
import io
import mimetypes
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from PIL import Image
from selenium.common import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

SAMPLES = Path(__file__).parents[1] / "released/0.1.0"
MARKUP = "<img src=x onerror=alert(1)>.jpg"
PATIENCE = 60


class Page:
    def __init__(self, browser):
        self.browser = browser

    def open(self, server, size=(1280, 800)):
        self.server = server
        server.judged()
        screen = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.browser.get("about:blank")
        self.browser.get(server.url)
        self.shows("#verdict", "1 of")
        return self

    def until(self, condition):
        absent = [StaleElementReferenceException, NoSuchElementException]
        WebDriverWait(self.browser, PATIENCE, 0.05, absent).until(lambda _: condition())

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def shows(self, selector, text):
        self.until(lambda: text in self.find(selector).text)

    def saves(self, labels):
        self.until(lambda: self.server.saved() == labels)

    def press(self, *keys):
        ActionChains(self.browser, 0).send_keys(*keys).perform()

    def click(self, selector):
        self.until(lambda: self.find(selector).click() or True)

    def go_to(self, name):
        self.click("[data-show=all]")
        self.press("/", name, Keys.ENTER)
        self.shows("#verdict", "1 of 1")
        self.shows("#verdict", name)

    def current(self):
        return self.browser.execute_script("return document.querySelector('.name span').title")


@pytest.fixture(scope="module")
def server(serve, make_estate):
    folder = make_estate()
    Image.open(folder / "pastel.jpg").save(folder / "pastel-worse.jpg", quality=60)
    with serve(folder) as client:
        yield client


@pytest.fixture
def blank_page(chromium):
    yield Page(chromium)
    chromium.get("about:blank")
    errors = [entry for entry in chromium.get_log("browser") if entry["source"] != "network"]
    assert not errors


@pytest.fixture
def page(blank_page, server):
    (server.folder / "review.csv").unlink(missing_ok=True)
    return blank_page.open(server)


def test_typing_a_class_in_the_filter_decides_nothing_and_escape_ends_a_search(page):
    page.press("/", Keys.TAB, "watercolor")
    page.until(lambda: page.find("#medium").get_attribute("value") == "watercolor")
    page.press(Keys.HOME, Keys.ENTER, "/", "pencil.jpg")
    page.shows("#verdict", "1 of 1")
    page.press(Keys.ESCAPE)
    page.shows("#verdict", "1 of 6")
    assert page.find("#search").get_attribute("value") == "" and not page.server.saved()


def test_teaching_shows_its_warnings_and_forgets_a_decision_that_is_taken_back(page):
    def exported():
        table = page.server.ask("verdicts.csv")[1].decode("utf-8-sig")
        return next(r for r in csv.DictReader(io.StringIO(table)) if "pencil.jpg" in r["path"])

    before = exported()
    page.go_to("pencil.jpg")
    page.press("n", "watercolr", Keys.ENTER)
    page.click("#teach")
    page.shows("#info-dialog", "If you meant 'watercolor'")
    page.shows("#info-dialog", "has 1 picture")
    page.press(Keys.ESCAPE, Keys.HOME)
    page.shows("#judging", "review-judge")
    page.shows("#verdict", f"Corrected from {before['medium']}")
    assert (exported()["medium"], exported()["judged_as"]) == ("watercolr", before["medium"])
    page.press(Keys.DELETE)
    page.saves({})
    assert exported() == before
    page.shows("#judging", "Judge: fast")
    assert "100%" not in page.find("#verdict").text and "watercolr" not in page.find("aside").text


def test_a_decision_outlasts_a_larger_original_and_its_removal(blank_page, serve, tmp_path):
    original = Image.open(SAMPLES / "others/pastel.jpg")
    original.save(tmp_path / "small.jpg", quality=60)

    def shows_label(source):
        with serve(tmp_path) as server:
            server.judged()
            blank_page.browser.get(server.url)
            blank_page.click("[data-show=settled]")
            blank_page.shows("#verdict", f"Inherited from {source}")
            blank_page.press("i")
            blank_page.shows("#toast", "ink")
            blank_page.browser.get("about:blank")
            return server.saved()

    with serve(tmp_path) as server:
        server.decide({"small.jpg": "wax"})
    original.save(tmp_path / "master.png")
    assert shows_label("small.jpg") == {"master.png": "ink"}
    (tmp_path / "master.png").unlink()
    file = tmp_path / "review.csv"
    file.write_bytes(file.read_bytes().replace(b'"ink"', b'"wax"'))
    assert shows_label("master.png") == {"small.jpg": "ink"}


def test_a_copy_follows_until_it_is_given_another_class(page):
    page.server.decide({"pastel.jpg": "ink", "watercolor.jpg": "ink"})
    page.go_to("pastel-worse.jpg")
    page.shows("#verdict", "Inherited from pastel.jpg")
    page.press(Keys.ENTER, Keys.HOME, Keys.DELETE)
    page.shows("#toast", "it follows pastel.jpg")
    assert "pastel-worse.jpg" not in page.server.saved()
    page.press("m")
    labels = {"pastel.jpg": "ink", "watercolor.jpg": "ink", "pastel-worse.jpg": "marker"}
    page.saves(labels)
    page.shows("#toast", "marker")  # the page has had the answer too
    page.go_to("watercolor again.jpg")
    page.press("m")
    page.shows("#toast", "identical to watercolor.jpg")
    assert page.server.saved() == labels


def test_classes_keep_their_keys_and_one_spelling_and_a_reload_keeps_the_place(page):
    def keys():
        return [choice.text for choice in page.browser.find_elements("css selector", ".classes *")]

    page.press(
        "n", "tusche", Keys.ENTER, "n", "Red chalk", Keys.ENTER, "n", "red-chalk", Keys.ENTER
    )
    page.until(lambda: sorted(page.server.saved().values()) == ["red chalk", "red chalk", "tusche"])
    page.shows(".classes", "red chalk")
    page.press(Keys.RIGHT)
    page.shows("#verdict", "5 of 6")
    before = sorted(keys()), page.current()
    file = page.server.folder / "review.csv"
    header, *rows = file.read_bytes().splitlines(keepends=True)
    file.write_bytes(b"".join([header, *reversed(rows)]))  # as sorting it in a spreadsheet does
    page.browser.refresh()
    page.shows("#verdict", "2 of 3")
    assert (sorted(keys()), page.current()) == before


def test_the_grid_stays_where_a_tile_was_corrected_and_marks_selection_apart(page):
    page.open(page.server, (810, 420))
    page.click("[data-show=all]")
    page.press("v")
    page.click("#grid [data-place='5']")
    scrolled = page.find("#grid").get_property("scrollTop")
    tile = page.find("#grid .cursor.selected")
    assert tile.value_of_css_property("outline-color") != tile.value_of_css_property(
        "background-color"
    )
    page.press("i")
    page.shows("#toast", "ink")
    assert page.find("#grid").get_property("scrollTop") >= scrolled > 0


def test_a_double_click_decides_one_picture(page):
    name = page.current()
    ActionChains(page.browser, 0).double_click(page.find(".classes [data-label=ink]")).perform()
    page.press("m")
    page.until(lambda: "marker" in page.server.saved().values())
    assert len(page.server.saved()) == 2 and page.server.saved()[name] == "ink"


def test_accepting_a_page_spares_another_tabs_correction(page):
    page.press("v")
    page.click("[data-action=select-page]")
    page.browser.execute_script("Object.defineProperty(document, 'hidden', { value: true })")
    page.server.decide({"pencil.jpg": "chalk"})
    page.press(Keys.ENTER)
    page.shows("#tally", "6 of 6 settled")
    assert page.server.saved()["pencil.jpg"] == "chalk"


def test_messages_say_only_what_happened(page):
    page.press("u")
    page.shows("#toast", "Nothing to undo")
    page.press(Keys.DELETE)
    page.shows("#toast", "no decision to take back")
    name = page.current()
    page.press("i")
    page.saves({name: "ink"})
    page.server.decide({name: "wax"})
    page.press("u")
    page.shows("#toast", "Not undone")
    page.shows("#verdict h2", "wax")
    page.press("n", "uncertain", Keys.ENTER)
    page.shows("#alert", "Not saved")
    assert not page.find("#toast").is_displayed() and "not saved" in page.find("#saved").text
    drop = {"x": 400, "y": 400, "data": {"items": [], "dragOperationsMask": 1}}
    drop["data"]["files"] = [str(SAMPLES)]
    for kind in ("dragEnter", "dragOver", "dragOver", "drop"):
        page.browser.execute_cdp_cmd("Input.dispatchDragEvent", {"type": kind, **drop})
    page.shows("#toast", "is a folder")


def test_a_file_is_judged_by_a_button_and_a_sure_verdict_names_one_medium(page):
    page.find("#file").send_keys(str(SAMPLES / "sources/rocket.jpg"))
    page.shows("#info-dialog", "Sure, at")
    assert page.find("#choose").is_displayed()
    sure = [card for card in page.server.judged().values() if not card["doubt"]]
    assert sure and not any(" or " in card["words"] for card in sure)


def test_the_page_loads_where_the_system_calls_scripts_plain_text(page, monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_, **__: ("text/plain", None))
    page.browser.execute_cdp_cmd("Network.clearBrowserCache", {})
    assert page.open(page.server).find("main").value_of_css_property("display") == "grid"


def test_an_audits_list_and_a_search_by_look(blank_page, serve, tmp_path):
    names = {"1.1": "paintings/astronaut", "1.2": "sources/chelsea", "1.3": "sources/rocket"}
    for number, name in names.items():
        shutil.copy(SAMPLES / f"{name}.jpg", tmp_path / f"1990.{number}.jpg")
    catalogue = tmp_path / "objects.csv"
    rows = ["1990.1.2,Graphite on paper", "1990.1.3,Chromogenic colour photograph"]
    catalogue.write_text("\n".join(["Accession number,Medium", *rows]))
    with serve(tmp_path, judge=None, audit=catalogue) as server:
        page = blank_page.open(server)
        page.shows(".record", "1990.1.2: Graphite on paper")
        page.press("=")
        page.saves({"1990.1.2.jpg": "pencil"})
        page.click("[data-show=all]")
        for words, name in (("a cat", "1990.1.2.jpg"), ("rocket launch", "1990.1.3.jpg")):
            page.press("/", words, Keys.ENTER)
            page.shows("#found", f"look most like “{words}”")
            page.shows("#verdict", name)
        page.browser.get("about:blank")


class Command(Page):
    """The page of the installed command."""

    def start(self):
        self.process = subprocess.Popen(self.arguments, stdout=subprocess.PIPE, text=True)
        with self.process.stdout as output:
            self.open(self.connect(output.readline().strip(), self.arguments[2]))


@pytest.fixture
def command(chromium, connect, estate, cli_path):
    page = Command(chromium)
    page.connect = connect
    page.arguments = [cli_path, "review", estate, "--no-browser", "--judge", "fast"]
    try:
        page.start()
        yield page
    finally:
        chromium.get("about:blank")
        chromium.get_log("browser")
        page.process.kill()
        page.process.wait()


def test_the_whole_job_in_a_browser(command, estate):
    page, downloads = command, command.browser.downloads
    pictures = {path: path.read_bytes() for path in estate.iterdir()}
    first, second, third = list(page.server.judged().values())[:3]
    assert first["doubt"] and second["doubt"]
    page.shows("#verdict", first["name"])
    page.until(
        lambda: page.browser.execute_script(
            "return document.querySelector('#stage img').naturalWidth"
        )
    )

    page.press("m", Keys.ENTER, "c")
    labels = {first["name"]: "marker", second["name"]: second["medium"]}
    page.until(lambda: page.server.saved() == labels | {third["name"]: "charcoal"})
    page.press("u")
    page.until(lambda: page.server.saved() == labels)
    page.shows("#verdict", third["name"])
    page.shows("#related", "marker")
    page.press("n", "Silverpoint", Keys.ENTER)
    labels[third["name"]] = "silverpoint"
    page.until(lambda: page.server.saved() == labels)

    page.click("#teach")
    page.shows("#toast", "Learned from 2 corrections and 1 confirmed")
    page.press(Keys.ESCAPE)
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
    page.press("/", Keys.ESCAPE)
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
    page.until((downloads / "verdicts.csv").exists)
    with (downloads / "verdicts.csv").open(encoding="utf-8-sig") as file:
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
