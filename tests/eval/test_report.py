import base64
import io
import json
import os
import re
import shutil
import subprocess
from dataclasses import replace
from html import unescape

import numpy as np
import pytest
from PIL import Image

from artjudge.eval.report.giveaways import giveaways
from artjudge.eval.report.reports import write_comparison, write_gate, write_score
from artjudge.eval.report.thumbnails import Previews
from artjudge.eval.scoring.comparison import compare_runs

HOSTILE = '"><img src=x onerror="document.title=\'ran\'"></script>.png'

# Appended to the page: works its controls as a reader would, and leaves what it saw in <pre>.
READER = """<script>
const seen = {title: document.title, shown: []};
const look = () => seen.shown.push(
  [...document.querySelectorAll("#all .card:not([hidden]) .name")].map((e) => e.textContent));
const choose = (id, value) => {
  field(id).value = value; field(id).dispatchEvent(new Event("input", {bubbles: true})); look(); };
look(); field("next").click(); look(); choose("order", "1"); choose("search", "onerror");
seen.images = [...document.images].every((image) => image.src.startsWith("data:"));
seen.overflows = document.documentElement.scrollWidth > innerWidth;
document.body.replaceChildren(Object.assign(document.createElement("pre"),
  {textContent: JSON.stringify(seen)}));
</script>"""


def with_pixels(seen):
    pixels = np.random.default_rng(0).integers(0, 255, (12, 16, 3), np.uint8)
    return [replace(one.picture, content=pixels) for one in seen]


def test_pages_and_notebooks_are_self_contained_and_escaped(
    drawn_judge, score_drawn, gate_drawn, tmp_path
):
    seen = drawn_judge.draw("pencil", 4, names=[HOSTILE, "b.png", "c.png", "d.png"])
    score = score_drawn(seen, "pencil")
    gate, comparison = (
        gate_drawn(score, score),
        compare_runs({HOSTILE: score, "B": score}, "score"),
    )
    write_gate(tmp_path / "gate.html", gate, with_pixels(seen))
    write_comparison(tmp_path / "compare.html", comparison, {"B": with_pixels(seen)})
    pages = [path.read_text() for path in tmp_path.iterdir()]
    for page in (*pages, score._repr_html_(), comparison._repr_html_()):
        assert "<img src=x" not in page and HOSTILE in unescape(page)
        assert not re.search(r'(src|href)="(?!data:)', page)
    assert all("Real works, unseen artists" in page and "Worst" in page for page in pages)


def test_giveaways_are_cut_where_the_map_is_lowest(drawn_judge, score_drawn):
    pixels, cells = np.zeros((200, 400, 3), np.uint8), np.ones((8, 8))
    pixels[120:, 280:], cells[6:, 6:] = 255, 0.1
    seen = [replace(e, realism=replace(e.realism, cells=cells)) for e in drawn_judge.draw("oil", 3)]
    previews = Previews(replace(one.picture, content=pixels) for one in seen)
    worst = giveaways(score_drawn(seen), previews)[0]
    crop = Image.open(io.BytesIO(base64.b64decode(worst.thumbnail.url.partition(",")[2])))
    assert worst.realism == pytest.approx(0.1) and np.min(crop) > 240


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_five_thousand_pictures_in_a_browser(drawn_judge, score_drawn, tmp_path):
    names = [f"{number}.png" for number in range(4999)] + [HOSTILE]
    seen = drawn_judge.draw("oil", 5000, names=names, realism=np.linspace(1, 0, 5000))
    page = tmp_path / "report.html"
    write_score(page, score_drawn(seen), with_pixels(seen))
    page.write_text(page.read_text() + READER)

    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync dump-dom"
    flags += " no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = ["chromium", *(f"--{flag}" for flag in flags.split())]
    command += [f"--user-data-dir={tmp_path / 'profile'}", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=300, check=True).stdout
    found = json.loads(unescape(re.search(r"<pre>(.*)</pre>", dom, re.S)[1]))

    paths = [one.picture.name for one in seen]
    first, second, lowest, searched = found["shown"]
    assert (first, second, searched) == (paths[:48], paths[48:96], paths[-1:])
    assert lowest[0] == min(seen, key=lambda one: one.realism.value).picture.name
    assert found["title"].startswith("5,000 pictures as oil")
    assert found["images"] and not found["overflows"]
