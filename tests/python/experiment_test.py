import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import taskdict


def test_run_gives_the_table_of_the_program(program, blobs, tmp_path):
    (tmp_path / "data").mkdir()
    np.save("data/features.npy", blobs[0])
    np.savetxt("data/labels.txt", blobs[1], "%d")
    settings = {"split.count": 2, "dictionary.max_atoms": 8, "run.methods": ["attributes", "itq"]}
    results = taskdict.run("attributes", "data", out="out", settings=settings)
    printed = program("run", "attributes", "--data", "data", settings=settings)["results"]
    assert [row["values"] for row in results] == [row["values"] for row in printed]
    assert list(pd.DataFrame(results)) == ["method", "setting", "metric", "mean", "values"]
    assert results.mean("attributes", "accuracy") > 0.9
    assert "itq" in repr(results) and (results.folder / "report.html").exists()

    with pytest.raises(taskdict.InputError, match="overwrite"):
        taskdict.run("attributes", "data", out="out", settings=settings)
    assert taskdict.run("attributes", "data", out="out", settings=settings, resume=True) == results


def test_perturb_makes_the_copy_of_the_program(program, figures):
    file = figures / "figure00-pose00.off"
    flags = "--transformations", "holes", "--strengths", 2, "--seed", 4
    (written,) = program("perturb", file, "--out", "copies", *flags)["files"]
    vertices, triangles = taskdict.perturb(file, "holes", 2, random_state=4)
    assert_allclose(vertices, taskdict.read_mesh(written)[0], atol=1e-6)
    assert_array_equal(triangles, taskdict.read_mesh(written)[1])
    mesh = taskdict.read_mesh(file)
    assert len(taskdict.perturb(mesh, "partiality")[1]) < len(mesh[1])
    with pytest.raises(taskdict.InputError, match="holes"):
        taskdict.perturb(mesh, "hole")
    with pytest.raises(taskdict.InputError, match="only a mesh"):
        taskdict.perturb(mesh[0], "noise")
