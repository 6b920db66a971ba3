"""Ways to the eigenpairs of AᵀA, for a tall matrix A that is read in blocks."""

from functools import partial
from typing import Any

import numpy as np

from ..blocks import fold, row_slices
from ..inputs import Array, is_dask
from .lanczos import Product, leading_eigenpairs, refined_eigenpairs

COPY_ENTRIES = 2**26  # up to 256 MB, a float32 copy may be made to save time
GRAM_SIZE = 4096  # up to 128 MB, a Gram matrix may be formed just to save time


def lanczos_pays(A: Any, count: int) -> bool:
    """Whether a few products with A cost less than forming AᵀA."""
    size = min(A.shape)
    return size > 400 + 40 * count and (_copyable(A) or size > GRAM_SIZE)


def gram_matrix(A: Any) -> Array:
    return fold(A, lambda B: B.T @ B, min_rows=4 * A.shape[1])


def by_gram(gram: Array, count: int, vectors: bool = True) -> tuple[Array, Array]:
    """The `count` leading eigenpairs of a Gram matrix that is already formed."""
    if len(gram) > 200 + 12 * count:
        return leading_eigenpairs(lambda V: (V.T @ gram).T, len(gram), count)
    if not vectors:
        return np.linalg.eigvalsh(gram)[::-1][:count].astype(float), gram[:, :0]
    values, V = np.linalg.eigh(gram)
    return values[::-1][:count], V[:, ::-1][:, :count]


def by_lanczos(A: Any, count: int, total: float) -> tuple[Array, Array]:
    """The `count` leading eigenpairs, from products with A and Aᵀ.

    `total` is the sum of the squares of A.
    """
    size, multiply = A.shape[1], _product(A, np.float64)
    if _copyable(A) and 1e-20 < total < 1e20:  # well inside the range of float32
        single = np.empty(A.shape, np.float32)
        for rows in row_slices(A.shape):
            single[rows] = A[rows]
        pairs = refined_eigenpairs(multiply, _product(single, np.float32), size, count)
        if pairs is not None:
            return pairs
    return leading_eigenpairs(multiply, size, count)


def by_qr(A: Any, graded: bool) -> tuple[Array, Array]:
    """All the eigenpairs, by QR and SVD, which never square the condition number.

    `graded` says that the variables differ greatly in size. The usual SVD then
    loses the small ones; Jacobi's, which sorts them by norm first, does not.
    """
    R = fold(A, _triangle, lambda *pair: _triangle(np.vstack(pair)), 4 * A.shape[1])
    if not graded:
        _, singular, Vt = np.linalg.svd(R)
        return singular**2, Vt.T
    from scipy.linalg.lapack import dgejsv

    singular, _, V, work, _, failed = dgejsv(R, joba=2, jobu=0, jobv=0, jobp=0)
    if failed:
        raise np.linalg.LinAlgError("The SVD did not converge. Standardise the data.")
    return (singular * (work[0] / work[1])) ** 2, V


def times(A: Any, V: Array) -> Array:
    """A @ V."""
    return np.vstack(fold(A, lambda B: [B @ V]))  # adding lists joins them


def _copyable(A: Any) -> bool:
    return not is_dask(A) and A.shape[0] * A.shape[1] <= COPY_ENTRIES


def _product(A: Any, precision: type) -> Product:
    """The function V ↦ AᵀAV."""
    size, passes, gram = A.shape[1], 0, None

    def multiply(V: Array) -> Array:
        nonlocal passes, gram
        passes += 1
        # A flat spectrum needs many passes. Once they have cost as much as the
        # Gram matrix would have, form it, and make the rest cheap.
        if gram is None and size <= GRAM_SIZE and passes > size // 80:
            gram = gram_matrix(A)
        V = V.astype(precision)
        image = fold(A, partial(_there_and_back, V)) if gram is None else V.T @ gram
        return image.T.astype(float)

    return multiply


def _there_and_back(V: Array, B: Array) -> Array:
    return (V.T @ B.T) @ B


def _triangle(B: Array) -> Array:
    # With the long rows first, Householder's QR keeps the digits of the short ones.
    order = np.argsort(-np.einsum("nd,nd->n", B, B))
    return np.asarray(np.linalg.qr(B[order], mode="r"))
