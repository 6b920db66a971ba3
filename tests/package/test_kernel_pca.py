import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist, pdist
from scipy.stats import ortho_group

from pcabook import datasets, kernel_pca

B = np.array([[1.0, 1], [2, 3], [3, 2], [4, 4]])
L = [[0], [1], [2]]


def cloud(N, D=3, seed=0):
    return np.random.default_rng(seed).standard_normal((N, D)) * 0.7 ** np.arange(D)


def rbf(X, Y, sigma=1.5):
    return np.exp(-cdist(X, Y, "sqeuclidean") / (2 * sigma**2))


def laplace(X, Y):
    return np.exp(-cdist(X, Y))


def dense(k, X, new, M):
    """Variances, scores and new scores, straight from the textbook's formulas."""
    N, K = len(X), k(X, X)
    H = np.eye(N) - 1 / N
    values, A = np.linalg.eigh(H @ K @ H)
    values, A = values[::-1][:M], A[:, ::-1][:, :M]
    A = A * np.sign(A[np.abs(A).argmax(axis=0), np.arange(M)])
    new_scores = (k(new, X) - K.mean(axis=0)) @ H @ A / np.sqrt(values)
    return values / N, A * np.sqrt(values), new_scores


def test_lab_c():
    rings = datasets.rings()
    model = kernel_pca(rings.X, 3, sigma=1.5)
    assert_allclose(300 * model.variances, [43.17, 39.38, 35.64], atol=0.005)
    inner, outer = model.scores[:150, 0], model.scores[150:, 0]
    assert_allclose(np.abs([inner.mean(), outer.mean()]), 0.327, atol=5e-4)
    assert np.outer(inner, outer).max() < 0
    assert kernel_pca(rings.X, 3).sigma == pytest.approx(2.717, abs=5e-4)


@pytest.mark.parametrize("N", [30, 700])
@pytest.mark.parametrize(
    "options, k",
    [
        ({"sigma": 1.5}, rbf),
        ({"sigma": 40}, lambda X, Y: rbf(X, Y, 40)),
        ({"kernel": "linear"}, lambda X, Y: X @ Y.T),
        ({"kernel": "poly", "degree": 3}, lambda X, Y: (X @ Y.T + 1) ** 3),
        ({"kernel": laplace}, laplace),
    ],
)
def test_agrees_with_the_dense_formulas(N, options, k):
    X, new = cloud(N, 5) + 1, cloud(9, 5, seed=1)
    model = pickle.loads(pickle.dumps(kernel_pca(X, 4, **options)))
    variances, scores, new_scores = dense(k, X, new, 4)
    assert_allclose(model.variances, variances, rtol=1e-9)
    assert_allclose(model.scores, scores, atol=1e-8)
    assert_allclose(model.transform(X), scores, atol=1e-8)
    assert_allclose(model.transform(new), new_scores, atol=1e-8)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_precomputed(dtype):
    X, new = cloud(300), cloud(7, seed=1)
    K = rbf(X, X).astype(dtype)
    model = kernel_pca(K, 3, kernel="precomputed")
    assert_allclose(model.transform(rbf(new, X)), dense(rbf, X, new, 3)[2], atol=1e-6)
    assert_array_equal(K, rbf(X, X).astype(dtype))


def test_new_points_are_centred_with_the_training_means():
    model = kernel_pca(L, 1, kernel="linear")
    assert_allclose(model.scores[:, 0], [1, 0, -1], atol=1e-14)
    assert_allclose(model.transform([[5]]), [[-4]])
    assert_allclose(model.transform([[5], [70]])[0], [-4])


@pytest.mark.parametrize("method", ["exact", "nystrom"])
@pytest.mark.parametrize("N", [8, 600])
def test_components_past_the_rank_are_zero(N, method):
    model = kernel_pca(cloud(N, 2) + 5, 6, kernel="linear", method=method)
    assert model.variances[:2].all() and not model.variances[2:].any()
    assert not model.scores[:, 2:].any()
    assert not model.transform([[30, -7]])[:, 2:].any()


