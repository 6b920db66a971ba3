"""Memory-mapped arrays, Dask arrays and the progress bar."""

import os
import tracemalloc

import dask
import dask.array as da
import numpy as np
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose

from pcabook import kernel_pca, pca, whiten
from pcabook.engine import progress
from pcabook.engine.spectrum import routes


def sample(shape, smallest=0.5):
    """Correlated data with a mean of 100, whose deviations fall to `smallest`."""
    rng, size = np.random.default_rng(0), min(shape)
    mixing = np.linalg.qr(rng.standard_normal((shape[1], size)))[0].T
    deviations = np.geomspace(1, smallest, size)
    return rng.standard_normal((shape[0], size)) * deviations @ mixing + 100


def true_variances(X):
    return np.linalg.svd(X - X.mean(axis=0), compute_uv=False) ** 2 / len(X)


@pytest.mark.parametrize(
    ("shape", "smallest", "M"),
    [((300_000, 20), 0.5, 2), ((300_000, 20), 1e-5, 20), ((60, 100_000), 0.5, 2)],
    ids=["gram", "qr", "wide"],
)
def test_a_file_is_fitted_without_being_loaded(tmp_path, shape, smallest, M):
    np.save(tmp_path / "X.npy", sample(shape, smallest))
    X = np.load(tmp_path / "X.npy", mmap_mode="r")
    tracemalloc.start()
    model = pca(X, M)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 3
    assert_allclose(model.variances, true_variances(X)[:M], 1e-8)
    assert_allclose(model.transform(X).var(axis=0), model.variances, 1e-8)


@pytest.fixture(scope="module")
def cluster():
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as workers,
        Client(workers) as client,
    ):
        yield client


@pytest.mark.parametrize(
    ("shape", "smallest", "chunks"),
    [
        ((900, 12), 0.5, (100, 12)),
        ((900, 12), 1e-6, ((5, 0, 895), 5)),
        ((12, 900), 0.5, (12, 200)),
    ],
    ids=["gram", "qr, uneven chunks", "wide"],
)
def test_dask_on_a_cluster_agrees_with_numpy(cluster, shape, smallest, chunks):
    X = sample(shape, smallest)
    lazy = da.from_array(X, chunks=chunks)
    model = pca(lazy)
    assert_allclose(model.variances, true_variances(X)[: len(X) - 1], 1e-8)
    assert_allclose(model.directions, pca(X).directions, atol=1e-8)
    back = model.inverse_transform(model.transform(lazy))
    assert isinstance(back, da.Array)
    assert_allclose(back.compute(), X)


def test_only_summaries_leave_the_workers(cluster):
    here = os.getpid()

    def on_a_worker(block):
        assert os.getpid() != here
        return block

    X = da.random.default_rng(0).normal(5, 1, (400_000, 20), chunks=(50_000, 20))
    X = X.map_blocks(on_a_worker, meta=np.empty((0, 0)))
    tracemalloc.start()
    model = whiten(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 10
    Z = model.transform(X)
    assert_allclose((Z.T @ Z / len(X)).compute(), np.eye(20), atol=1e-10)


def test_a_gap_found_on_a_worker_is_named(cluster):
    X = np.ma.array(sample((200, 4)))
    X[150, 2] = np.ma.masked
    with pytest.raises(ValueError, match="NaN.*column 2"):
        pca(da.from_array(X, chunks=(50, 4)))


def test_a_dask_dataframe_is_told_how_to_become_an_array():
    class DataFrame:  # Dask's own needs PyArrow, which the book does not install
        columns = ("a", "b")
        to_dask_array = iloc = None

    with pytest.raises(TypeError, match=r"Dask DataFrame.*to_dask_array\(\)"):
        pca(DataFrame())


@pytest.mark.parametrize("method", ["exact", "nystrom", "fourier"])
def test_kernel_pca_of_a_dask_array_agrees_with_numpy(method):
    X = sample((300, 4))
    lazy = da.from_array(X, chunks=(100, 4))
    with dask.config.set(scheduler="threads"):
        Z = kernel_pca(lazy, 2, method=method, n_features=50).transform(lazy)
    assert_allclose(Z, kernel_pca(X, 2, method=method, n_features=50).scores, atol=1e-9)


def test_dask_rows_of_unknown_number_on_the_lanczos_route(monkeypatch):
    monkeypatch.setattr(routes, "lanczos_pays", lambda A, count: True)
    monkeypatch.setattr(routes, "GRAM_SIZE", 0)
    X = sample((200, 6))
    lazy = da.from_array(X, chunks=(50, 6))
    with dask.config.set(scheduler="threads"):
        model = pca(lazy[lazy[:, 0] > 100], 3)
    assert_allclose(model.variances, true_variances(X[X[:, 0] > 100])[:3])


@pytest.mark.parametrize(
    ("quiet_seconds", "disable", "shown"),
    [(1e9, "", False), (-1, "", True), (-1, "1", False)],
    ids=["short work", "long work", "disabled"],
)
def test_only_long_work_shows_a_bar(monkeypatch, capsys, quiet_seconds, disable, shown):
    monkeypatch.setattr(progress, "QUIET_SECONDS", quiet_seconds)
    monkeypatch.setenv("TQDM_DISABLE", disable)
    assert list(progress.progress(range(5), "Fitting")) == [0, 1, 2, 3, 4]
    assert ("Fitting" in capsys.readouterr().err) == shown
