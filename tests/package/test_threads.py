import threading

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from pcabook import kernel_pca
from pcabook.engine.threads import each_block

SLICES = [slice(n, n + 1) for n in range(20)]


@pytest.mark.parametrize(("method", "N"), [("exact", 1500), ("nystrom", 12_000)])
def test_threads_change_no_score(method, N):
    X = np.random.default_rng(0).standard_normal((N, 3)) * [3, 2, 1]
    scores = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            scores.append(kernel_pca(X, 3, method=method).transform(X))
    np.testing.assert_allclose(*scores, atol=1e-9)


@pytest.mark.parametrize("threads", [1, 2])
def test_blocks_come_in_order_on_no_more_threads_than_blas_may_use(threads):
    with threadpool_limits(threads):
        results = each_block(lambda s: (s, threading.get_ident()), SLICES, "Test")
    slices, workers = zip(*results, strict=True)
    assert list(slices) == SLICES and len(set(workers)) <= threads
    assert (threading.get_ident() in workers) == (threads == 1)


def test_an_error_comes_through_and_blas_gets_its_threads_back():
    with threadpool_limits(2):
        before = threadpool_info()
        with pytest.raises(ZeroDivisionError):
            each_block(lambda rows: 1 / (rows.start - 9), SLICES, "Test")
        assert threadpool_info() == before
