from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import taskdict
from taskdict import AttributeLearner, Index, InputError


def test_an_index_of_shapes_is_that_of_the_program(program, figures):
    index = Index.build(figures)
    index.save("ours.index")
    program("index", figures, "--out", "theirs.index")
    assert Path("ours.index").read_bytes() == Path("theirs.index").read_bytes()

    files, labels = taskdict.list_shapes(figures)
    vertices, triangles = taskdict.read_mesh(files[5])
    found = Index.load("theirs.index").query([files[2], (3 * vertices[:, ::-1], triangles)], k=3)
    assert found.ids[:, 0].tolist() == [2, 5]
    assert found.queries == [str(files[2]), "1"]
    assert (found.names[1, 0], found.labels[1, 0]) == (str(files[5]), labels[5])
    (printed,) = program("query", "ours.index", files[2], "-k", 3)["results"]
    assert_allclose([match["distance"] for match in printed["matches"]], found.distances[0])

    index.add(files[:3])
    index.add([(vertices + 9, triangles)], names=["moved"])
    assert len(index) == 9
    assert index.duplicates(0.01) == [[str(files[5]), "moved"]]


def test_rows_are_found_as_by_brute_force(blobs):
    rows, classes = blobs
    learner = AttributeLearner(min_atoms=16, max_atoms=16).fit(rows, classes)
    index = Index.build(rows[:100], learner, labels=classes[:100], keep_vectors=True)
    index.add(sparse.csr_array(rows[100:]))
    assert index.names == [str(i) for i in range(160)]

    bits = learner.transform(rows)
    distances = (bits[:7, None] != bits).sum(axis=2)
    found = index.query(rows[:7], 20, metric="hamming")
    assert_array_equal(found.ids, np.argsort(distances, kind="stable")[:, :20])
    assert_array_equal(found.distances, np.sort(distances)[:, :20])
    assert (classes[index.query(rows[:7].tolist(), 5).ids] == classes[:7, None]).all()
    with ThreadPoolExecutor(3) as pool:
        for found in pool.map(lambda _: index.query(rows, 1, rerank=160), range(3)):
            assert_array_equal(found.ids[:, 0], range(160))
    assert found.labels[[3, 120], 0].tolist() == ["3", ""]


def test_columns_meet_by_name_and_a_taken_name_is_kept(blobs):
    rows, classes = blobs
    table = pd.DataFrame(rows).add_prefix("x")
    learner = AttributeLearner(max_atoms=8).fit(table, classes)
    index = Index.build(table[:4], learner, names=list("abcd"))
    assert index.query(table.iloc[:4, ::-1], 1).names[:, 0].tolist() == list("abcd")
    with pytest.raises(InputError, match="other contents"):
        index.add(table[1:2], names=["a"])
    index.add(table[1:2], names=["a"], replace=True)
    assert index.query(table[1:2], 2).names[0].tolist() == ["a", "b"]


def test_bad_input_names_its_cause(blobs, figures):
    rows, classes = blobs
    learner = AttributeLearner(max_atoms=8).fit(rows, classes)
    index = Index.build(rows, learner)
    for cause, call in {
        "needs a model": lambda: Index.build(rows),
        "no shapes or rows": lambda: Index.build([]),
        "3 names for 160": lambda: Index.build(rows, learner, names=[1, 2, 3]),
        "12": lambda: index.query(rows[:, :5]),
        "at least 1": lambda: index.query(rows, 0),
        "real vectors": lambda: index.query(rows, rerank=20),
        "rows of features": lambda: index.query([next(figures.glob("*.off"))]),
        "absent": lambda: Index.load("absent"),
    }.items():
        with pytest.raises(InputError, match=cause):
            call()
