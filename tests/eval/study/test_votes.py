"""From answers to strengths, and the answers that are set aside."""

import json
import quopri
import runpy
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import artjudge
from artjudge.eval.report.reports import write_comparison
from artjudge.eval.report.thumbnails import Previews
from artjudge.eval.scoring.comparison import compare_methods
from artjudge.eval.scoring.votes import analyse_votes, check_votes
from artjudge.eval.stats.bradley_terry import PairedVotes, fit_strengths, participants_needed
from artjudge.eval.study.answers import read_answers
from artjudge.imaging.inputs import collect
from artjudge.imaging.support.own_files import stamp

ROOT = Path(__file__).parents[3]


def first_is_best(source, method):
    return -method


@pytest.fixture(scope="module")
def scores(runs, drawn_judge, score_drawn):
    """Realism falls from the first run to the last, and so does MSE, where less is better."""
    found = {}
    for place, (name, folder) in enumerate(runs.items()):
        drawn = drawn_judge.draw("oil", 8, seed=place, scores=0.9, realism=0.9 - 0.2 * place)
        pairs = zip(drawn, collect(folder), strict=True)
        seen = [replace(one, digest=picture.digest()) for one, picture in pairs]
        found[name] = [score_drawn(seen, mse=[0.3 - 0.1 * place] * 8)]
    return found


@pytest.fixture(scope="module")
def simulation():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT)
        return runpy.run_module("benchmarks.scores.study_coverage")


def test_strengths_and_agreement_follow_the_votes(made, scores, answer_code):
    codes = [answer_code(made.votes, number, first_is_best) for number in range(8)]
    (made.votes / "form.csv").write_text("Time;Code\n" + "".join(f'9:00;"{c}"\n' for c in codes))
    renamed = {"c": scores["bluebell"], "a": scores["redwood"], "b": scores["greenery"]}
    votes = analyse_votes(made.site, renamed)
    assert (votes.participants, votes.sources, votes.count) == (8, 8, 8 * 24)
    assert list(votes.strengths) == ["a", "b", "c"] and votes.differs("c", "b")
    assert votes.chosen == {"a": 1, "b": 0.5, "c": 0} and votes.between_participants == 1
    assert [votes.agreement[name].value for name in ("realism", "score", "mse")] == [1, 0.5, 0]
    assert not votes.notes() and json.dumps(votes.to_dict(), allow_nan=False)


def test_a_report_of_seeds_and_votes_says_what_people_chose(made, scores, answer_code, tmp_path):
    for number in range(8):
        (made.votes / f"{number}.txt").write_text(answer_code(made.votes, number, first_is_best))
    seeds = {name: {"1": run, "2": run} for name, [run] in scores.items()}
    result = replace(compare_methods(seeds), votes=analyse_votes(made.votes, scores))
    write_comparison(tmp_path / "report.html", result, Previews())
    page = (tmp_path / "report.html").read_text()
    assert "3 methods compared" in page and "· 2 seeds" in page and "Another participant" in page
    assert "redwood comes first, clearly ahead of greenery and bluebell" in page


def test_runs_that_are_not_the_study_s_are_named(
    made, scores, answer_code, score_drawn, drawn_judge
):
    (made.votes / "one.txt").write_text(answer_code(made.votes, 0, first_is_best))
    other = [score_drawn(drawn_judge.draw("oil", 8, seed=9))]
    fewer = [replace(scores["redwood"][0], images=scores["redwood"][0].images[:5])]
    votes = analyse_votes(made.votes, {"redwood": fewer, "greenery": other})
    assert list(votes.strengths) == [
        "redwood",
        "greenery (in the study)",
        "bluebell (in the study)",
    ]
    changed, absent, few = votes.notes()
    assert "3 of the 8" in changed and absent.endswith("greenery") and "under 5" in few
    assert not any(gap.winner for gap in votes.differences)
    assert json.dumps(votes.to_dict(), allow_nan=False)
    with pytest.raises(artjudge.UsageError, match="none of these runs"):
        analyse_votes(made.votes, {"redwood": other})


