"""EM, against the closed form, a general optimiser and textbook formulas."""

import tracemalloc
from itertools import islice

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import subspace_angles
from scipy.optimize import minimize
from scipy.stats import multivariate_normal

from pcabook import datasets, em_steps, ppca
from pcabook.engine import progress
from pcabook.engine.gaps import patterns as gaps
from pcabook.engine.gaps.em import step_with_gaps
from pcabook.models.ppca import posterior

seeds = st.integers(0, 10_000)


def low_rank(N, D, lengths, noise, missing, seed=0):
    """Complete data, and a copy with gaps."""
    rng = np.random.default_rng(seed)
    signal = (
        rng.normal(size=(N, len(lengths)))
        * lengths
        @ rng.normal(size=(len(lengths), D))
    )
    X = signal + noise * rng.normal(size=(N, D)) + rng.normal(size=D)
    return X, np.where(rng.random(X.shape) < missing, np.nan, X)


def after(steps, n):
    return next(islice(steps, n - 1, None))


def test_lab_b_finds_the_plane_before_the_lengths():
    rng = np.random.default_rng(1)
    X = datasets.noisy_plane(rng)
    model = after(em_steps(X, 2, W=rng.standard_normal((5, 2)), noise_variance=1), 100)
    best = ppca(X, 2)
    assert round(model.noise_variance, 4) == 0.0879
    assert_allclose(np.cos(subspace_angles(model.W, best.W)), 1)
    assert model.variances[0].round(4) == 3.1475
    assert best.variances[0].round(4) == 3.1513


def test_one_step_is_tipping_and_bishops():
    X, W = datasets.noisy_plane(), np.arange(10.0).reshape(5, 2) / 5
    S, inverse = np.cov(X.T, ddof=0), np.linalg.inv(W.T @ W + 0.7 * np.eye(2))
    new = S @ W @ np.linalg.inv(0.7 * np.eye(2) + inverse @ W.T @ S @ W)
    model = next(em_steps(X, 2, W=W, noise_variance=0.7))
    assert_allclose(model.W, new)
    assert_allclose(model.noise_variance, np.trace(S - S @ W @ inverse @ new.T) / 5)


@pytest.mark.parametrize("expanded", [False, True])
def test_the_step_with_gaps_is_the_complete_one_where_there_are_none(expanded):
    X, W = datasets.noisy_plane(), np.arange(10.0).reshape(5, 2) / 5
    start, blocks = (X.mean(axis=0), W, 0.7), list(gaps.gap_blocks(X, 2))
    (mean, new, sigma2), _ = step_with_gaps(posterior, start, blocks, expanded)
    model = next(em_steps(X, 2, W=W, noise_variance=0.7, expanded=expanded))
    assert_allclose(np.c_[mean, new], np.c_[model.mean, model.W])
    assert_allclose(sigma2, model.noise_variance)


@given(seeds, st.booleans(), st.sampled_from([0, 0.2, 0.5]))
def test_likelihood_never_falls(seed, expanded, missing):
    _, X = low_rank(60, 6, [2, 1], 0.5, missing, seed)
    models = islice(em_steps(X, 3, expanded=expanded, rng=seed), 15)
    gains = np.diff([model.score_samples(X).mean() for model in models])
    assert gains.min() > -1e-12 and gains.sum() > 0


@given(seeds, st.sampled_from([0.3, 1e-3]))
def test_expanded_em_reaches_the_closed_forms_covariance(seed, noise):
    X, _ = low_rank(100, 12, [2, 1], noise, 0, seed)
    model, best = after(em_steps(X, 2, expanded=True), 40), ppca(X, 2)
    assert_allclose(model.covariance(), best.covariance(), atol=1e-8)
    assert_allclose(model.noise_variance, best.noise_variance)


@pytest.mark.parametrize("M", [1, 2, 3])
def test_fit_with_gaps_matches_a_general_optimiser(M):
    _, X = low_rank(80, 4, [2, 1], 0.5, 0.2)
    seen = ~np.isnan(X)
    groups = [
        (o, X[(seen == o).all(axis=1)][:, o])
        for o in np.unique(seen, axis=0)
        if o.any()
    ]

    def covariance(p):
        if M == 3:  # any covariance at all
            L = np.zeros((4, 4))
            L[np.tril_indices(4)] = p[4:14]
            return L @ L.T
        W = p[5:].reshape(4, M)
        return W @ W.T + np.exp(p[4]) * np.eye(4)

    def loss(p):
        C = covariance(p)
        return -sum(
            np.sum(multivariate_normal.logpdf(x, p[:4][o], C[o][:, o]))
            for o, x in groups
        ) / len(X)

    start = np.eye(4)[np.tril_indices(4)] if M == 3 else np.r_[0, np.eye(4, M).ravel()]
    best, model = minimize(loss, np.r_[np.zeros(4), start]), ppca(X, M)
    assert model.score_samples(X).mean() == pytest.approx(-best.fun, abs=1e-7)
    assert_allclose(model.mean, best.x[:4], atol=1e-3)
    assert_allclose(model.covariance(), covariance(best.x), atol=3e-3)


