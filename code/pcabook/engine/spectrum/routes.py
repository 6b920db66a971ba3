"""Ways to the eigenpairs of AᵀA, for a tall matrix A that is read in blocks."""

from functools import partial
from typing import Any

import numpy as np

from ..blocks import fold, row_slices
from ..inputs import Array, is_dask
from .jacobi import jacobi_svd
from .lanczos import (
    Eigenpairs,
    iterates,
    leading_eigenpairs,
    matrix_eigenpairs,
    refined_eigenpairs,
)

CACHED_ENTRIES = 2**22  # up to 32 MB, passes are cheap enough for one vector at a time
COPY_ENTRIES = 2**26  # up to 256 MB, a float32 copy may be made to save time
GRAM_SIZE = 4096  # up to 128 MB, a Gram matrix may be formed just to save time
COLUMNS_A_PASS = 30  # forming AᵀA costs a pass for every so many columns


def lanczos_pays(A: Any, count: int) -> bool:
    """Whether the usual number of passes over A costs less than forming AᵀA."""
    size, passes = min(A.shape), 14 + count
    return size > COLUMNS_A_PASS * passes and (_copyable(A) or size > GRAM_SIZE)


def by_gram(A: Any, gram: Array | None, count: int, vectors: bool = True) -> Eigenpairs:
    """The `count` leading eigenpairs, from AᵀA itself, which `gram` may hold."""
    if gram is None:
        gram = fold(A, lambda B: B.T @ B, min_rows=4 * A.shape[1])
    if not vectors and not iterates(len(gram), count):
        return np.linalg.eigvalsh(gram)[::-1][:count].astype(float), gram[:, :0]
    return matrix_eigenpairs(gram, count)


def by_lanczos(A: Any, count: int, total: float) -> Eigenpairs:
    """The same from products with A and Aᵀ. `total` is the sum of A's squares."""
    (N, size), multiply = A.shape, partial(_product, A, np.float64)
    if _copyable(A) and N * size <= CACHED_ENTRIES:
        return leading_eigenpairs(partial(_there_and_back, B=A[:]), size, count, 1)
    if _copyable(A) and 1e-20 < total < 1e20:  # well inside the range of float32
        roughly = partial(_product, _in_float32(A), np.float32)
        if pairs := refined_eigenpairs(multiply, roughly, size, count):
            return pairs
    return leading_eigenpairs(multiply, size, count)


def by_qr(A: Any, graded: bool) -> Eigenpairs:
    """All the eigenpairs, by QR and SVD, which never square the condition number.

    `graded` says that the variables differ greatly in size. The usual SVD then
    loses the small ones, and Jacobi's does not.
    """
    R = fold(A, _triangle, lambda *pair: _triangle(np.vstack(pair)), 4 * A.shape[1])
    if graded:
        singular, V = jacobi_svd(R)
        return singular**2, V
    _, singular, Vt = np.linalg.svd(R)
    return singular**2, Vt.T


def times(A: Any, V: Array) -> Array:
    """A @ V."""
    return np.vstack(fold(A, lambda B: [B @ V]))  # adding lists joins them


def _copyable(A: Any) -> bool:
    return not is_dask(A) and A.shape[0] * A.shape[1] <= COPY_ENTRIES


def _in_float32(A: Any) -> Array:
    copy = np.empty(A.shape, np.float32)
    for rows in row_slices(A.shape):
        copy[rows] = A[rows]
    return copy


def _product(A: Any, precision: type, V: Array) -> Array:
    """AᵀAV."""
    return fold(A, partial(_there_and_back, V.astype(precision))).astype(float)


def _there_and_back(V: Array, B: Array) -> Array:
    return (V.T @ B.T @ B).T


def _triangle(B: Array) -> Array:
    # With the long rows first, Householder's QR keeps the digits of the short ones.
    order = np.argsort(-np.einsum("nd,nd->n", B, B))
    return np.asarray(np.linalg.qr(B[order], mode="r"))
