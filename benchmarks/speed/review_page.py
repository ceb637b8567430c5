"""How quickly the review page opens, moves on and searches, with 20,000 judged pictures beside 100.

    python -m benchmarks.speed.review_page ../shared

The files are 6-megapixel JPEGs, each linked under many names, and a quarter are settled already.
Their verdicts are one real verdict, varied at random, so that no backbone runs for hours. The
command, its server and the browser are the real ones.
"""

import hashlib
import os
import subprocess
import sysconfig
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PIL import Image
from selenium.webdriver import ActionChains, Keys

import artjudge
from artjudge.eval.collection.classification import classify_each
from artjudge.imaging.labels.decisions import Decision
from artjudge.imaging.labels.label_file import REVIEW_FILE, LabelFile
from artjudge.review_page import judged_folder
from benchmarks.browser import open_chromium
from benchmarks.common import parser, photographs, print_table

DISTINCT = 20
KEYS = 20
PACE = 0.5  # seconds from key to key

# `next` gives the milliseconds from the page's start, or a key, until a new picture is on screen.
WATCH = """let last;
const shown = (since) => new Promise(function look(done) {
  const picture = document.querySelector("#stage img");
  const ready = picture?.naturalWidth && picture.complete && picture !== last;
  if (!ready) return setTimeout(look, 2, done);
  last = picture;
  picture.decode().then(() => requestAnimationFrame(() => done(performance.now() - since)));
});
window.next = shown(0);
addEventListener("keydown", (event) => (window.next = shown(event.timeStamp)));"""

QUERIES = ("red chalk", "a harbour", "a portrait in oil", "woodcut", "a blue vase")
SEARCH = """const [search, done] = arguments, start = performance.now();
fetch(`queue?${new URLSearchParams({ search })}`).then(() => done(performance.now() - start));"""


def seconds_until_shown(browser):
    return browser.execute_async_script("window.next.then(arguments[0])") / 1000


def make_collection(folder, originals, count, judge):
    for number in range(count):
        path = folder / f"box {number // 200}" / f"{number}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.hardlink_to(originals[number % len(originals)])
    random = np.random.default_rng(0)

    def drawn(judge, pictures, **_):
        seen, verdict = next(classify_each(judge, pictures[:1]))
        for picture in pictures:
            chances = random.dirichlet([0.1] * len(judge.media)).tolist()
            medium, doubt = judge.media[np.argmax(chances)], max(chances) < 0.6
            embedding = random.standard_normal(len(seen.embedding), np.float32)
            yield (
                replace(seen, embedding=embedding, pooled=random.permutation(seen.pooled)),
                replace(
                    verdict,
                    path=picture.name,
                    relative=picture.relative,
                    digest=hashlib.sha256(picture.name.encode()).hexdigest(),
                    medium=medium,
                    candidates=(medium,),
                    probabilities=dict(zip(judge.media, chances, strict=True)),
                    uncertain=doubt,
                    doubt="a close call" if doubt else None,
                ),
            )

    with (
        patch.object(judged_folder, "classify_each", drawn),
        patch.object(judged_folder, "picture_id", lambda _: f"p{random.bytes(16).hex()}"),
    ):
        judged = judged_folder.JudgedFolder(folder, judge, judge, lambda: None)
        judged.wait(600)
    assert not judged.error, judged.error
    decisions = [
        Decision(entry.medium, entry.identity, str(folder / entry.relative), str(folder))
        for _, entry in judged.present()[::4]
    ]
    LabelFile(folder / REVIEW_FILE).save(decisions)


def measure(browser, folder, judge):
    command = [Path(sysconfig.get_path("scripts"), "artjudge"), "review", folder, "--no-browser"]
    start = time.perf_counter()
    with subprocess.Popen([*command, "--judge", judge], stdout=subprocess.PIPE) as process:
        try:
            browser.get(process.stdout.readline().decode().strip())
            browser.execute_script(WATCH)
            page = seconds_until_shown(browser)
            whole = time.perf_counter() - start
            time.sleep(4 * PACE)
            steps = []
            for _ in range(KEYS):
                ActionChains(browser, 0).send_keys(Keys.ENTER).perform()
                steps.append(seconds_until_shown(browser))
                time.sleep(PACE)
            searches = [browser.execute_async_script(SEARCH, words) / 1000 for words in QUERIES]
        finally:
            process.terminate()
    return np.array([whole, page, np.median(steps), np.max(steps), np.median(searches)])


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--judge", default="default")
    options = arguments.parse_args()
    with tempfile.TemporaryDirectory() as scratch, open_chromium() as browser:
        os.environ["ARTJUDGE_CACHE"] = str(Path(scratch, "cache"))
        judge, times = artjudge.load_judge(options.judge), {}
        for count in (100, 20_000):
            originals = [Path(scratch, f"{count}-{number}.jpg") for number in range(DISTINCT)]
            for path, picture in zip(originals, photographs(options.shared, "train"), strict=False):
                Image.fromarray(picture.load()).resize((3000, 2000)).save(path, quality=90)
            folder = Path(scratch, str(count)).resolve()
            make_collection(folder, originals, count, judge)
            times[f"{count:,}"] = measure(browser, folder, options.judge)
    times["Ratio"] = times["20,000"] / times["100"]
    print_table(
        (
            "Pictures",
            "Command to first picture, s",
            "Of that, the page",
            "Next, median",
            "Worst",
            "Search",
        ),
        [(name, *(f"{seconds:.2f}" for seconds in row)) for name, row in times.items()],
    )


if __name__ == "__main__":
    main()