def test_repeated_careless_and_foreign_answers_are_named(made, runs, answer_code, tmp_path):
    def code(number, liking=first_is_best, **manner):
        return answer_code(made.votes, number, liking, **manner)

    elsewhere = artjudge.study(runs, tmp_path / "other").votes
    files = {
        "a.txt": code(0),
        "again.txt": code(0),
        "changed.txt": code(0, lambda source, method: method),
        "hasty.txt": code(1, time_step=1),
        "inattentive.txt": code(2, attentive=False),
        "left.txt": code(3, lambda source, method: 0),
        "other.txt": answer_code(elsewhere, 4, first_is_best),
        "shopping.txt": "milk",
        "short.txt": code(5)[:-9],
        "typo.txt": code(6).replace("-G", "-I").replace("-H", "-J"),
    }
    for name, text in files.items():
        (made.votes / name).write_text(text)
    (made.votes / "table.md").write_text(f"<!-- {stamp('table')} -->")  # ours, and so no answer
    answers = read_answers(made.votes)
    assert len(answers.counted) == 1
    assert [(entry.name, entry.fault) for entry in answers.rejected] == list(
        zip(
            list(files)[1:],
            ["repeated"] * 2 + ["careless"] * 3 + ["foreign"] * 2 + ["unreadable"] * 2,
            strict=True,
        )
    )


def test_codes_are_read_as_people_send_them(made, answer_code):
    codes = [answer_code(made.votes, number, first_is_best) for number in range(6)]
    (made.votes / "week 2").mkdir()
    (made.votes / "week 2/notepad.TXT").write_text(codes[0], "utf-16")
    (made.votes / "mail.eml").write_bytes(
        quopri.encodestring(f"Voilà mon code {codes[1]}".encode())
    )
    (made.votes / "reply.txt").write_text(f"> {codes[2][:30]}\r\n> {codes[2][30:].lower()}")
    (made.votes / "both.txt").write_text(f"{codes[3]}\n{codes[4]}\n", "utf-8-sig")
    with zipfile.ZipFile(made.votes / "form.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", f"<si><t>{codes[5]}</t></si>")
    (made.votes / ".DS_Store").write_bytes(b"\0")
    answers = read_answers(made.votes)
    assert len(answers.counted) == 6 and not answers.rejected


def test_a_folder_that_cannot_be_read_says_why(made, tmp_path):
    with pytest.raises(artjudge.ArtjudgeError, match="Save the participants' files"):
        check_votes(made.votes)
    with pytest.raises(artjudge.UsageError, match=r"has no key\.json"):
        check_votes(tmp_path)
    for text, words in (('{"format": 2}', "newer"), ('{"format": 1}', "damaged"), ("[", "damaged")):
        (made.votes / "key.json").write_text(text)
        with pytest.raises(artjudge.ArtjudgeError, match=words):
            check_votes(made.votes)


def test_strengths_equal_a_logistic_regression_s():
    random = np.random.default_rng(0)
    first, step, who, source = random.integers([4, 3, 30, 20], size=(5000, 4)).T
    second = (first + 1 + step) % 4
    won = random.logistic(second - first) > 0
    design = np.eye(4)[first] - np.eye(4)[second]
    expected = LogisticRegression(C=1e6, fit_intercept=False).fit(design, won).coef_[0]
    fitted = fit_strengths(PairedVotes(who, source, first, second, won.astype(float)), 4)
    assert fitted.values == pytest.approx(expected, abs=0.01)


def test_intervals_cover_and_the_participants_asked_for_suffice(simulation):
    random = np.random.default_rng(0)
    appeal = random.normal([0.8, 0.2, 0], 0.5, (200, 3))
    *covered, _ = simulation["outcomes"](appeal, random.normal(appeal), 20, 15, 250, random)
    assert all(0.92 < share < 0.99 for share in covered)

    two = simulation["equal_methods"](appeal[:, :2]) + np.array([1, 0])
    needed = participants_needed(simulation["true_chances"](two)[:, 0, 1].mean(), 2, 20, 20)
    assert 0.75 < simulation["outcomes"](two, two, needed, 20, 100, random)[3] < 0.98
