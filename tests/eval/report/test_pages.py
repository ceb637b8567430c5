"""What the pages hold, and how they behave in Chromium."""

import base64
import io
import re
from dataclasses import replace
from datetime import date
from html import unescape

import numpy as np
import pytest
from PIL import Image
from selenium.webdriver import ActionChains, Keys

from artjudge.eval.collection.classification import Classification, Classified, Tally
from artjudge.eval.judge.verdicts import JudgeId
from artjudge.eval.measures.realism import RealismMap
from artjudge.eval.measures.table import MEASURES
from artjudge.eval.report.before_after import before_after
from artjudge.eval.report.giveaways import giveaways
from artjudge.eval.report.realism_map import map_url
from artjudge.eval.report.reports import (
    write_classification,
    write_comparison,
    write_gate,
    write_score,
)
from artjudge.eval.report.thumbnails import Previews
from artjudge.eval.scoring.comparison import compare_runs
from artjudge.imaging.inputs import Picture

HOSTILE = '"><img src=x onerror="document.title=\'ran\'"></script>.png'
NAMES = [HOSTILE, "a_long_name_without_a_space_" * 4 + ".png", "c.png", "d.png"]
SOURCE = Picture("photos/a.jpg", "a.jpg", None, np.full((12, 16, 3), 255, np.uint8))
PAGES = ("score", "gate", "compare", "classify")


def painted(seen, pixels):
    """The assessments with `pixels` as their pictures. A number gives a plain grey."""
    pixels = np.full((12, 16, 3), pixels, np.uint8) if np.isscalar(pixels) else pixels
    pictures = [replace(one.picture, content=pixels) for one in seen]
    return [replace(a, picture=p, digest=p.digest()) for a, p in zip(seen, pictures, strict=True)]


def pictures_of(*runs):
    return [one.picture for seen in runs for one in seen]


def with_source(score):
    source = {"source": SOURCE.name, "source_digest": SOURCE.digest()}
    return replace(score, images=tuple(replace(image, **source) for image in score.images))


def opened(url):
    return Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2])))


@pytest.fixture(scope="module")
def pages(drawn_judge, score_drawn, gate_drawn, tmp_path_factory):
    """Each command's page. The first and the last picture were repainted under their names."""
    folder = tmp_path_factory.mktemp("pages")
    seen = drawn_judge.draw("oil", 4, names=NAMES, scores=[0.9, 0.5, 0.5, 0.95], realism=0.7)
    before = [painted([one], 200 + number)[0] for number, one in enumerate(seen)]
    now = [*painted(seen[:1], 50), *before[1:3], *painted(seen[3:], 60)]
    old, new = (
        with_source(score_drawn(run, psnr=psnr, feature_distance=[0.4] * 4))
        for run, psnr in ((before, [22] * 4), (now, [15, 22, 22, 12]))
    )
    pictures = [SOURCE, *pictures_of(now, before)]
    write_score(folder / "score.html", new, Previews(pictures))
    write_gate(folder / "gate.html", gate_drawn(new, old), Previews(pictures), "baseline.json")
    comparison = compare_runs({HOSTILE: new, "earlier": old}, "psnr")
    write_comparison(folder / "compare.html", comparison, Previews(pictures))
    verdicts = tuple(map(Classified.judged, now))
    tally = Tally(4, {"oil": 2}, 2, 0, 2, 0, 0)
    classified = Classification(JudgeId.of(drawn_judge), verdicts, (), (), tally)
    write_classification(folder / "classify.html", classified, drawn_judge, pictures)
    return {name: folder / f"{name}.html" for name in PAGES}


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_self_contained_and_escaped_and_names_its_run(pages, name):
    page = pages[name].read_text()
    assert "<img src=x" not in page and HOSTILE in unescape(page)
    assert not re.search(r'(src|href)="(?!data:)', page) and "has moved or changed" not in page
    subject = re.search(r'<p class="subject">(.*)</p>', page)[1]
    assert ("earlier" if name == "compare" else "oil-0") in subject
    assert str(date.today().year) in subject
    assert name == "classify" or MEASURES["psnr"].definition in unescape(page)


def test_notebooks_are_escaped(drawn_judge, score_drawn):
    score = score_drawn(drawn_judge.draw("oil", 4, names=NAMES))
    for result in (score, compare_runs({HOSTILE: score, "B": score})):
        assert "<img src=x" not in result._repr_html_() and HOSTILE in unescape(
            result._repr_html_()
        )


def test_every_measure_is_defined():
    assert all(measure.definition.endswith(".") for measure in MEASURES.values())


def test_classify_has_one_count_for_a_medium(pages):
    page = re.sub(r"<[^>]*>", " ", pages["classify"].read_text())
    assert "reads 2 as oil" in page and re.search(r"oil\s+2\s+50%", page)
    assert re.search(r"Read as oil here\s+mean 0.93 · 2 pictures", page)
    assert pages["classify"].read_text().count('data-group="uncertain"') == 2 * 2


