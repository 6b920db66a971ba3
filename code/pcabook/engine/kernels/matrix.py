"""The centred kernel matrix, held as one triangle, and the checks on it."""

import warnings
from contextlib import nullcontext, suppress
from typing import Any

import numpy as np

from ..inputs import EPS, Array
from ..spectrum.lanczos import Eigenpairs, Product, iterates, matrix_eigenpairs
from ..threads import each_block, numpy_on_one_thread
from .values import Columns

PANEL_ROWS = 128  # thinner panels would each pay to read all the rows
SMALL = 500  # with no more rows, a fit takes less time than importing SciPy
SINGLE = 1e-6  # the relative error of a valid kernel that was worked out in float32


class CentredKernelMatrix:
    """K̃ = HKH for the given rows. H is applied to whatever K̃ multiplies."""

    def __init__(self, k: Columns, X: Array) -> None:
        def fill(rows: slice) -> None:
            K[rows, : rows.stop] = k(X[rows], rows.stop)

        N = len(X)
        K = self._K = np.zeros((N, N))  # only the lower triangle is worked out
        panels = [slice(n, n + PANEL_ROWS) for n in range(0, N, PANEL_ROWS)]
        each_block(fill, panels, "Kernel matrix")
        self._times = _symmetric_product(K)
        self.means = self._times(np.full(N, 1 / N))  # K1/N
        size = max(np.abs(K.diagonal()).max(), np.abs(self.means).max())
        self._rounding = 10 * EPS * N * size

    def __len__(self) -> int:
        return len(self._K)

    def __matmul__(self, V: Array) -> Array:
        image = self._times(V - V.sum(axis=0) / len(V))
        return image - image.sum(axis=0) / len(V)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        return _centre(_mirror(self._K.copy()))

    def eigenpairs(self, count: int) -> Eigenpairs:
        """The leading ones. An eigenvalue that rounding could have made is 0."""
        # SciPy has its own BLAS, whose threads NumPy's would fight between products.
        with numpy_on_one_thread() if iterates(len(self), count) else nullcontext():
            values, vectors = matrix_eigenpairs(self, count)
        # Rounding leaves a trace of the constant vector, which 1/√ℓ would amplify.
        return values * (values > self._rounding) + 0.0, vectors - vectors.mean(axis=0)


def inverse_root(values: Array) -> Array:
    """1/√ℓ, or 0 where ℓ is 0."""
    return 1 / np.sqrt(np.where(values > 0, values, np.inf))


def warn_if_identity(K: CentredKernelMatrix, count: int, sigma: float) -> None:
    """A row that an RBF kernel joins only to its own copies has their number as its
    row sum, and gives it as an eigenvalue. A few such rows are merely outliers."""

    def are_whole(values: Array) -> Any:
        return abs(values - values.round().clip(1)) < np.sqrt(EPS)

    most_rows_alone = are_whole(len(K) * K.means).mean() > 0.5
    if most_rows_alone and are_whole(K.eigenpairs(count)[0]).any():
        warnings.warn(
            f"With sigma = {sigma:.3g} the kernel matrix is nearly the identity, so "
            "the components are arbitrary. Use a larger sigma.",
            stacklevel=3,
        )


def require_semidefinite(K: Array) -> None:
    """Refuse a K that is not symmetric, or has a negative eigenvalue once centred.

    Leading eigenpairs cannot reveal one, but a Cholesky factorisation can.
    """
    if K.shape[0] != K.shape[1]:
        raise ValueError(f"A precomputed X must be N×N, not {K.shape}.")
    size = np.abs(K).max()
    if np.abs(K - K.T).max() > SINGLE * size:
        raise ValueError("The kernel is not symmetric: k(x, y) must equal k(y, x).")
    centred = _centre(K.copy())
    tolerance = SINGLE * np.linalg.norm(centred) + 10 * EPS * len(K) * (size or 1)
    centred[np.diag_indices(len(K))] += tolerance
    try:
        np.linalg.cholesky(centred)
    except np.linalg.LinAlgError:
        raise ValueError(
            "The kernel is indefinite: its centred matrix has a negative eigenvalue, "
            "so no feature space has these inner products. Use a positive "
            'semidefinite kernel, such as "rbf".'
        ) from None


def _symmetric_product(K: Array) -> Product:
    """V ↦ KV, from K's lower triangle. SciPy reads only that, in half the time."""
    if len(K) > SMALL:
        with suppress(ImportError):
            from scipy.linalg.blas import dsymm, dsymv

            return lambda V: (
                dsymv(1, K.T, V).reshape(V.shape)
                if V.size == len(K)
                else dsymm(1, K.T, V)
            )
    return _mirror(K).__matmul__


def _mirror(K: Array) -> Array:
    """Copy the lower triangle to the upper. Panels already hold their own squares."""
    for n in range(PANEL_ROWS, len(K), PANEL_ROWS):
        K[:n, n : n + PANEL_ROWS] = K[n : n + PANEL_ROWS, :n].T
    return K


def _centre(K: Array) -> Array:
    K -= K.mean(axis=0)
    K -= K.mean(axis=1, keepdims=True)
    return K
