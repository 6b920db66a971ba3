import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg.lapack import dgejsv

from pcabook.engine import blocks
from pcabook.engine.spectrum import lanczos, rank, routes
from pcabook.engine.spectrum.centring import is_constant
from pcabook.engine.spectrum.covariance import spectrum
from pcabook.engine.spectrum.lanczos import leading_eigenpairs

B = np.array([[1, 1], [2, 3], [3, 2], [4, 4]], dtype=float)


def with_variances(variances, N, D):
    """Centred data whose covariance has just these non-zero eigenvalues."""
    rng = np.random.default_rng(0)
    G = rng.standard_normal((N, len(variances)))
    left = np.linalg.qr(G - G.mean(axis=0))[0]
    right = np.linalg.qr(rng.standard_normal((D, len(variances))))[0]
    return left * np.sqrt(N * np.asarray(variances)) @ right.T


@pytest.fixture(
    params=[
        "gram",
        "lanczos",
        "float32 lanczos",
        "streamed lanczos",
        "qr",
        "small blocks",
    ]
)
def route(request, monkeypatch):
    """Send even a small matrix down each route in turn."""
    if "lanczos" in request.param:
        monkeypatch.setattr(routes, "lanczos_pays", lambda A, count: True)
    if request.param == "float32 lanczos":
        monkeypatch.setattr(routes, "CACHED_ENTRIES", 0)
    if request.param == "streamed lanczos":
        monkeypatch.setattr(routes, "COPY_ENTRIES", 0)
        monkeypatch.setattr(routes, "GRAM_SIZE", 0)
    if request.param == "qr":
        monkeypatch.setattr(rank, "survives_squaring", lambda *sums: False)
    if request.param == "small blocks":
        monkeypatch.setattr(blocks, "BLOCK_ENTRIES", 64)


@pytest.mark.parametrize("shape", [(300, 40), (40, 300), (40, 40), (41, 40)])
@pytest.mark.parametrize("standardize", [False, True])
def test_every_route_agrees_with_the_svd(route, shape, standardize):
    rng = np.random.default_rng(1)
    X = rng.standard_normal(shape) * rng.uniform(1, 3, shape[1]) + 1e3
    A = (X - X.mean(axis=0)) / (X.std(axis=0, ddof=1) if standardize else 1)
    _, singular, Vt = np.linalg.svd(A, full_matrices=False)
    truth = singular**2 / (len(X) - 1)
    U = np.array([v * np.sign(v[np.abs(v).argmax()]) for v in Vt[:5]]).T
    found = spectrum(X, 5, standardize=standardize, ddof=1)
    assert_allclose(found.variances, truth[:5], 1e-11)
    assert_allclose(found.directions, U, atol=1e-8)
    assert found.discarded_variance == pytest.approx(truth[5:].sum(), rel=1e-11)
    bare = spectrum(X, 5, standardize=standardize, ddof=1, directions=False)
    assert_allclose(bare.variances, truth[:5], 1e-11)


@pytest.mark.parametrize("zeros", [0, 6])
@pytest.mark.parametrize("store", [np.asarray, da.from_array])
def test_a_mean_that_float64_cannot_hold_adds_no_variance(route, zeros, store):
    X = np.c_[[[0, 1], [1, 0], [3, 3]], np.zeros((3, zeros))] + 1e14
    assert_allclose(spectrum(store(X)).variances, [25 / 9, 1 / 3], 1e-12)


@pytest.mark.parametrize("zeros", [0, 6])
def test_tied_entries_get_the_same_signs_on_every_route(route, zeros):
    U = spectrum(np.c_[B, np.zeros((4, zeros))], 2).directions
    assert_allclose(U[:2], np.array([[1, 1], [1, -1]]) / np.sqrt(2))


