import pickle
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from taskdict import Description, InputError, ShapeLearner, describe, list_shapes, read_mesh

QUICK = {
    "mesh.eigenpairs": 12,
    "dictionary.samples": 500,
    "dictionary.iterations": 3,
    "training.vertices": 100,
    "training.adam.steps": 5,
}
CORNERS = np.array([[0, 0, 0], [2, 0, 0], [0, 3, 0], [0, 0, 4]])
SIDES = np.array([[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])


def test_equals_the_program_from_files_and_from_arrays(program, figures):
    settings = QUICK | {"mesh.scaling": "collection", "hash.bits": 8}
    program("train", "shapes", "--data", figures, "--out", "a", "--seed", 3, settings=settings)
    files, labels = list_shapes(figures)
    meshes = [read_mesh(file) for file in files]
    meshes[0] = SimpleNamespace(vertices=np.asfortranarray(meshes[0][0]), faces=meshes[0][1] * 1.0)
    meshes[1] = files[1]
    ShapeLearner(settings=settings, random_state=3).fit(meshes, labels).save("b")
    assert Path("a").read_bytes() == Path("b").read_bytes()

    program("encode", "b", *files[:2], "--out", "bags.npy")
    program("encode", "b", *files[:2], "--binary", "--out", "bits.npy")
    loaded = ShapeLearner.load("a")
    assert loaded.bits == 8
    assert_array_equal(loaded.transform(meshes[:2]), np.load("bags.npy"), strict=True)
    assert_array_equal(loaded.transform_bits(files[:2]), np.load("bits.npy"), strict=True)
    with pytest.warns(UserWarning, match="was trained on meshes"):
        loaded.transform([np.ones((3, 16))])


def test_augments_as_the_program_does(program, figures):
    for number, file in enumerate(list_shapes(figures)[0][2:5]):
        Path(f"data/{number // 2}").mkdir(parents=True, exist_ok=True)
        shutil.copy(file, f"data/{number // 2}")
    settings = QUICK | {"augment.transformations": ["noise", "scale"], "augment.strengths": [2]}
    program("train", "shapes", "--data", "data", "--out", "a", settings=settings)
    ShapeLearner(settings=settings).fit(*list_shapes("data")).save("b")
    assert Path("a").read_bytes() == Path("b").read_bytes()


def test_describes_as_the_program_does(program, figures, described):
    file = list_shapes(figures)[0][0]
    program("describe", file, "--out", "out", settings={"mesh.eigenpairs": 20})
    with np.load(f"out/{file.stem}.npz") as stored:
        for name in "descriptors", "areas", "eigenvalues":
            assert_array_equal(getattr(described[0][0], name), stored[name], strict=True)


def test_keeps_spectra_in_the_cache(figures):
    files = list_shapes(figures)[0][:1]
    first, second = (describe(files, settings=QUICK, cache="spectra")[0] for _ in range(2))
    assert len(list(Path("spectra").iterdir())) == 1
    assert_array_equal(first.descriptors, second.descriptors)


def test_pickles_and_refits_from_a_file(described):
    learner = ShapeLearner(atoms=6, settings=QUICK)
    bags = learner.fit_transform(iter(described[0]), described[1])
    assert bags.shape == (8, 6)
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        copy = pickle.loads(pickle.dumps(learner, protocol))
        assert_array_equal(copy.transform(described[0]), bags)
    learner.save("model")
    assert_array_equal(np.load("model")["dictionary"], learner.dictionary_)
    assert_array_equal(clone(ShapeLearner.load("model")).fit_transform(*described), bags)
    with pytest.raises(NotFittedError):
        clone(learner).transform(described[0])


def test_is_searched_in_a_pipeline(described):
    pipeline = make_pipeline(ShapeLearner(settings=QUICK), KNeighborsClassifier(1))
    grid = {"shapelearner__atoms": np.array([4, 5]), "shapelearner__loss.margin": [np.float32(0.5)]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(*described)
    best = search.best_estimator_[0]
    assert len(best.dictionary_) == search.best_params_["shapelearner__atoms"]
    assert best.settings_["loss.margin"] == 0.5
    assert "loss.margin" not in QUICK


def test_scores_as_the_program_does(program, figures, described):
    learner = ShapeLearner(method="vq", atoms=4, settings=QUICK).fit(described[0])
    np.save("bags.npy", learner.transform(described[0]))
    scores = program("evaluate", "bags.npy", "--labels", figures, "--metric", "l1")
    assert learner.score(*described) == scores["map"]


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        ("absent.off", "absent.off: "),
        ((CORNERS, SIDES + 1), r"shapes\[1\]: vertex index 4 is out of range"),
        ((CORNERS, SIDES + 2**32), "out of range"),
        ((CORNERS, SIDES + 0.5), "triangles must hold whole numbers"),
        ((CORNERS[:, :2], SIDES), "vertices is 4 x 2"),
        ((CORNERS * np.nan, SIDES), "vertices: row 1, column 1 .* is NaN"),
        ((CORNERS * 0, SIDES), "no surface"),
        (np.ones((4, 4)), "have 4 entries, but those of shapes.0. have 2"),
        (np.ones((0, 2)), "has no rows"),
        (Description(np.ones((4, 2)), np.ones(3)), "3 areas for 4 rows"),
        (Description(np.ones((1, 2)), np.array([np.inf])), "areas: row 1"),
    ],
)
def test_names_a_bad_shape(shape, message):
    with pytest.raises(InputError, match=message):
        ShapeLearner(method="vq").fit([np.ones((4, 2)), shape])


def test_refuses_misuse(described):
    shapes, labels = described
    learner = ShapeLearner(settings=QUICK)
    with pytest.raises(InputError, match="labels are needed"):
        learner.fit(shapes)
    with pytest.raises(InputError, match="7 entries, but there are 8 shapes"):
        learner.fit(shapes, labels[1:])
    with pytest.raises(InputError, match="2 of 2 files cannot be used"):
        describe(["a.off", "b.off"])
    with pytest.raises(TypeError, match="list_shapes"):
        learner.fit("folder", labels)
    learner.fit(shapes, labels)
    assert learner.transform([]).shape == (0, 32)
    with pytest.raises(InputError, match="cannot describe a mesh"):
        learner.transform([(CORNERS, SIDES)])
    with pytest.raises(InputError, match="hash.bits"):
        learner.transform_bits(shapes)
