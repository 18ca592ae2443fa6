"""The measures of the Princeton Shape Benchmark."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from taskdict import _core
from taskdict._arrays import dense, label_names, label_sets, matrix
from taskdict._calls import choose, context

MEASURES = ("nn", "first_tier", "second_tier", "e_measure", "dcg", "map", "queries")


def names_or_sets(labels: ArrayLike, name: str) -> list[str] | list[list[str]]:
    array = dense(labels, name)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    return label_sets(array, name) if array.ndim == 2 else label_names(array, name)


def retrieval_scores(
    vectors: ArrayLike,
    labels: ArrayLike,
    *,
    metric: Literal["l1", "l2", "chi2", "hamming"] = "l1",
    queries: ArrayLike | None = None,
    query_labels: ArrayLike | None = None,
    label_case: Literal["refuse", "same", "distinct"] = "refuse",
    threads: int | None = None,
) -> dict[str, float]:
    """`nn`, `first_tier`, `second_tier`, `e_measure`, `dcg` and `map`, and the count of `queries`.

    Each row of `vectors` ranks all the others, unless `queries` are given to rank them. Labels are
    one a row, or a matrix of 0 and 1 with a column for each. A row is relevant if it shares a label
    with the query. Ties favour no order, and a copy of the query is no match. `label_case` is
    the key `data.label_case`.
    """
    rows, names = matrix(vectors, "vectors", np.float64), names_or_sets(labels, "labels")
    distance = choose("metric", metric, _core.Metric.__members__)
    how = distance, context(threads=threads), {"data.label_case": str(label_case)}
    if queries is None and query_labels is None:
        scores = _core.score_all(rows, names, *how)
    elif queries is None or query_labels is None:
        raise _core.InputError("queries and query_labels must be given together")
    else:
        asking = matrix(queries, "queries", np.float64), names_or_sets(query_labels, "query_labels")
        scores = _core.score_queries(rows, names, asking[0], asking[1], *how)
    return dict(zip(MEASURES, scores, strict=True))
