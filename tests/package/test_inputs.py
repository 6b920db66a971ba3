from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal

from pcabook import pca, whiten
from pcabook.engine.inputs import new_rows, training_data

B = np.array([[1, 1], [2, 3], [3, 2], [4, 4]], dtype=float)
FRAME = pd.DataFrame(B, columns=["bill", "mass"])


def spoilt(value):
    X = B.copy()
    X[2, 1] = value
    return X


FORMS = {
    "lists": B.tolist(),
    "uint8": (50 + B).astype(np.uint8),
    "float16": B.astype(np.float16),
    "long double": B.astype(np.longdouble),
    "big-endian": B.astype(">f8"),
    "Fortran order": np.asfortranarray(B),
    "read-only": np.broadcast_to(B, B.shape),
    "strided": np.repeat(B, 2, axis=1)[::-1, ::2],
    "nothing masked": np.ma.array(B, mask=False),
    "decimals": [[Decimal(value) for value in row] for row in B],
    "frame": FRAME,
    "nullable frame": FRAME.astype({"bill": "Int64", "mass": "Float32"}),
    "object frame": FRAME.astype(object),
}


@pytest.mark.parametrize("X", FORMS.values(), ids=FORMS)
def test_every_form_of_the_same_numbers_gives_the_same_model(X):
    model = pca(X)
    assert model.variances.dtype == model.transform(X).dtype == np.float64
    assert_allclose(model.variances, [2.25, 0.25])
    assert_allclose(model.transform(X).var(axis=0), [2.25, 0.25])


def test_booleans_count_as_zero_and_one():
    assert_allclose(pca(B > 2).variances, [0.25, 0.25])
    mixed = FRAME.assign(mass=[True, False, False, True])
    assert_allclose(pca(mixed).variances, [1.25, 0.25])


BAD = {
    "NaN": (spoilt(np.nan), "NaN.*column 1.*ppca"),
    "NaN, wide": (spoilt(np.nan).T, "NaN.*column 2.*ppca"),
    "None": ([[1, 2], [3, None]], "NaN.*column 1"),
    "masked": (np.ma.masked_equal(spoilt(-999), -999), "NaN.*column 1"),
    "NA": (FRAME.assign(mass=pd.array([1, None, 2, 3])), "NaN.*column 'mass'"),
    "infinity": (spoilt(-np.inf), "infinity in column 1"),
    "text": ([["1", "2"], ["3", "4"]], "text"),
    "text column": (FRAME.assign(sex=list("mfmf")), "text.*column 'sex'"),
    "dates": (FRAME.assign(day=pd.Timestamp(0)), "Timestamp.*column 'day'"),
    "complex": (B + 1j, "complex"),
    "complex column": (FRAME.assign(wave=1j), "complex.*column 'wave'"),
    "sparse": (scipy.sparse.csr_array(B), "sparse.*toarray"),
    "one row": (B[:1], "at least 2 rows"),
    "no columns": (B[:, :0], "no columns"),
    "1-D": (B[:, 0], "2-D"),
    "series": (FRAME["bill"], "2-D"),
    "3-D": (np.ones((3, 3, 3)), "2-D"),
    "ragged": ([[1, 2], [3]], "same length"),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("fit", [pca, whiten, training_data])
@pytest.mark.parametrize(("X", "message"), BAD.values(), ids=BAD)
def test_bad_data_is_refused_with_its_cause(fit, X, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fit(X)


@pytest.mark.parametrize("M", [0, -1, 3, 0.95, True, "mle"])
def test_an_impossible_number_of_components_is_refused(M):
    with pytest.raises((ValueError, TypeError), match="n_components"):
        pca(B, M)


@pytest.mark.parametrize("ddof", [-1, 4])
def test_an_impossible_ddof_is_refused(ddof):
    with pytest.raises(ValueError, match="ddof"):
        pca(B, ddof=ddof)


@pytest.mark.parametrize("fit", [pca, whiten])
def test_new_rows_are_checked(fit):
    model = fit(FRAME)
    for method in model.transform, model.inverse_transform:
        with pytest.raises(ValueError, match="expects 2 columns, but got 3"):
            method([[1, 2, 3]])
        assert method(B[:0]).shape == (0, 2)
    with pytest.raises(ValueError, match="NaN.*column 'mass'"):
        model.transform(spoilt(np.nan))


@pytest.mark.parametrize("fit", [pca, whiten])
def test_frames_are_matched_by_name(fit):
    model = fit(FRAME)
    shuffled = FRAME.assign(note="x")[["mass", "note", "bill"]]
    assert_allclose(model.transform(shuffled), model.transform(B), atol=1e-14)
    with pytest.raises(ValueError, match="lacks.*mass"):
        model.transform(FRAME.rename(columns={"mass": "weight"}))


def test_gaps_may_be_allowed_but_infinity_never_is():
    X, names = training_data(FRAME.where(FRAME != 3), allow_nan=True)
    assert names == ("bill", "mass")
    assert_array_equal(np.isnan(X), B == 3)
    with pytest.raises(ValueError, match="infinity"):
        new_rows(spoilt(np.inf), 2, allow_nan=True)


def test_the_callers_array_is_not_changed():
    X = B.copy()
    for model in pca(X, standardize=True), whiten(X):
        model.transform(X), model.inverse_transform(X)
    assert_array_equal(X, B)