@pytest.mark.parametrize("shape", [(400, 30), (31, 400)])
@pytest.mark.parametrize("M", [3, 12, 30])
def test_condition_number_1e10(route, shape, M):
    X = with_variances(np.logspace(0, -20, 30), *shape)
    truth = np.linalg.svd(X - X.mean(axis=0), compute_uv=False) ** 2 / len(X)
    found = spectrum(X, M)
    assert_allclose(found.variances, truth[:M], 1e-6)
    assert_allclose(found.directions.T @ found.directions, np.eye(M), atol=1e-11)


@pytest.mark.parametrize("shape", [(200, 7), (500, 60), (50, 60)])
@pytest.mark.parametrize("seed", range(3))
def test_column_scales_from_1e_minus_6_to_1e6(route, shape, seed):
    rng = np.random.default_rng(seed)
    N, D = shape
    X = rng.standard_normal(shape) + rng.standard_normal((N, 1))
    X *= rng.permutation(np.logspace(-6, 6, D))
    A = X - X.mean(axis=0)
    singular, _, _, work, _, _ = dgejsv(A if N > D else A.T, joba=2)
    truth = (singular * work[0] / work[1])[: N - 1] ** 2 / N
    found = spectrum(X)
    assert_allclose(found.variances, truth, 1e-9)
    assert_allclose((A @ found.directions).var(axis=0), truth, 1e-6)


@pytest.mark.parametrize("shape", [(200, 30), (30, 200)])
@pytest.mark.parametrize("offset", [0, 1e6])
@pytest.mark.parametrize("spread", [0, 5])
def test_rounding_is_not_counted_as_rank(route, shape, offset, spread):
    units = np.logspace(-spread, spread, shape[1])
    X = (with_variances([3, 2, 1], *shape) + offset) * units
    assert spectrum(X).rank == 3
    assert spectrum(X, 3).discarded_variance == 0
    assert spectrum(X, 2).discarded_variance > 0


@pytest.mark.parametrize("shape", [(200, 30), (30, 200)])
def test_a_tiny_discarded_variance_keeps_its_digits(route, shape):
    X = with_variances([3, 2] + [1e-14] * 20, *shape)
    assert spectrum(X, 2).discarded_variance == pytest.approx(2e-13, rel=1e-7, abs=0)


@pytest.mark.parametrize("head", [0, 1e5, np.resize([1e5, -1e5], (32, 1))])
def test_first_rows_far_from_the_rest_cost_no_digits(head):
    X = np.random.default_rng(0).standard_normal((100_000, 3))
    X[:32] += head
    truth = np.linalg.svd(X - X.mean(axis=0), compute_uv=False) ** 2 / len(X)
    assert_allclose(spectrum(X).variances, truth, 1e-9)


@pytest.mark.parametrize(
    "variances",
    [
        np.r_[10, 10, 10, np.linspace(9, 1, 897)],
        np.r_[[10] * 11, np.linspace(9, 1, 889)],
        np.linspace(1.01, 1, 900),
        np.ones(900),
    ],
    ids=["three copies", "more copies than a block", "nearly flat", "flat"],
)
@pytest.mark.parametrize(
    "setting",
    [("CACHED_ENTRIES", 2**30), ("CACHED_ENTRIES", 0), ("COPY_ENTRIES", 0)],
    ids=["one vector", "float32 block", "gram"],
)
def test_repeated_and_flat_spectra_in_a_large_matrix(monkeypatch, variances, setting):
    monkeypatch.setattr(routes, *setting)
    X = with_variances(variances, 1000, 900)
    for M in 4, 12:
        found = spectrum(X, M)
        assert_allclose(found.variances, variances[:M], 1e-11)
    assert_array_equal(spectrum(X, 12).directions, found.directions)