@pytest.mark.parametrize("method", ["exact", "nystrom", "fourier"])
def test_identical_rows_have_no_variance(method):
    model = kernel_pca(np.full((250, 2), 0.1), 2, sigma=1, method=method)
    assert not model.variances.any() and not model.scores.any()
    assert_allclose(model.inverse_transform([[0, 0]]), [[0.1, 0.1]])


@pytest.mark.parametrize("copies", [2, 3, 6])
def test_repeated_eigenvalues_keep_their_multiplicity(copies):
    values = np.r_[[10.0] * copies, np.linspace(9, 0, 300)]
    Q = np.linalg.qr(np.c_[np.ones(400), np.random.default_rng(0).random((400, 399))])
    A = Q[0][:, 1 : len(values) + 1]
    model = kernel_pca(A * values @ A.T, copies + 1, kernel="precomputed")
    assert_allclose(400 * model.variances, values[: copies + 1], rtol=1e-10)


@pytest.mark.parametrize("side", [7, 9])
@pytest.mark.parametrize("M", [2, 3, 4, 6])
def test_a_symmetric_grid_has_repeated_eigenvalues(M, side):
    X = np.indices((side, side, side)).reshape(3, -1).T
    model = kernel_pca(X, M, sigma=1.5)
    assert_allclose(model.variances, dense(rbf, X, X, M)[0], rtol=1e-10)
    assert_array_equal(model.scores, kernel_pca(X, M, sigma=1.5).scores)


@pytest.mark.parametrize("X", [np.c_[[1.0, 2, 3]], cloud(400)])
def test_an_indefinite_kernel_is_refused(X):
    with pytest.raises(ValueError, match="indefinite"):
        kernel_pca(X, 1, kernel=lambda X, Y: np.tanh(X @ Y.T))
    with pytest.raises(ValueError, match="indefinite"):
        kernel_pca(np.tanh(X @ X.T), 1, kernel="precomputed")


@pytest.mark.parametrize("method", ["exact", "nystrom", "fourier"])
def test_a_large_offset_changes_nothing(method):
    X = np.round(cloud(600) * 1024) / 1024  # so that adding 1e8 is exact
    near, far = kernel_pca(X, 3, method=method), kernel_pca(X + 1e8, 3, method=method)
    assert_allclose(far.scores, near.scores, atol=1e-10)
    assert_allclose(far.transform(X[:5] + 1e8), near.scores[:5], atol=1e-10)


@pytest.mark.parametrize("method", ["exact", "nystrom"])
@pytest.mark.parametrize("N", [20, 600])
def test_a_very_wide_kernel_gives_linear_pca(N, method):
    X = cloud(N)
    model = kernel_pca(X, 3, sigma=1e8, method=method)
    linear = dense(lambda X, Y: X @ Y.T, X, X, 3)[1]
    assert_allclose(1e8 * model.scores, linear, atol=1e-9)
    assert_allclose(1e8 * model.transform(X), linear, atol=1e-9)


def test_a_distant_cluster_keeps_its_small_distances():
    X = np.vstack([cloud(40), cloud(30, seed=1) + 1e7])
    assert_allclose(
        kernel_pca(X, 4, sigma=1.5).scores, dense(rbf, X, X, 4)[1], atol=1e-9
    )


@pytest.mark.parametrize("method", ["exact", "nystrom", "fourier"])
@pytest.mark.parametrize("X", [B, datasets.iris().X, cloud(600)])
def test_a_very_narrow_kernel_warns(X, method):
    with pytest.warns(UserWarning, match="arbitrary"):
        model = kernel_pca(X, 2, sigma=1e-9, method=method)
    assert np.isfinite(model.scores).all()


def test_the_median_keeps_its_digits_in_distant_clusters():
    X = np.vstack([cloud(5), cloud(60, seed=1) + 1e9])
    assert kernel_pca(X, 1).sigma == pytest.approx(np.median(pdist(X)), rel=1e-12)


def test_the_median_leaves_out_duplicates():
    assert kernel_pca([[0]] * 9 + [[2]], 1).sigma == 2


def test_a_matrix_too_large_for_memory_is_refused():
    with pytest.raises(ValueError, match='80.0 GB.*method="nystrom"'):
        kernel_pca(cloud(100_000), 2)


