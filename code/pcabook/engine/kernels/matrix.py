"""The eigenpairs of a centred kernel matrix, from one triangle of it."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.linalg.blas import dsymm, dsymv, dsyr2
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

from ..blocks import row_slices
from ..inputs import Array
from ..spectrum.lanczos import EPS, leading_eigenpairs
from ..threads import each_block
from .blocks import MIN_ROWS, Columns


def centred_eigenpairs(
    columns: Columns, anchors: Array, count: int
) -> tuple[Array, Array, Array]:
    """The leading eigenvalues and unit eigenvectors of HKH, and K's column means.

    An eigenvalue that rounding could have made is returned as exactly 0.
    """
    N = len(anchors)
    K = np.zeros((N, N))  # only the lower triangle is filled, and only it is read

    def fill(rows: slice) -> None:
        K[rows, : rows.stop] = columns(anchors[rows], rows.stop)

    each_block(fill, row_slices((N, N), MIN_ROWS), "Kernel matrix")
    means = dsymv(1 / N, K.T, np.ones(N))
    size = max(np.abs(K.diagonal()).max(), np.abs(means).max()) or 1.0
    dsyr2(-1, means - means.mean() / 2, np.ones(N), a=K.T, overwrite_a=True)  # HKH

    if count > N / 10 or N <= 200:
        values, vectors = np.linalg.eigh(K)
        values, vectors = values[::-1][:count], vectors[:, ::-1][:, :count]
    elif found := _distinct_eigenpairs(partial(dsymv, 1 / size, K.T), N, count):
        values, vectors = size * found[0], found[1]
    else:
        values, vectors = leading_eigenpairs(partial(dsymm, 1, K.T), N, count)
    values = np.where(values > 10 * EPS * N * size, values, 0)
    # Rounding leaves a trace of the constant vector, which 1/√λ would amplify.
    return values, vectors - vectors.mean(axis=0), means


def _distinct_eigenpairs(
    times: Callable[[Array], Array], size: int, count: int
) -> tuple[Array, Array] | None:
    """The leading eigenpairs of A by single-vector Lanczos, at half the cost of a
    block method, or None if an eigenvalue may repeat: one vector can miss a copy."""
    start, residual = np.random.default_rng(0).standard_normal((2, size))
    A = LinearOperator((size, size), times, dtype=float)
    try:
        values, U = eigsh(
            A, count, which="LA", v0=start, ncv=2 * count + 12, tol=1e-11, maxiter=30
        )
    except ArpackError:
        return None
    if np.diff(values, prepend=0).min() <= 1e-10 * values[-1]:
        return None
    # Conjugate gradients on λI − A, away from U, with λ the least value found. While
    # the curvature is positive, the residual's part along a missed eigenvector cannot
    # shrink. It starts as a standard normal, so a tiny residual rules one out.
    step, norm = residual, residual @ residual
    for _ in range(100):
        image = values[0] * step - times(step) + U @ (values * (step @ U))
        if (curvature := step @ image) <= 0:
            break
        residual = residual - norm / curvature * image
        norm, previous = residual @ residual, norm
        if norm < 1e-8:
            return values[::-1], U[:, ::-1]
        step = residual + norm / previous * step
    return None


def require_semidefinite(K: Array) -> None:
    """Refuse a K that is not symmetric, or has a negative eigenvalue once centred.

    Leading eigenpairs cannot reveal one, but a Cholesky factorisation can. The
    tolerance lets through a valid kernel that was worked out in float32.
    """
    size = np.abs(K).max()
    if np.abs(K - K.T).max() > 1e-6 * size:
        raise ValueError("The kernel is not symmetric: k(x, y) must equal k(y, x).")
    centred = K - K.mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    tolerance = 1e-6 * np.linalg.norm(centred) + 10 * EPS * len(K) * (size or 1)
    centred[np.diag_indices(len(K))] += tolerance
    try:
        np.linalg.cholesky(centred)
    except np.linalg.LinAlgError:
        raise ValueError(
            "The kernel is indefinite: its centred matrix has a negative eigenvalue, "
            "so no feature space has these inner products. Use a positive "
            'semidefinite kernel, such as "rbf".'
        ) from None