@given(seeds, st.sampled_from([1e-6, 1, 1e6]))
def test_full_gaussian_matches_the_regression_solution(seed, unit):
    # With gaps in one column only, the likelihood factors into p(rest) p(last | rest).
    X = low_rank(200, 4, [2, 1], 0.5, 0, seed)[0] * [1, 1, 1, unit]
    rest, kept = X[:, :3] - X[:, :3].mean(axis=0), X[:, 0] < np.quantile(X[:, 0], 0.7)
    X[~kept, 3] = np.nan
    fit, (error,), *_ = np.linalg.lstsq(np.c_[rest, np.ones(200)][kept], X[kept, 3])
    S, model = rest.T @ rest / 200, ppca(X, 3)
    last = np.r_[S @ fit[:3], fit[:3] @ S @ fit[:3] + error / kept.sum()]
    units = unit * np.array([1, 1, 1, unit])
    assert_allclose(model.mean[3] / unit, fit[3] / unit, atol=1e-5)
    assert_allclose(model.covariance()[3] / units, last / units, atol=1e-4)


@pytest.mark.parametrize("lengths", [[1, 1, 1], [10, 0.1, 0.001]])
def test_low_noise_converges_in_the_eigenvalues_too(lengths):
    X, gappy = low_rank(500, 20, lengths, 1e-6, 0.2)
    model = ppca(gappy, 3)
    assert np.sqrt(np.mean((model.impute(gappy) - X)[np.isnan(gappy)] ** 2)) < 1.5e-6
    assert_allclose(
        model.variances, np.linalg.eigvalsh(np.cov(X.T, ddof=0))[:-4:-1], rtol=1e-3
    )
    assert model.noise_variance == pytest.approx(1e-12, rel=0.05, abs=0)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("D, M", [(5, 2), (4, 3)])
def test_low_noise_with_rows_too_empty_to_fix_z(D, M):
    X, gappy = low_rank(500, D, [1] * M, 1e-6, 0.25)
    model, one_gap = ppca(gappy, M), np.isnan(gappy).sum(axis=1, keepdims=True) == 1
    errors = (model.impute(gappy) - X)[np.isnan(gappy) & one_gap]
    assert np.median(abs(errors)) < 5e-6
    assert model.noise_variance == pytest.approx(1e-12, rel=0.25, abs=0)


@given(seeds, st.sampled_from([1e-8, 1e8]), st.sampled_from([2, 5]))
def test_shifting_rescaling_and_reordering(seed, scale, M):
    _, X = low_rank(150, 6, [2, 1], 0.3, 0.1, seed)
    before, moved = ppca(X, M), ppca(scale * (X[::-1, ::-1] + 1e6), M)
    assert_allclose(moved.mean[::-1] / scale - 1e6, before.mean, atol=1e-5)
    assert_allclose(
        moved.covariance()[::-1, ::-1] / scale**2, before.covariance(), atol=1e-4
    )


@pytest.mark.parametrize("M", [2, 5])
def test_blocks_and_empty_rows_change_nothing(M, monkeypatch):
    _, X = low_rank(100, 6, [2, 1], 0.3, 0.15)
    whole, padded = ppca(X, M), np.r_[X, np.full((1, 6), np.nan)]
    monkeypatch.setattr(gaps, "BLOCK_ENTRIES", 1)
    monkeypatch.setattr(gaps, "MIN_ROWS", 3)
    split = ppca(padded, M)
    assert_allclose(split.W, whole.W, atol=1e-6)
    assert_allclose(split.impute(padded)[-1], whole.mean)
    assert_array_equal(padded[:-1], X)


