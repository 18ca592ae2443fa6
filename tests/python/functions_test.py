import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.linear_model import ElasticNet
from sklearn.metrics import average_precision_score

from taskdict import InputError, code_gradients, exact_codes, retrieval_scores


@pytest.mark.parametrize("nonnegative", [False, True])
@pytest.mark.parametrize(("dtype", "error"), [(np.float64, 1e-9), (np.float32, 1e-5)])
def test_codes_match_coordinate_descent(problem, nonnegative, dtype, error):
    signals, atoms = (array.astype(dtype) for array in problem)
    reference = ElasticNet(
        0.4 / 6, l1_ratio=0.75, fit_intercept=False, positive=nonnegative, tol=1e-14, max_iter=10**5
    ).fit(problem[1].T, problem[0].T)
    codes = exact_codes(signals, atoms, lambda1=0.3, lambda2=0.1, nonnegative=nonnegative)
    assert codes.dtype == dtype
    assert_allclose(codes, reference.coef_, atol=error)


def test_gradients_match_finite_differences(problem):
    generator = np.random.default_rng(2)
    weights = generator.normal(size=(30, 9))
    gradients = code_gradients(*problem, exact_codes(*problem, lambda2=0.1), weights, lambda2=0.1)
    for which, gradient in enumerate(gradients):
        step = 1e-7 * generator.normal(size=gradient.shape)
        ahead, behind = list(problem), list(problem)
        ahead[which], behind[which] = problem[which] + step, problem[which] - step
        change = exact_codes(*ahead, lambda2=0.1) - exact_codes(*behind, lambda2=0.1)
        assert (gradient * step).sum() == pytest.approx((weights * change).sum() / 2, rel=1e-5)


@pytest.mark.parametrize("dtype", ["?", "i1", "u2", ">i4", "u8", "f2", ">f4", "f8", "longdouble"])
def test_takes_any_numeric_type_and_order(problem, dtype):
    signals = (problem[0] > 0).astype(dtype)
    expected = exact_codes((problem[0] > 0).tolist(), problem[1])
    unaligned = np.frombuffer(b"\0" + signals.tobytes(), dtype, offset=1).reshape(signals.shape)
    for layout in np.asfortranarray(signals), signals[::-1, ::-1].copy()[::-1, ::-1], unaligned:
        assert_array_equal(exact_codes(layout, problem[1]), expected)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_takes_no_signals(problem, dtype):
    signals, atoms = np.zeros((0, 6), dtype), problem[1].astype(dtype)
    codes = exact_codes(signals, atoms)
    assert codes.shape == (0, 9)
    assert_array_equal(code_gradients(signals, atoms, codes, codes, lambda2=0)[1], 0 * atoms)


def test_refuses_bad_arrays(problem):
    signals, atoms = problem
    for bad, message in [
        (signals[:, :5], "signals is 30 x 5, but must have 6"),
        (signals[0], "signals must have 2 dimension"),
        (np.where(np.eye(30, 6, 2), np.nan, signals), "signals: row 1, column 3 .* is NaN"),
        (np.ma.masked_less(signals, 0), "masked"),
        ([[1, 2], [3]], "signals is not an array"),
    ]:
        with pytest.raises(InputError, match=message):
            exact_codes(bad, atoms)
    for bad in signals * 1j, signals.astype(str), csr_array(signals), None:
        with pytest.raises(TypeError, match="signals"):
            exact_codes(bad, atoms)
    with pytest.raises(InputError, match="lambda1 must be"):
        exact_codes(signals, atoms, lambda1=-1)
    with pytest.raises(InputError, match="too large for float32"):
        exact_codes(np.float32([[3e38]]), np.float32([[0.01]]), lambda2=0)
    with pytest.raises(InputError, match="30, 2 and 30 rows"):
        code_gradients(signals, atoms, np.ones((2, 9)), np.ones((30, 9)), lambda2=0)


@pytest.mark.parametrize(("metric", "name"), [("l1", "cityblock"), ("l2", "euclidean")])
def test_retrieval_matches_scikit_learn(problem, metric, name):
    vectors, labels = problem[0], np.arange(30) % 3
    nearness, relevant = -cdist(vectors, vectors, name), labels[:, None] == labels

    def mean_precision(queries, gallery):
        rows = [(relevant[i, gallery(i)], nearness[i, gallery(i)]) for i in queries]
        return pytest.approx(np.mean([average_precision_score(*row) for row in rows]))

    scores = retrieval_scores(vectors, labels, metric=metric)
    assert scores["map"] == mean_precision(range(30), lambda i: np.arange(30) != i)
    assert retrieval_scores(vectors, np.eye(3)[labels], metric=metric) == scores
    scores = retrieval_scores(
        vectors[:28], labels[:28], metric=metric, queries=vectors[28:], query_labels=labels[28:]
    )
    assert scores["map"] == mean_precision([28, 29], lambda i: slice(28))


def test_retrieval_equals_the_program(program, problem):
    bits, labels = (problem[0] > 0).astype(np.uint8), np.arange(30) % 3
    np.save("bits.npy", bits)
    np.save("labels.npy", labels)
    expected = program("evaluate", "bits.npy", "--labels", "labels.npy", "--metric", "hamming")
    assert retrieval_scores(bits, labels, metric="hamming") == expected


def test_retrieval_reports_queries_with_nothing_to_find():
    with pytest.warns(UserWarning, match="1 of the 3 queries"):
        assert retrieval_scores(np.eye(3), ["a", "a", "b"])["queries"] == 2
    with pytest.raises(InputError, match="no query"):
        retrieval_scores(np.eye(3), ["a", "b", "c"])
    with pytest.raises(InputError, match="missing label at index 1"):
        retrieval_scores(np.eye(3), [1, np.nan, 1])
