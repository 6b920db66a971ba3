"""Which cells get a Run button, and the reason given for the others."""

import pytest

from booksite.limits import reasons


@pytest.mark.parametrize(
    ("source", "lack"),
    [
        ("import numpy.linalg, scipy.linalg as sl", "SciPy"),
        ("from sklearn.svm import SVC", "scikit-learn"),
        ("def f():\n    import statsmodels", "statsmodels"),
        ("from pcabook import pca, read_table", "pandas"),
        ("explore(draw, alt='A figure.')", "matplotlib"),
        ("X = datasets.faces().X", "the pictures of faces"),
        ("datasets.photo_folder('mine')", "a folder on your computer"),
    ],
)
def test_a_cell_is_told_what_it_lacks(source, lack):
    assert reasons([source])[0].startswith(lack)


def test_numpy_the_package_and_the_standard_library_are_there():
    source = (
        "import numpy as np\nfrom functools import reduce\n"
        "from pcabook import datasets, explore, pca\n"
        "faces = datasets.digits()  # not scipy, nor datasets.faces()"
    )
    assert reasons([source]) == [""]


def test_a_lack_passes_to_the_cells_that_depend_on_it_and_to_no_other():
    sources = ["from scipy import pi", "a = pi", "print(a)", "a = 3", "print(a)"]
    lacking = ["SciPy" in reason for reason in reasons(sources)]
    assert lacking == [True, True, True, False, False]


def test_a_cells_own_lack_is_named_before_an_inherited_one():
    assert reasons(["import scipy", "import dask\nscipy"])[1].startswith("Dask")
