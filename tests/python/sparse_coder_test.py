import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.utils.estimator_checks import parametrize_with_checks

from taskdict import InputError, ShapeLearner, SparseCoder, exact_codes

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