@pytest.mark.parametrize("gap", [0.1, 1e-5, 1e-8])
@pytest.mark.parametrize("top", [2, 1e4, 1e6])
@pytest.mark.parametrize("cached", [0, 2**30], ids=["float32 block", "one vector"])
def test_iterating_leaves_no_trace(monkeypatch, gap, top, cached):
    monkeypatch.setattr(routes, "CACHED_ENTRIES", cached)
    variances = np.r_[top, 1 + gap, 1, np.geomspace(0.9, 0.01, 547)]
    X = with_variances(variances, 600, 550)
    assert routes.lanczos_pays(X, 2)
    found = spectrum(X, 2)
    U = found.directions
    assert_allclose(found.variances, variances[:2], 1e-9)
    assert_allclose(X.T @ (X @ U) / 600 / found.variances, U, atol=1e-9)


@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
@pytest.mark.parametrize(
    "diagonal",
    [np.linspace(1, -5, 150), np.r_[2, 1, np.zeros(148)], np.zeros(150), np.ones(12)],
    ids=["indefinite", "low rank", "zero", "tiny"],
)
@pytest.mark.parametrize("width", [1, 8])
def test_leading_eigenpairs_of_awkward_matrices(diagonal, unit, width):
    A = np.diag(diagonal)
    values, V = leading_eigenpairs(lambda V: unit * A @ V, len(A), 10, width)
    assert_allclose(values / unit, diagonal[:10], atol=1e-12)
    assert_allclose(A @ V, V * diagonal[:10], atol=1e-8)
    assert_allclose(V.T @ V, np.eye(10), atol=1e-12)


@pytest.mark.parametrize(
    ("column", "constant"),
    [
        ([0.1 + 0.2, 0.3, 0.3], True),
        ([-0.1 - 0.2, -0.3, -0.3], True),
        ([0.0, 0.0, 0.0], True),
        ([1e8, 1e8 + 1, 1e8], False),
        ([1e12, 1e12 + 1, 1e12], False),
        ([0.0, 1e-30, 0.0], False),
        ([5.0] * 41 + [6.0] + [5.0] * 40, False),
    ],
)
def test_standardising_refuses_just_the_constant_columns(column, constant):
    X = np.column_stack([np.arange(len(column)), column])
    assert is_constant(X[:, 1]) == constant
    assert is_constant(np.vstack([[np.nan, np.nan], X])).tolist() == [False, constant]
    if constant:
        with pytest.raises(ValueError, match="column 1"):
            spectrum(X, standardize=True)
    else:
        assert spectrum(X, standardize=True).total_variance == pytest.approx(2)


@pytest.mark.parametrize("shape", [(900, 300), (300, 900)])
def test_lanczos_on_a_gram_matrix(shape):
    X = np.random.default_rng(0).standard_normal(shape)
    assert lanczos.iterates(300, 6) and not routes.lanczos_pays(X, 6)
    _, singular, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    found = spectrum(X, 6)
    assert_allclose(found.variances, singular[:6] ** 2 / len(X), 1e-13)
    assert_allclose(np.abs(Vt[:6] @ found.directions), np.eye(6), atol=1e-9)


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("split", [0, 1e-13, 1e-10])
def test_one_vector_never_loses_a_copy(seed, split):
    rng = np.random.default_rng(seed)
    diagonal = np.arange(1, 400) ** -rng.uniform(0.1, 2)
    diagonal = np.sort(np.r_[diagonal, diagonal[rng.integers(5)] * (1 - split)])[::-1]
    values, _ = lanczos.matrix_eigenpairs(np.diag(rng.permutation(diagonal)), 6)
    assert_allclose(values, diagonal[:6], 1e-9)


@pytest.mark.parametrize("hidden", [0.5, 0.999, 1.001, 30])
def test_the_check_rejects_just_a_missed_eigenvalue_that_belongs(hidden):
    """Lanczos never meets the last axis, whose eigenvalue is `hidden` times λ₄."""
    diagonal = np.r_[1 / np.arange(1, 300), hidden / 4]
    start = np.r_[np.ones(299), 0][None]
    unaware = np.diag(np.r_[diagonal[:-1], 0])
    found = lanczos._lanczos([unaware.__matmul__] * 300, start, 4, 1e-11)
    assert lanczos._none_missed(np.diag(diagonal).__matmul__, found, 4) == (hidden < 1)
