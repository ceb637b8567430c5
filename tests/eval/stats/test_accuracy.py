import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from artjudge.eval.benchmark.plots import write_plots
from artjudge.eval.stats.accuracy import measure_accuracy

NAMES = ["oil", "ink", "$\\oops{$"]


def drawn(count):
    rng = np.random.default_rng(0)
    table = rng.dirichlet([0.4] * 3, count)
    truth = (rng.random((count, 1)) > table.cumsum(axis=1)).sum(axis=1)
    return [NAMES[i] for i in truth], [dict(zip(NAMES, row, strict=True)) for row in table]


def test_figures_match_scikit_learn_and_plot(tmp_path):
    labels, probabilities = drawn(300)
    verdicts = [max(chances, key=chances.get) for chances in probabilities]
    ours = measure_accuracy(labels, probabilities, [""] * 300, NAMES)
    theirs = precision_recall_fscore_support(labels, verdicts, labels=NAMES)
    figures = [(c.precision.value, c.recall.value, c.f1.value, c.count) for c in ours.classes]
    np.testing.assert_allclose(figures, np.transpose(theirs))
    assert ours.macro_f1.value == pytest.approx(theirs[2].mean())
    assert np.array_equal(ours.confusion, confusion_matrix(labels, verdicts, labels=NAMES))
    write_plots(ours, tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["calibration.png", "confusion.png"]


def test_more_works_by_the_same_artists_do_not_narrow_the_interval():
    labels, probabilities = drawn(40)
    artists = [f"artist {number}" for number in range(40)]
    once = measure_accuracy(labels, probabilities, artists, NAMES).macro_f1
    tenfold = measure_accuracy(labels * 10, probabilities * 10, artists * 10, NAMES).macro_f1
    assert once.high - once.low > 0.15
    assert (tenfold.low, tenfold.high) == pytest.approx((once.low, once.high))


def test_a_few_pictures_without_an_error_prove_little():
    labels = ["oil", "ink"] * 3
    sure = [{"oil": float(label == "oil"), "ink": float(label == "ink")} for label in labels]
    macro_f1 = measure_accuracy(labels, sure, [""] * 6, ["oil", "ink"]).macro_f1
    assert macro_f1.value == 1 and macro_f1.low < 0.75


def test_calibration_error_tells_an_honest_judge_from_an_overconfident_one():
    labels, honest = drawn(3000)
    boastful = [{name: p**8 for name, p in chances.items()} for chances in honest]
    errors = [
        measure_accuracy(labels, table, [""] * 3000, NAMES).calibration_error
        for table in (honest, boastful)
    ]
    assert errors[0] < 0.03 and errors[1] > 0.15