@pytest.mark.parametrize("M", [5, 29])
def test_memory_is_a_small_multiple_of_the_data(M):
    _, X = low_rank(30_000, 30, [1] * 5, 0.5, 0.05)
    tracemalloc.start()
    ppca(X, M).impute(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6 * X.nbytes


@pytest.mark.parametrize("fit", [ppca, em_steps])
def test_empty_column_is_named(fit):
    table = pd.DataFrame(datasets.noisy_plane(), columns=list("abcde")).assign(c=np.nan)
    with pytest.raises(ValueError, match="no observed value in column 'c'"):
        fit(table, 2)


@pytest.mark.parametrize("M", [2, 3, 5])
def test_noiseless_data_with_gaps_is_refused(M):
    with pytest.raises(ValueError, match="σ² would be 0"):
        ppca(low_rank(200, 6, [2, 1], 0, 0.1)[1], M)


@pytest.mark.parametrize("M", [2, 5])
def test_stopping_early_warns(M):
    with pytest.warns(RuntimeWarning, match="not converged after 3 iterations"):
        ppca(low_rank(100, 6, [2, 1], 0.5, 0.3)[1], M, max_iterations=3)


def test_long_fit_shows_progress(monkeypatch, capsys):
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    monkeypatch.setattr(progress, "QUIET_SECONDS", -1)
    ppca(low_rank(100, 6, [2, 1], 0.5, 0.3)[1], 2)
    assert "EM iterations" in capsys.readouterr().err


def test_start_of_the_wrong_shape_is_refused():
    with pytest.raises(ValueError, match="5×2"):
        em_steps(datasets.noisy_plane(), 2, W=np.ones((5, 3)))


@pytest.mark.parametrize("seed", range(10))
def test_mixed_units_reach_the_maximum_that_the_complete_data_points_to(seed):
    X = datasets.breast_cancer().X
    gappy = np.where(np.random.default_rng(seed).random(X.shape) < 0.2, np.nan, X)
    known = ppca(X, 5)
    start = {"W": known.W, "noise_variance": known.noise_variance}
    best = after(em_steps(gappy, 5, expanded=True, **start), 30)
    found = ppca(gappy, 5).score_samples(gappy).mean()
    assert found > best.score_samples(gappy).mean() - 1e-6


def test_column_seen_once_is_named_where_it_leaves_no_noise():
    X = datasets.noisy_plane()
    X[1:, 2] = np.nan
    assert_allclose(ppca(X, 2).impute(X)[:, 2], X[0, 2], atol=1e-5)
    with pytest.raises(ValueError, match="one value in column 2"):
        ppca(X, 4)


def test_mostly_complete_rows_reach_the_closed_form_for_one_gappy_column():
    # The likelihood factors into the full columns and a regression on them.
    rng = np.random.default_rng(0)
    X = rng.standard_normal((400, 3)) @ rng.standard_normal((3, 3)) + 5
    X[X[:, 0] > np.quantile(X[:, 0], 0.8), 2] = np.nan
    seen, design = ~np.isnan(X[:, 2]), np.c_[np.ones(400), X[:, :2]]
    slopes, squares, *_ = np.linalg.lstsq(design[seen], X[seen, 2])
    filled = np.c_[X[:, :2], design @ slopes]
    covariance = np.cov(filled.T, ddof=0) + np.diag([0, 0, squares[0] / seen.sum()])
    model = ppca(X, 2)
    assert np.allclose(model.mean, filled.mean(axis=0), atol=1e-6)
    C = model.W @ model.W.T + model.noise_variance * np.eye(3)
    assert np.allclose(C, covariance, atol=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_heavy_gaps_reach_the_best_maximum_of_many_starts(seed):
    X = datasets.breast_cancer().X
    X = np.where(np.random.default_rng(seed).random(X.shape) < 0.4, np.nan, X)
    climbs = [after(em_steps(X, 3, expanded=True, rng=k), 60) for k in range(1, 6)]
    best = max(model.score_samples(X).mean() for model in climbs)
    assert ppca(X, 3).score_samples(X).mean() > best - 1e-6


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [1e5, 1e6, 1e7])
def test_one_huge_column_does_not_stall_the_random_starts(size):
    X = np.random.default_rng(0).normal(size=(200, 6)) * [size, 1, 1, 2, 1e-3, 3]
    expected = ppca(X, 2).variances
    X[::3, 1] = np.nan
    assert_allclose(ppca(X, 2).variances, expected, rtol=0.01)


@pytest.mark.parametrize("noise", [0.5, 1e-2, 1e-6])
def test_many_components_and_few_gaps_reach_the_same_maximum(noise):
    _, X = low_rank(300, 24, [1] * 9, noise, 0.04)
    model = ppca(X, 9)
    start = {"W": model.W + 0.1, "noise_variance": 1}
    best = after(em_steps(X, 9, expanded=True, **start), 80)
    assert_allclose(model.covariance(), best.covariance(), atol=1e-5)
    assert_allclose(model.noise_variance, best.noise_variance, rtol=1e-4)


def test_many_components_and_no_noise_are_refused():
    with pytest.raises(ValueError, match="σ² would be 0"):
        ppca(low_rank(300, 24, [1] * 9, 0, 0.04)[1], 9)
