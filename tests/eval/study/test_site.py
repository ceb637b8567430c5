"""What `study` writes, and a participant's way through it in Chromium."""

import json
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

import artjudge
from artjudge.eval.study.answers import read_answers
from artjudge.eval.study.codes import find_answers
from artjudge.eval.study.key import read_key
from artjudge.eval.study.schedule import PRACTICE_PAIRS, draw_schedule

MARKUP = "Which is </script><img src=x onerror=alert(1)> & {{ 7 * 7 }}?"


def test_nothing_on_the_site_tells_the_methods_apart_but_the_pixels(made, runs):
    key = read_key(made.votes)
    assert not made.votes.is_relative_to(made.site)
    secrets = [*runs, "scene", *(p.digest[:12] for s in key.sources for p in s.paintings)]
    for path in made.site.rglob("*"):
        content = path.name.encode() + (path.read_bytes() if path.is_file() else b"")
        assert not [word for word in secrets if word.encode() in content]

    orders = set()
    for source in key.sources:
        files = [made.site / "pictures" / painting.file for painting in source.paintings]
        headers = {file.read_bytes().partition(b"\xff\xda")[0] for file in files}
        assert len(headers) == len({file.stat().st_size for file in files}) == 1
        assert Image.open(files[0]).size == (128, 96)
        assert [np.mean(Image.open(file), (0, 1)).argmax() for file in files] == [0, 1, 2]
        times = [file.stat().st_mtime_ns for file in sorted(files)]
        assert times == sorted(times)
        orders.add(tuple(np.argsort(files)))
    assert len(orders) > 1
    stretched, enlarged = made.notes()
    assert "bluebell" in stretched and "greenery" in enlarged and "redwood" not in stretched