@pytest.mark.parametrize(
    "X, M, options, cause",
    [
        (B, 4, {}, "N − 1 = 3"),
        (B, 1, {"sigma": 0}, "sigma must"),
        (B, 1, {"sigma": np.nan}, "sigma must"),
        (B, 1, {"kernel": "linear", "sigma": 1}, "width"),
        (B, 1, {"kernel": "gauss"}, "no kernel"),
        (B, 1, {"kernel": "poly", "degree": 1.5}, "degree"),
        (B * 1e9, 1, {"kernel": "poly", "degree": 50}, "infinity"),
        (B, 1, {"kernel": lambda X, Y: 1.0}, "every pair"),
        (B, 1, {"kernel": "precomputed"}, "N×N"),
        (B[:2] * [1, 5], 1, {"kernel": "precomputed"}, "not symmetric"),
        (np.eye(3), 1, {"kernel": "precomputed", "method": "nystrom"}, "exact"),
        (B, 1, {"method": "fast"}, "method is"),
        (B, 1, {"method": "fourier", "kernel": "poly"}, "rbf"),
        (B, 2, {"method": "nystrom", "n_features": 2}, "n_features − 1"),
        (np.ones((3, 2)), 1, {}, "Set sigma"),
        (np.r_[[[0, np.nan]], cloud(5000, 2)], 1, {"method": "nystrom"}, "column 1"),
    ],
)
def test_bad_input_names_its_cause(X, M, options, cause):
    with pytest.raises(ValueError, match=cause):
        kernel_pca(X, M, **options)


def test_columns_are_matched_by_name_and_counted():
    table = pd.DataFrame(cloud(20), columns=list("abc"))
    model = kernel_pca(table, 2)
    assert_allclose(model.transform(table[list("cab")]), model.scores, atol=1e-12)
    with pytest.raises(ValueError, match="3 columns"):
        model.transform(B)


def test_the_model_keeps_its_own_copy_of_the_data():
    X = cloud(20)
    model = kernel_pca(X, 2)
    assert_array_equal(X, cloud(20))
    X[:] = 0
    assert_allclose(model.transform(cloud(20)), model.scores, atol=1e-12)


@given(st.integers(0, 999), st.sampled_from([12, 250]), st.integers(-8, 8))
def test_rotating_rescaling_and_reordering_change_nothing(seed, N, power):
    X, rng = cloud(N, seed=seed), np.random.default_rng(seed)
    order = rng.permutation(N)
    moved = 10.0**power * (X[order] @ ortho_group.rvs(3, random_state=rng) + 7)
    first, second = kernel_pca(X, 3), kernel_pca(moved, 3)
    assert_allclose(second.scores, first.scores[order], atol=1e-8)
    assert_allclose(
        np.cov(first.scores.T, ddof=0), np.diag(first.variances), atol=1e-12
    )


@pytest.mark.parametrize("method", ["exact", "nystrom"])
@pytest.mark.parametrize("scale, offset", [(1, 1e8), (1e-8, 0), (1e-8, 1)])
@pytest.mark.parametrize("degree", [2, 5])
def test_the_polynomial_kernel_keeps_its_digits(method, scale, offset, degree):
    X = scale * cloud(12) + offset
    rational = np.vectorize(Fraction)(X)
    K = (rational @ rational.T + 1) ** degree
    K = K - K.sum(axis=0) / 12
    K = K - K.sum(axis=1, keepdims=True) / 12
    model = kernel_pca(X, 3, kernel="poly", degree=degree, method=method)
    assert_allclose(12 * model.variances, np.linalg.eigvalsh(K.astype(float))[:-4:-1])


def test_a_very_narrow_kernel_warns_when_every_row_has_a_copy():
    with pytest.warns(UserWarning, match="arbitrary"):
        kernel_pca(np.tile(cloud(30), (2, 1)), 2, sigma=1e-6)


@pytest.mark.filterwarnings("error")
def test_two_outliers_do_not_make_a_kernel_narrow():
    X = np.vstack([datasets.rings().X, [(100, 0), (0, 100)]])
    assert np.isclose(len(X) * kernel_pca(X, 20, sigma=1.5).variances, 1).any()