def test_the_gate_shows_before_beside_after(drawn_judge, score_drawn, gate_drawn, tmp_path):
    seen = drawn_judge.draw("oil", 3, scores=0.9)
    before, now = painted(seen, 200), [*painted(seen[:2], 200), *painted(seen[2:], 50)]
    gate = gate_drawn(score_drawn(now, psnr=[22, 22, 12]), score_drawn(before, psnr=[22] * 3))
    _, [shown] = before_after(gate, Previews(pictures_of(now, before)))[0]
    assert (shown.blamed.relative, shown.beside) == ("2.png", "Before")
    greys = [np.mean(opened(thumbnail.url)) for thumbnail in (shown.before, shown.after)]
    assert greys == pytest.approx([200, 50], abs=3)
    # A file that was repainted in place must not pass for its earlier version.
    assert before_after(gate, Previews(pictures_of(now)))[0][1][0].before is None


def test_all_maps_share_one_scale():
    def opacity(*cells):
        return np.asarray(opened(map_url(RealismMap((0, 0, 1, 1), (cells,)))))[0, :, 3].tolist()

    assert opacity(0.2, 0.6, 1.2) == [204, 102, 0] and opacity(-0.1, 0.2, 0.2) == [255, 204, 204]


def test_giveaways_are_cut_where_the_map_is_lowest(drawn_judge, score_drawn):
    pixels, cells = np.zeros((200, 400, 3), np.uint8), np.ones((8, 8))
    pixels[120:, 280:], cells[6:, 6:] = 255, 0.1
    seen = painted(drawn_judge.draw("oil", 3), pixels)
    seen = [replace(one, realism=replace(one.realism, cells=cells)) for one in seen]
    worst = giveaways(score_drawn(seen), Previews(pictures_of(seen)))[0]
    assert worst.realism == pytest.approx(0.1) and np.min(opened(worst.thumbnail.url)) > 240


@pytest.mark.parametrize("name", PAGES)
def test_nothing_is_cut_off_on_a_phone(open_page, pages, name):
    page = open_page(pages[name], phone=True)
    cut_off = page.execute_script(
        """document.querySelectorAll("details").forEach((details) => (details.open = true));
        return [...document.querySelectorAll("main *:not(svg *)")]
          .filter((element) => element.getBoundingClientRect().right > 375
            || (element.matches("td, p, .panel") && element.scrollWidth > element.clientWidth))
          .map((element) => element.outerHTML.slice(0, 80));"""
    )
    assert not cut_off and page.title != "ran"


@pytest.mark.parametrize("phone", [False, True])
def test_a_picture_enlarges_clear_of_its_tint_and_closes(open_page, pages, phone):
    page = open_page(pages["score"], phone)

    def find(selector):
        return page.find_element("css selector", selector)

    def press(key):
        ActionChains(page, duration=0).send_keys(key).perform()

    find("#show-realism").click()
    painting = find('#all [data-label="Painting"]')
    assert find("#all .map").is_displayed() and find("main .scale").is_displayed()
    painting.click() if phone else painting.send_keys(Keys.ENTER)
    source, enlarged = page.find_elements("css selector", "dialog .canvas")
    assert min(source.size["width"], enlarged.size["width"]) > 1.8 * painting.size["width"]
    assert not find("dialog .map").is_displayed()
    find("#viewer-map").click()
    assert find("dialog .map").is_displayed() and find("dialog .scale").is_displayed()
    find("#viewer-next").click() if phone else press(Keys.RIGHT)
    assert find("#viewer-name").text.endswith(NAMES[1])
    find("#viewer-close").click() if phone else press(Keys.ESCAPE)
    assert not find("dialog").is_displayed()
    assert page.switch_to.active_element.get_attribute("data-label") == "Painting"


def test_a_thousand_pictures_are_paged_ordered_and_found(
    open_page, drawn_judge, score_drawn, tmp_path
):
    names = [f"{number}.png" for number in range(999)] + [HOSTILE]
    seen = painted(drawn_judge.draw("oil", 1000, names=names, realism=np.linspace(1, 0, 1000)), 99)
    write_score(tmp_path / "report.html", score_drawn(seen), Previews(pictures_of(seen)))
    page, paths = open_page(tmp_path / "report.html"), [one.picture.name for one in seen]

    def shown():
        return page.execute_script("return [...field('all').children].map((c) => c.dataset.name)")

    assert shown() == paths[:48] and page.title.startswith("1,000 pictures")
    page.find_element("id", "next").click()
    assert shown() == paths[48:96]
    page.find_element("id", "order").send_keys("Lowest")
    assert shown() == paths[:-49:-1]
    page.find_element("id", "search").send_keys("onerror")
    assert shown() == paths[-1:]
