from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from artjudge.imaging.inputs import Picture
from artjudge.imaging.labels.reading import Labelled
from artjudge.recognizer import training
from artjudge.recognizer.balance import balanced_weights
from artjudge.recognizer.calibration import candidate_floor, confidence_floor, fit_calibration
from artjudge.recognizer.model import affine, embed, softmax, voted
from artjudge.recognizer.ridge import Rows, fit_heads
from artjudge.recognizer.taxonomy import PROCESSES
from artjudge.recognizer.training import Example, fit_recognizer, stage_weights

MEDIA = ("oil", "ink", "pencil")
WIDTH = 300
LAYOUT = [training.ColumnLayout((100, 100, 100))]


def work(label, artist="", fold=1):
    return Labelled(Picture("", "", None), label, artist, fold=fold)


def examples(signal, count=150):
    rng = np.random.default_rng(0)
    centres = signal * rng.normal(size=(3, WIDTH))
    nothing = np.zeros((0, WIDTH), np.float32)
    made = []
    for index in range(count):
        patches = (centres[index % 3] + rng.normal(size=(4, WIDTH))).astype(np.float32)
        made.append(Example(work(MEDIA[index % 3], fold=1 + index % 5), patches, nothing, nothing))
    return made


def fit(made, vote="mean"):
    negatives = np.random.default_rng(1).normal(2, 1, (20, WIDTH)).astype(np.float32)
    return fit_recognizer(made, negatives, MEDIA, LAYOUT, vote)


def out_of_fold(made, vote="mean"):
    fitted = fit(made, vote)
    predictions = [fitted.without_fold[one.work.fold].predict(one.patches, vote) for one in made]
    table = np.array([one.probabilities for one in predictions])
    return table, np.mean(table.argmax(axis=1) == np.arange(len(made)) % 3)


def test_ridge_matches_scikit_learn_without_the_fold():
    rng = np.random.default_rng(0)
    values, targets = rng.normal(size=(40, 60)), rng.normal(size=(40, 3))
    rows = Rows(values, targets, rng.uniform(0.5, 2, 40), np.arange(40) % 4)
    kept = rows.folds != 2
    peer = Ridge(0.7, fit_intercept=False).fit(values[kept], targets[kept], rows.weights[kept])
    np.testing.assert_allclose(fit_heads(rows, 0.7, [0, 2])[1], peer.coef_.T, atol=1e-5)


@pytest.mark.parametrize("vote", ["mean", "most-confident"])
def test_real_differences_are_learned(vote):
    assert out_of_fold(examples(signal=0.4), vote)[1] > 0.95


def test_on_noise_the_held_out_figures_are_chance_and_the_judge_is_unsure():
    table, accuracy = out_of_fold(examples(signal=0))
    assert accuracy < 0.5
    assert table.max(axis=1).mean() < 0.5


def test_a_large_set_is_fitted_in_parts(monkeypatch):
    monkeypatch.setattr(training, "_MOST_AT_ONCE", 50)
    assert out_of_fold(examples(signal=0.4))[1] > 0.95


def test_the_head_learns_to_ignore_what_reproduction_changes():
    made = examples(signal=0.4)
    drift = (made[0].patches - made[1].patches).mean(axis=0, keepdims=True)

    def sway(recognizer):
        return np.abs(drift * recognizer.scale @ recognizer.head[:-1]).max()

    augmented = [replace(one, drift=drift) for one in made]
    assert sway(fit(augmented).final) < 0.2 * sway(fit(made).final)


def test_features_far_from_all_training_pictures_are_unfamiliar():
    made = examples(signal=0.4)
    recognizer = fit(made).final
    assert recognizer.predict(made[0].patches, "mean").familiarity > 0.9
    assert recognizer.predict(made[0].patches - 6, "mean").familiarity == 0


def test_the_most_confident_patch_outvotes_three_faint_ones():
    scores = np.array([[0.4, 0.0], [0.4, 0.0], [0.0, 0.9], [0.4, 0.0]])
    assert voted(scores, "most-confident").argmax() == 1
    assert voted(scores, "mean").argmax() == 0


def test_the_middle_gram_stage_weighs_most():
    weights = stage_weights(5)
    assert weights[0] < weights[1] < weights[2]
    np.testing.assert_allclose(weights, weights[::-1])


def test_calibration_recovers_the_true_probabilities():
    rng = np.random.default_rng(0)
    scores = rng.normal(0, 0.3, (4000, 3))
    truth = softmax(6 * scores + [0.5, 0, 0])
    labels = (rng.random((4000, 1)) > truth.cumsum(axis=1)).sum(axis=1)
    fitted = softmax(affine(scores, fit_calibration(scores, labels, np.ones(4000), 3)))
    assert np.abs(fitted - truth).mean() < 0.015


def test_the_confidence_floor_keeps_out_the_verdicts_that_are_often_wrong():
    confidence = np.linspace(0.3, 1, 200)
    assert 0.75 < confidence_floor(confidence, confidence > 0.8) < 0.8
    assert confidence_floor(confidence, confidence < 0.6) == 1


def test_candidates_hold_the_truth_nine_times_in_ten_on_new_pictures():
    rng = np.random.default_rng(0)
    table = rng.dirichlet([0.15] * 12, 6000)
    labels = (rng.random((6000, 1)) > table.cumsum(axis=1)).sum(axis=1)
    floor = candidate_floor(table[:3000], labels[:3000])
    chosen = (table >= floor) | (table == table.max(axis=1, keepdims=True))
    assert 0.89 < chosen[np.arange(6000), labels][3000:].mean() < 0.92


def test_calibration_gives_each_set_of_scores_its_own_temperature():
    rng = np.random.default_rng(0)
    scores = rng.normal(0, 0.3, (4000, 6))
    truth = softmax(6 * scores[:, :3] + 2 * scores[:, 3:])
    labels = (rng.random((4000, 1)) > truth.cumsum(axis=1)).sum(axis=1)
    fitted = softmax(affine(scores, fit_calibration(scores, labels, np.ones(4000), 3)))
    assert np.abs(fitted - truth).mean() < 0.02


def test_a_prolific_artist_counts_for_less_and_classes_count_alike():
    works = [work("oil", "busy")] * 9 + [work("oil", "rare"), work("ink", "other")]
    weights = balanced_weights(works, class_power=1)
    assert weights[9] == pytest.approx(3 * weights[0])
    assert weights[:10].sum() == pytest.approx(weights[10])


def test_the_embedding_keeps_distances():
    points = np.random.default_rng(0).normal(size=(30, 5000))
    ratios = np.linalg.norm(embed(points), axis=1) / np.linalg.norm(points, axis=1)
    assert np.all(np.abs(ratios - 1) < 0.15)


def test_a_process_is_learned_from_prints_alone_and_only_if_there_are_enough():
    made = examples(signal=0.4)
    prints = [
        replace(one, work=replace(one.work, label="print", process=PROCESSES[index % 3]))
        for index, one in enumerate(made[:90])
    ]
    negatives, media = made[0].patches + 2, (*MEDIA, "print")
    fitted = fit_recognizer(prints + made[90:], negatives, media, LAYOUT, "mean").without_fold
    chances = np.array([fitted[p.work.fold].predict(p.patches, "mean").process for p in prints])
    assert np.mean(chances.argmax(axis=1) == np.arange(90) % 3) > 0.95
    few = fit_recognizer(prints[:12] + made[90:], negatives, media, LAYOUT, "mean")
    assert few.final.process_head is None
