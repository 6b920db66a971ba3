"""The PPCA model and its closed form, against SciPy's Gaussian and hand results."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import multivariate_normal, ortho_group

from pcabook import datasets, ppca
from pcabook.models.ppca import PPCA

A = np.array([[2, 0], [-2, 0], [0, 1], [0, -1]])
B = np.array([[1, 1], [2, 3], [3, 2], [4, 4]])
C = np.r_[np.diag([3, 2, 1]), -np.diag([3, 2, 1])]
seeds = st.integers(0, 10_000)


def test_axis_points_by_hand():
    model = ppca(C, 1)
    assert model.noise_variance == pytest.approx(5 / 6)
    assert model.score_samples(C).mean() == pytest.approx(-4.623800, abs=5e-7)


def test_wide_data_shares_the_discarded_variance_among_all_directions():
    assert ppca(np.c_[A, np.zeros((4, 4))], 1).noise_variance == pytest.approx(0.1)


def test_row_with_a_gap_by_hand():
    model, row = ppca(B, 1), [[4, np.nan]]
    assert_allclose(model.transform(row), [[1.2]])
    assert_allclose(model.impute(row), [[4, 3.7]])
    assert_allclose(model.impute_std(row) ** 2, [[0, 1.25 - 1 / 1.25]])


def test_lab_b():
    X = datasets.noisy_plane()
    model = ppca(X, 2)
    assert round(model.noise_variance, 4) == 0.0879
    assert_array_equal(model.variances.round(3), [3.151, 1.578])
    assert abs(model.covariance() - np.cov(X.T, ddof=0)).max().round(4) == 0.0019
    assert model.score_samples(X).mean().round(4) == -4.2494


@given(seeds, st.integers(0, 6))
def test_every_method_conditions_the_gaussian(seed, M):
    rng = np.random.default_rng(seed)
    mean, W = rng.normal(size=6), rng.normal(size=(6, M))
    model, cov = PPCA(mean, W, 0.3), W @ W.T + 0.3 * np.eye(6)
    X = rng.normal(size=(30, 6))
    X[rng.random(X.shape) < 0.3] = np.nan
    X[:, 0] = rng.normal(size=30)
    scores, Z, V = (
        model.score_samples(X),
        model.transform(X),
        model.posterior_covariance(X),
    )
    filled, std = model.impute(X), model.impute_std(X)
    for n, x in enumerate(X):
        o = ~np.isnan(x)
        inverse, r = np.linalg.inv(cov[o][:, o]), x[o] - mean[o]
        assert_allclose(
            scores[n], multivariate_normal(mean[o], cov[o][:, o]).logpdf(x[o])
        )
        assert_allclose(Z[n], W[o].T @ inverse @ r)
        assert_allclose(V[n], np.eye(M) - W[o].T @ inverse @ W[o])
        assert_allclose(filled[n], mean + cov[:, o] @ inverse @ r)
        left = np.diag(cov - cov[:, o] @ inverse @ cov[o])
        assert_allclose(std[n] ** 2, left, atol=1e-10)


def test_empty_row_gets_the_prior():
    model, row = ppca(C + 7, 1), np.full((1, 3), np.nan)
    assert_allclose(model.impute(row), [[7, 7, 7]])
    assert_allclose(model.posterior_covariance(row), [[[1]]])
    assert_allclose(model.score_samples(row), [0], atol=1e-12)


def test_samples_have_the_models_moments_and_repeat():
    model = ppca(datasets.noisy_plane(), 2)
    X = model.sample(100_000)
    assert_allclose(X.mean(axis=0), model.mean, atol=0.02)
    assert_allclose(np.cov(X.T), model.covariance(), atol=0.03)
    assert_array_equal(model.sample(3), model.sample(3))


@given(seeds, st.sampled_from([1e-8, 1, 1e8]))
def test_rotating_shifting_and_rescaling(seed, scale):
    X, Q = datasets.noisy_plane(seed)[:100], ortho_group.rvs(5, random_state=seed)
    Y = scale * (X @ Q + 100)
    before, after = ppca(X, 2), ppca(Y, 2)
    assert_allclose(
        after.covariance() / scale**2, Q.T @ before.covariance() @ Q, atol=1e-9
    )
    assert_allclose(after.score_samples(Y) + 5 * np.log(scale), before.score_samples(X))


@pytest.mark.parametrize(
    "X, M", [(B, 2), (np.c_[B, B.sum(axis=1)], 2), (B[:, [0, 0]], None)]
)
def test_no_noise_left_is_refused(X, M):
    with pytest.raises(ValueError, match="σ² would be 0"):
        ppca(X, M)


def test_none_means_the_most_components_that_leave_noise():
    X = datasets.noisy_plane()[:200]
    assert_allclose(ppca(X, None).covariance(), np.cov(X.T, ddof=0))
    assert ppca(np.c_[X, X.sum(axis=1)], None).n_components == 4
    assert ppca(X[:4], None).n_components == 2
    assert ppca(np.where(np.eye(200, 5), np.nan, X), None).n_components == 4


def test_columns_are_matched_by_name():
    table = pd.DataFrame(C, columns=list("abc"))
    model = ppca(table, 1)
    assert_array_equal(model.transform(table[list("cab")]), model.transform(C))


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: PPCA([0, 0], [[1], [1]], 0), "above 0"),
        (lambda: PPCA([0], [[1], [1]], 1), "length D"),
        (lambda: PPCA([0, np.nan], [[1], [1]], 1), "NaN"),
        (lambda: ppca(B, 1).transform(C), "2 columns"),
        (lambda: ppca(B, 1).impute([[1, np.inf]]), "infinity in column 1"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
