from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from taskdict import AttributeLearner, InputError, ShapeLearner


def train_with_program(program, features, lines, settings=None):
    Path("data").mkdir()
    np.save("data/features.npy", features)
    Path("data/labels.txt").write_text("".join(f"{line}\n" for line in lines))
    program("train", "attributes", "--data", "data", "--out", "a", "--seed", 5, settings=settings)
    program("predict", "a", "data", "--out", "answers.txt")
    return Path("answers.txt").read_text().split()


@pytest.mark.filterwarnings("ignore::UserWarning")
@parametrize_with_checks([AttributeLearner(max_atoms=8), AttributeLearner(regression=True)])
def test_follows_the_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("names", [[10, -1, 2, 7], ["c10", "c2", "é", "B"]])
def test_equals_the_program_on_classes(program, blobs, names):
    features, labels = blobs[0], np.array(names)[blobs[1]]
    answers = train_with_program(program, features, labels)
    learner = AttributeLearner(random_state=5).fit(features, labels)
    learner.save("b")
    assert Path("a").read_bytes() == Path("b").read_bytes()
    assert learner.score(features, labels) > 0.95

    program("encode", "b", "data", "--out", "bits.npy")
    for each in learner, AttributeLearner.load("a"):
        assert_array_equal(each.classes_, np.unique(names), strict=True)
        assert_array_equal(each.predict(features).astype(str), answers)
        assert_array_equal(each.transform(features), np.load("bits.npy"), strict=True)


def test_equals_the_program_on_label_sets(program, blobs):
    features, classes = blobs
    indicators = np.array([[1, 0, 1, 0], [0, 1, 1, 0], [0, 0, 1, 1], [1, 0, 0, 0]])[classes]
    lines = [",".join(map(str, np.flatnonzero(row))) for row in indicators]
    train_with_program(program, features, lines)
    learner = AttributeLearner(random_state=5).fit(features, indicators)
    learner.save("b")
    assert Path("a").read_bytes() == Path("b").read_bytes()
    assert learner.score(features, indicators) > 0.95
    loaded = AttributeLearner.load("a")
    assert_array_equal(loaded.predict(features), learner.predict(features)[:, loaded.classes_])


def test_equals_the_program_on_scores(program, blobs):
    features, scores = blobs[0], blobs[0][:, 0].astype(np.float32)
    answers = train_with_program(program, features, scores, {"data.scores": "labels.txt"})
    AttributeLearner(regression=True, random_state=5).fit(features, scores).save("b")
    assert Path("a").read_bytes() == Path("b").read_bytes()
    loaded = AttributeLearner.load("a")
    assert_array_equal(loaded.predict(features), np.array(answers, np.float32))
    assert loaded.score(features, scores) > 0.9
    with pytest.raises(InputError, match="regression=True"):
        AttributeLearner().fit(features, scores)


def test_learns_without_labels(blobs):
    features, classes = blobs
    with pytest.raises(InputError, match="predicts nothing"):
        AttributeLearner().fit(features).predict(features)
    clusters = AttributeLearner(settings={"classifier.clusters": 4}).fit(features).predict(features)
    assert set(clusters) == {0, 1, 2, 3}
    assert adjusted_rand_score(classes, clusters) > 0.9


def test_keeps_the_dictionary_of_a_file(blobs):
    features, classes = blobs
    first = AttributeLearner().fit(features, classes)
    first.save("first")
    second = AttributeLearner(settings={"dictionary.from": Path("first")})
    assert second.fit(features, classes > 1).score(features, classes > 1) > 0.95
    assert_array_equal(second.dictionary_, first.dictionary_)


def test_is_searched_in_a_pipeline_by_several_processes(blobs):
    pipeline = make_pipeline(StandardScaler(), AttributeLearner(threads=1))
    grid = {"attributelearner__dictionary.max_atoms": [1, 8]}
    search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2, error_score="raise").fit(*blobs)
    assert search.best_estimator_[1].max_atoms == 8
    assert search.best_score_ > 0.95


def test_refuses_other_files(blobs):
    AttributeLearner().fit(*blobs).save("model")
    with pytest.raises(InputError, match="model: is not a shape model"):
        ShapeLearner.load("model")
    Path("short").write_bytes(Path("model").read_bytes()[:-9])
    with pytest.raises(InputError, match="short: "):
        AttributeLearner.load("short")


def test_fit_transform_does_not_give_away_the_labels():
    generator = np.random.default_rng(0)
    noise, labels = generator.normal(size=(150, 20)), np.arange(150) % 3
    rows, labels = np.tile(noise, (2, 1)), np.tile(labels, 2)
    learner = AttributeLearner(max_atoms=8, settings={"embedding.ridge": 0.01})
    honest = learner.fit_transform(rows, labels)
    assert LogisticRegression().fit(honest, labels).score(honest, labels) < 0.6
    knowing = learner.transform(rows)
    assert LogisticRegression().fit(knowing, labels).score(knowing, labels) > 0.9


@pytest.mark.parametrize(
    "names", [["007", "1", "2", "3"], list("0123"), [0.0, 1.0, 2.0, 3.0], [True, False] * 2]
)
def test_labels_keep_their_type_in_a_file(blobs, names):
    rows, classes = blobs
    labels = np.array(names)[classes]
    AttributeLearner(max_atoms=8).fit(rows, labels).save("model")
    answers = AttributeLearner.load("model").predict(rows)
    assert answers.dtype.kind == labels.dtype.kind
    assert np.mean(answers == labels) > 0.95


def test_data_frames_are_read_by_name_and_in_float64(blobs):
    rows, classes = blobs
    table = pd.DataFrame(rows + 1e9, columns=[f"x{j}" for j in range(12)]).assign(id=range(160))
    AttributeLearner(max_atoms=8).fit(table, classes).save("model")
    learner = AttributeLearner.load("model")
    assert learner.n_features_in_ == 12
    assert learner.score(table.iloc[:, ::-1].assign(remark="text"), classes) > 0.95
    with pytest.raises(InputError, match="lacks 1 of the columns"):
        learner.predict(table.drop(columns="x3"))


def test_probabilities_follow_the_order_of_the_classes() -> None:
    random = np.random.default_rng(0)
    y = np.tile([10, 9, 100], 30)
    X = random.standard_normal((90, 4)) + 4 * (y[:, None] == [10, 9, 100, 0])
    learner = AttributeLearner(max_atoms=8).fit(X, y)
    probabilities = learner.predict_proba(X)
    assert np.allclose(probabilities.sum(axis=1), 1)
    assert np.array_equal(learner.classes_[probabilities.argmax(axis=1)], learner.predict(X))
    assert probabilities[y == 100, 2].mean() > 0.9
    assert not hasattr(AttributeLearner(regression=True), "predict_proba")
