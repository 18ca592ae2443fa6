import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.utils.estimator_checks import parametrize_with_checks

from taskdict import InputError, ShapeLearner, SparseCoder, exact_codes, exact_sparse_codes

QUICK = {"dictionary.samples": 200, "dictionary.iterations": 3}


@parametrize_with_checks([SparseCoder(atoms=3)])
def test_follows_the_conventions(estimator, check):
    check(estimator)


def test_codes_in_a_given_dictionary_as_the_program_does(program, problem):
    signals, atoms = problem
    coder = SparseCoder(atoms, lambda1=0.1, nonnegative=True)
    codes = coder.transform(signals)
    assert_allclose(codes, exact_codes(signals, atoms, lambda1=0.1, nonnegative=True), atol=1e-4)
    coder.save("model")
    np.save("signals.npy", signals)
    program("code", "signals.npy", "--dictionary", "model", "--out", "codes.npy")
    assert_array_equal(codes, np.load("codes.npy"), strict=True)
    assert SparseCoder.load("model").lambda1 == 0.1


def test_applies_the_filters_of_a_shape_model(program, described):
    settings = QUICK | {"filters.learn": True, "filters.count": 5, "training.adam.steps": 2}
    ShapeLearner(settings=settings).fit(*described).save("model")
    signals = described[0][0].descriptors
    np.save("signals.npy", signals)
    program("code", "signals.npy", "--dictionary", "model", "--out", "codes.npy")
    coder = SparseCoder.load("model")
    assert (coder.n_features_in_, coder.dictionary_.shape) == (16, (32, 5))
    assert_array_equal(coder.transform(signals), np.load("codes.npy"))


@pytest.mark.parametrize("samples", [100, 30_000])
def test_finds_planted_atoms(samples):
    generator = np.random.default_rng(0)
    atoms = np.linalg.qr(generator.normal(size=(8, 4)))[0].T
    signals = atoms[np.arange(400) % 4] * generator.uniform(1, 3, (400, 1))
    coder = SparseCoder(atoms=4, settings={"dictionary.samples": samples}).fit(signals)
    assert_allclose(np.abs(coder.dictionary_ @ atoms.T).max(axis=0), 1, atol=1e-3)


def test_sparse_codes_are_those_of_scipy_in_memory_and_in_files(program, problem):
    signals, atoms = (array.astype(np.float32) for array in problem)
    signals[np.abs(signals) < 0.3] = 0
    expected = exact_codes(signals, atoms)
    np.save("atoms.npy", atoms)
    found = [
        exact_sparse_codes(signals, atoms),
        SparseCoder(atoms, sparse_output=True).transform(signals),
    ]
    for form in (sparse.csr_matrix, sparse.csc_array, sparse.coo_array):
        sparse.save_npz("signals.npz", form(signals))
        program("code", "signals.npz", "--dictionary", "atoms.npy", "--out", "z.npz", "--overwrite")
        found.append(sparse.load_npz("z.npz"))
    for codes in found:
        assert (codes.format, codes.nnz) == ("csr", np.count_nonzero(expected))
        assert codes.has_canonical_format
        assert_array_equal(codes.toarray(), expected, strict=True)
    assert exact_sparse_codes(signals, atoms, lambda1=1e9).nnz == 0
    assert exact_sparse_codes(signals[:0], atoms).shape == (0, len(atoms))


def test_learns_the_dictionary_of_the_program(program):
    signals = np.random.default_rng(0).normal(size=(200, 6)).astype(np.float32)
    np.save("signals.npy", signals)
    program(
        "train", "dictionary", "--data", "signals.npy", "--set", "dictionary.atoms=9", "--out", "m"
    )
    coder, loaded = SparseCoder(atoms=9, config="dictionary").fit(signals), SparseCoder.load("m")
    assert_array_equal(coder.dictionary_, loaded.dictionary_)
    assert_array_equal(
        pickle.loads(pickle.dumps(coder)).transform(signals), loaded.transform(signals)
    )
    assert_array_equal(loaded.fit(signals).dictionary_, coder.dictionary_)


def test_threads_share_a_prepared_dictionary():
    generator = np.random.default_rng(0)
    signals, atoms = (generator.normal(size=(n, 16)).astype(np.float32) / 4 for n in (40, 1200))
    coder = SparseCoder(atoms, threads=2).fit(signals)
    with ThreadPoolExecutor(4) as pool:
        parts = list(pool.map(coder.transform, np.split(signals, 20)))
    assert_array_equal(np.vstack(parts), exact_codes(signals, atoms))


def test_warns_of_an_unfinished_solver(problem):
    coder = SparseCoder(problem[1], settings={"coding.solver": "ista", "coding.iterations": 2})
    with pytest.warns(UserWarning, match="miss the optimality conditions"):
        coder.transform(problem[0])


def test_refuses_what_does_not_fit(problem):
    signals, atoms = problem
    with pytest.raises(InputError, match="X has 5 features, but the atoms have 6"):
        SparseCoder(atoms).fit(signals[:, :5])
    with pytest.raises(InputError, match="is 4, but the dictionary has 9 rows"):
        SparseCoder(atoms, atoms=4).fit(signals)
    with pytest.raises(InputError, match="loss.alpha has no effect"):
        SparseCoder(settings={"loss.alpha": 1}).fit(signals)