@given(st.integers(2, 6), st.integers(2, 30), st.integers(1, 80), st.integers(0, 99))
def test_each_schedule_is_balanced(methods, sources, pairs, seed):
    matches = methods * (methods - 1) // 2
    pairs = min(pairs, sources * matches)
    schedule = draw_schedule(methods, sources, pairs, np.random.default_rng(seed))[PRACTICE_PAIRS:]
    assert sorted(t.instructed for t in schedule if t.instructed is not None) == [0, 0, 1, 1]
    trials = [trial for trial in schedule if trial.instructed is None]
    assert len({(t.source, frozenset((t.left, t.right))) for t in trials}) == len(trials) == pairs
    sides = Counter((trial.left, trial.right) for trial in trials)
    assert all(abs(count - sides[b, a]) <= 1 for (a, b), count in sides.items())
    assert max(count + sides[b, a] for (a, b), count in sides.items()) == -(-pairs // matches)
    assert max(Counter(trial.source for trial in trials).values()) == -(-pairs // sources)


def test_the_command_says_how_many_to_ask_and_what_it_left_out(run_cli, folders, tmp_path):
    shutil.copytree(folders, tmp_path, dirs_exist_ok=True)
    (tmp_path / "redwood/scene0.png").rename(tmp_path / "redwood/stray.png")
    arguments = ("study", "redwood", "greenery", "--sources", "photos", "-o", "site", "--json")
    result = run_cli(*arguments, cwd=tmp_path)
    document = json.loads(result.stdout)
    assert (document["sources"], document["pairs"], document["votes"]) == (7, 7, "site-votes")
    assert document["participants"] > 5 and document["needs"][0]["participants"] is None
    assert "scene0 (not in redwood)" in result.stderr and "stray.png" in result.stderr


def test_sources_take_the_seeds_in_turn(runs, tmp_path):
    methods = {"two seeds": [runs["redwood"], runs["greenery"]], "one": runs["bluebell"]}
    key = read_key(artjudge.study(methods, tmp_path / "site", seeds=True).votes)
    seeds = [Path(source.paintings[0].path).parent.name for source in key.sources]
    assert key.methods == tuple(methods) and seeds == ["redwood", "greenery"] * 4


def test_a_key_is_never_published_or_lost(made, runs, folders, tmp_path):
    key, pictures = read_key(made.votes), set(made.site.rglob("*.jpg"))
    for output, options, words in (
        (made.site, {}, "--overwrite"),
        (tmp_path / "new", {"votes": made.votes}, "--overwrite"),
        (tmp_path / "new", {"votes": tmp_path / "new/key"}, "inside the site"),
        (folders / "photos", {"overwrite": True}, "holds other files"),
    ):
        with pytest.raises(artjudge.UsageError, match=words):
            artjudge.study(runs, output, **options)

    broken = shutil.copytree(runs["redwood"], tmp_path / "broken")
    (broken / "scene7.png").write_bytes(b"\x89PNG")
    with pytest.raises(artjudge.ArtjudgeError, match=r"scene7\.png"):
        artjudge.study([runs["greenery"], broken], made.site, overwrite=True)
    assert read_key(made.votes) == key and set(made.site.rglob("*.jpg")) == pictures

    artjudge.study(runs, made.site, overwrite=True)
    assert not pictures & set(made.site.rglob("*.jpg"))
    (made.votes / "answers.txt").write_text("AJ1")
    with pytest.raises(artjudge.UsageError, match="holds answers"):
        artjudge.study(runs, made.site, overwrite=True)


@pytest.mark.parametrize("phone", [False, True])
def test_a_participant_s_choices_come_back(open_page, runs, folders, tmp_path, phone):
    """By taps on a phone, with the source shown; else by keys, without it."""
    sources = folders / "photos" if phone else None
    made = artjudge.study(runs, tmp_path / "site", sources=sources, pairs=3, question=MARKUP)
    key = read_key(made.votes)
    method = {p.file: index for s in key.sources for index, p in enumerate(s.paintings)}
    page = open_page(made.site / "index.html", phone)
    wait = WebDriverWait(page, 60, 0.05).until

    def find(selector):
        return page.find_element("css selector", selector)

    def press(keys):
        ActionChains(page, duration=0).send_keys(keys).perform()

    def answer(wrongly=False):
        """Takes the earlier method, or what an attention pair asks for."""
        choices = wait(lambda _: page.find_elements("css selector", ".choice:enabled"))
        files, asked, visible = page.execute_script(
            """const images = [...document.querySelectorAll(".choice img")];
            shownAt -= 2000;
            return [images.map((image) => image.src.split("/").pop()),
              [...document.querySelectorAll("strong")].map((banner) => !banner.hidden),
              images.map((image) => image.getBoundingClientRect()).every((box) =>
                box.right <= screenWidth && box.bottom <= innerHeight && box.height > 180)];
            """.replace("screenWidth", "375" if phone else "1280")
        )
        side = asked.index(True) if any(asked) else method[files[1]] < method[files[0]]
        assert visible
        choices[side ^ wrongly].click() if phone else press((Keys.LEFT, Keys.RIGHT)[side ^ wrongly])

    assert find(".question").text == MARKUP
    find("#start").click() if phone else press(Keys.ENTER)
    for _ in range(4):
        answer()
    page.refresh()
    assert find("#place").text == "3 of 7"
    answer(wrongly=True)
    find("#back").click() if phone else press(Keys.BACKSPACE)
    for _ in range(5):
        answer()

    code = find("#code").get_property("value")
    page.refresh()
    if phone:
        (made.votes / "mail.txt").write_text(f"Here it is: {code}. Best wishes")
    else:
        find("#save").click()
        shutil.move(wait(lambda _: next(page.downloads.glob("answers-*.txt"), None)), made.votes)
    answers = read_answers(made.votes)
    votes = answers.votes()
    [counted] = answers.counted.values()
    assert [counted] == list(find_answers(code.encode())) and not answers.rejected
    assert len(votes.first) == 3 and list(votes.first_won) == list(votes.first < votes.second)
    assert min(counted.seconds) > 1.6

    find("summary").click()
    find("#another").click()
    page.execute_script("update({started: true, answers: 'G'.repeat(9)})")
    first, second = find_answers(find("#code").get_property("value").encode())
    assert first == counted and second.browser == first.browser
    assert second.participant != first.participant
