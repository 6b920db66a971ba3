"""The rules for M, against data of known rank, published constants and brute force."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.decomposition._pca import PCA, _assess_dimension

from pcabook import choose_components, datasets, ppca
from pcabook.engine.noise import noise_percentiles
from pcabook.engine.spectrum.covariance import spectrum
from pcabook.models.cross_validation import held_out_errors
from pcabook.models.evidence import log_evidence
from pcabook.models.rules import RULES, count_eigenvalues, gavish_donoho_factor

NOISE_RULES = ["marchenko-pastur", "gavish-donoho", "cross-validation", "minka"]


def known_rank(N, D, M, seed=0, noise=0.5):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(N, M)) @ rng.normal(size=(M, D)) + noise * rng.normal(
        size=(N, D)
    )


@pytest.mark.parametrize("rule", ["parallel", *NOISE_RULES])
@pytest.mark.parametrize("shape", [(300, 20), (24, 80)])
@pytest.mark.parametrize("M", [0, 3])
def test_known_rank_is_found(rule, shape, M):
    found = [choose_components(known_rank(*shape, M, seed), rule) for seed in range(20)]
    assert found.count(M) >= 17


def test_minka_finds_nothing_in_noise():
    found = [
        choose_components(known_rank(100, 10, 0, seed), "minka") for seed in range(100)
    ]
    assert found.count(0) >= 90


@pytest.mark.parametrize("lengths, M", [([1] * 5, 0), ([9, 9, 1, 1, 1], 2)])
def test_minka_with_tied_eigenvalues(lengths, M):
    assert choose_components(np.r_[np.diag(lengths), -np.diag(lengths)], "minka") == M


@given(st.integers(0, 10_000), st.sampled_from([(300, 8), (12, 40)]))
def test_evidence_equals_scikit_learns(seed, shape):
    N, D = shape
    values = np.cumprod(np.random.default_rng(seed).uniform(0.3, 0.9, min(N - 1, D)))
    padded = np.r_[values, np.zeros(D - len(values))]
    expected = [_assess_dimension(padded, M, N) for M in range(1, len(values))]
    # Its formula leaves out M = 0, where only the likelihood remains.
    expected.insert(0, -N * D / 2 * np.log(padded.mean()))
    assert_allclose(np.diff(log_evidence(values, N, D)), np.diff(expected), atol=1e-8)


def test_variance_and_kaiser_on_published_spectra():
    # Wine's correlation eigenvalues start 4.71, 2.50, 1.45, 0.92, 0.85 and sum to 13.
    X = datasets.wine().X
    standardised = X / X.std(axis=0)
    assert choose_components(X, "kaiser") == 3
    found = [
        choose_components(standardised, "variance", threshold=t) for t in (0.3, 0.8, 1)
    ]
    assert found == [1, 5, 13]


def test_gavish_donoho_factor_is_the_published_one():
    assert gavish_donoho_factor(1) == pytest.approx(2.858, abs=5e-4)
    for beta in (0.01, 0.2, 0.6):
        cubic = np.polyval([0.56, -0.95, 1.82, 1.43], beta)
        assert gavish_donoho_factor(beta) == pytest.approx(cubic, abs=0.02)


@pytest.mark.parametrize("N, D", [(40, 6), (8, 30)])
def test_noise_percentiles_match_plain_simulation(N, D):
    tables = np.random.default_rng(1).normal(size=(1000, N, D))
    spectra = [np.linalg.eigvalsh(np.corrcoef(X.T))[::-1] for X in tables]
    expected = np.quantile(spectra, 0.95, axis=0)[: N - 1]
    assert_allclose(noise_percentiles(N, D), expected, rtol=0.06)


@pytest.mark.parametrize("N, D", [(2, 1500), (8, 1500), (200, 155), (155, 300)])
def test_shortcuts_on_large_tables_match_plain_simulation(N, D):
    rng, spectra = np.random.default_rng(1), []
    for _ in range(200):
        X = rng.normal(size=(N, D))
        X = (X - X.mean(axis=0)) / X.std(axis=0)
        spectra.append(np.linalg.eigvalsh(X @ X.T / N)[::-1][: min(N - 1, 40)])
    error = noise_percentiles(N, D)[:40] - np.quantile(spectra, 0.95, axis=0)
    # The percentile lies 1.6 deviations above the mean.
    assert (abs(error) < 0.8 * np.std(spectra, axis=0) + 1e-9).all()


def test_held_out_errors_match_hiding_each_entry():
    X, fold = known_rank(40, 5, 2), np.random.default_rng(0).permutation(40) % 5
    for M in (1, 2, 4):
        errors = []
        for k in range(5):
            model, rows = ppca(X[fold != k], M), X[fold == k]
            for hidden in np.eye(5, dtype=bool):
                errors.append(model.impute(np.where(hidden, np.nan, rows)) - rows)
        assert_allclose(held_out_errors(X)[M], np.sum(np.square(errors)) / X.size)


@pytest.mark.parametrize("rule", RULES)
def test_units_offsets_and_constant_columns_do_not_matter(rule):
    X = known_rank(100, 12, 3)
    forms = X, 1e-8 * X, 1e8 * X, X + 1e8, np.c_[X, np.full((100, 9), 0.1)]
    assert len({choose_components(form, rule) for form in forms}) == 1
    assert choose_components(np.ones((9, 3)), rule) == 0


@pytest.mark.parametrize("rule", NOISE_RULES)
def test_noiseless_data_gives_its_rank(rule):
    assert choose_components(known_rank(100, 10, 3, noise=0), rule) == 3


def test_minka_with_a_column_of_totals():
    X = known_rank(300, 20, 3)
    assert choose_components(np.c_[X, X[:, :2].sum(axis=1)], "minka") in (3, 4)


def test_minka_on_real_data_agrees_with_scikit_learn():
    digits, faces = datasets.digits().X, datasets.faces().X[:100]
    expected = PCA("mle").fit(digits[:, digits.std(axis=0) > 0]).n_components_
    assert choose_components(digits, "minka") == expected
    values = np.linalg.eigvalsh(np.cov(faces.T))[::-1].clip(0)
    evidence = [_assess_dimension(values, M, 100) for M in range(1, 50)]
    assert choose_components(faces, "minka") == 1 + np.argmax(evidence)


@pytest.mark.parametrize(
    "name, M", [("iris", 1), ("wine", 3), ("breast_cancer", 5), ("digits", 16)]
)
def test_the_default_keeps_a_handful_on_real_data(name, M):
    X = getattr(datasets, name)().X
    varying = X[:, X.std(axis=0) > 0]
    tables = np.random.default_rng(1).normal(size=(60, *varying.shape))
    noise = [np.linalg.eigvalsh(np.corrcoef(table.T)) for table in tables]
    above = np.linalg.eigvalsh(np.corrcoef(varying.T)) > np.quantile(noise, 0.95, 0)
    assert choose_components(X) == above[::-1].argmin() == M


@pytest.mark.parametrize("rule", sorted(set(RULES) - {"cross-validation"}))
def test_ready_spectrum_gives_the_same_answer(rule):
    X = datasets.wine().X
    X = X / X.std(axis=0)
    assert count_eigenvalues(spectrum(X), rule) == choose_components(X, rule)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda X: choose_components(X, "elbow"), "no rule 'elbow'"),
        (lambda X: choose_components(X, "variance", threshold=90), "at most 1"),
        (lambda X: choose_components(np.where(X > 2, np.nan, X)), "NaN"),
        (lambda X: choose_components(X[:4], "cross-validation"), "5 rows"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call(known_rank(50, 6, 2))


@pytest.mark.parametrize("rule", NOISE_RULES)
def test_copies_that_lower_the_rank_count_once(rule):
    wide, tall = known_rank(40, 200, 3), known_rank(200, 20, 3)
    resampled = wide[np.random.default_rng(0).integers(40, size=40)]
    for X in np.r_[wide, wide[:10]], np.r_[wide, wide], resampled, np.c_[tall, tall]:
        assert choose_components(X, rule) == 3


def test_a_few_points_or_columns_repeated_are_free_of_noise():
    X = known_rank(200, 20, 3)
    assert choose_components(np.tile(X[:4], (50, 1)), "minka") == 3
    assert choose_components(np.tile(X[:, :2], 3), "minka") == 2


@pytest.mark.parametrize("rule", RULES)
def test_a_column_that_is_constant_but_for_rounding_is_ignored(rule):
    X, flat = known_rank(100, 12, 3), np.tile([0.3, 0.1 + 0.2], 50)
    assert choose_components(np.c_[X, flat], rule) == choose_components(X, rule)
