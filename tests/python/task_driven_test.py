from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.utils.estimator_checks import parametrize_with_checks

from taskdict import InputError, TaskDrivenClassifier, TaskDrivenRegressor

BRIEF = {"lambda1": 0.1, "epochs": 2, "settings": {"dictionary.epochs": 1}}


@pytest.mark.filterwarnings("ignore::UserWarning")
@parametrize_with_checks([TaskDrivenClassifier(**BRIEF), TaskDrivenRegressor(**BRIEF)])
def test_follows_the_conventions(estimator, check):
    check(estimator)


def test_equals_the_program(program, blobs):
    features, labels = blobs[0], np.array(["c10", "c2", "é", "B"])[blobs[1]]
    Path("data").mkdir()
    np.save("data/features.npy", features[:80])
    np.save("data/more.npy", features[80:])
    Path("data/labels.txt").write_text("\n".join(labels[:80]))
    keys = {"dictionary.atoms": 12, "training.epochs": 3, "data.unlabelled": "more.npy"}
    program("train", "classifier", "--data", "data", "--out", "a", settings=keys)
    fitted = TaskDrivenClassifier(atoms=12, epochs=3).fit(features[:80], labels[:80], features[80:])
    fitted.save("b")
    assert Path("a").read_bytes() == Path("b").read_bytes()

    program("predict", "a", "data/more.npy", "--probabilities", "--out", "p.csv")
    program("encode", "a", "data/more.npy", "--out", "z.npy")
    for each in fitted, TaskDrivenClassifier.load("a"):
        assert each.score(features[80:], labels[80:]) > 0.95
        expected = pd.read_csv("p.csv")[each.classes_]
        assert_allclose(each.predict_proba(features[80:]), expected, rtol=1e-4)
        assert_array_equal(each.transform(features[80:]), np.load("z.npy"), strict=True)
    with pytest.raises(InputError, match="is a model of TaskDrivenClassifier"):
        TaskDrivenRegressor.load("a")


def test_explains_by_the_terms_of_the_output(blobs):
    features, classes = blobs
    indicators = np.array([[1, 0, 1], [0, 0, 1], [0, 1, 1], [1, 0, 0]])[classes]
    fitted = TaskDrivenClassifier(atoms=12, **BRIEF).fit(features, indicators)
    assert fitted.score(features, indicators) > 0.95
    fitted.save("model")
    model = np.load("model")
    linear = (features - model["mean"]) / model["spread"] @ model["linear_head"][:-1, 1]
    terms = np.c_[
        fitted.transform(features) * model["code_weights"][:, 1],
        linear + model["linear_head"][-1, 1],
    ]
    expected = terms / np.abs(terms).sum(axis=1, keepdims=True)
    assert_allclose(fitted.explain(features, label=1), expected, atol=1e-4)
    odds = np.exp(terms.sum(axis=1))
    assert_allclose(fitted.predict_proba(features)[:, 1], odds / (1 + odds), atol=1e-5)
    with pytest.raises(InputError, match="has no label 7"):
        fitted.explain(features, label=7)


def test_regresses_far_scores_on_named_columns():
    table = pd.DataFrame(np.random.default_rng(0).uniform(-2, 2, (400, 2)), columns=["u", "w"])
    scores = 1e9 + table.u * table.w
    fitted = TaskDrivenRegressor(atoms=32, lambda1=0.1, epochs=8).fit(table[:300], scores[:300])
    assert fitted.score(table[300:][["w", "u"]], scores[300:]) > 0.9
    assert not hasattr(fitted, "predict_proba")


def test_keeps_a_label_column_of_zeros_through_a_file(blobs):
    X, y = blobs
    sets = np.c_[y < 2, np.zeros(len(y)), y % 2].astype(int)
    fitted = TaskDrivenClassifier(atoms=8, lambda1=0.1).fit(X, sets)
    fitted.save("model")
    assert np.array_equal(TaskDrivenClassifier.load("model").predict(X), fitted.predict(X))
    assert fitted.predict(X).shape == sets.shape


def test_passes_over_a_column_that_never_varied(blobs):
    X, y = blobs
    fitted = TaskDrivenClassifier(atoms=8, lambda1=0.1).fit(np.c_[X, np.ones(len(y))], y)
    before, after = (fitted.predict_proba(np.c_[X, np.full(len(y), c)]) for c in (1, 50))
    assert np.array_equal(before, after)
