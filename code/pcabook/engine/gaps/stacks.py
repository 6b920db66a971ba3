"""Many small symmetric matrices at once, stacked along the last axis: M×M×P."""

from functools import cache

import numpy as np

from ..inputs import Array

_triangle = cache(np.tril_indices)


def mix(matrices: Array, weights: Array) -> Array:
    """Weighted sums of the matrices, from one triangle: M×M×a times a×b."""
    return _unfolded(matrices[_triangle(len(matrices))] @ weights, len(matrices))


def mix_outer(Y: Array, weights: Array) -> Array:
    """Likewise for the matrices yyᵀ, where Y (a×M) holds the y as rows."""
    Yt, (i, j) = np.ascontiguousarray(Y.T), _triangle(Y.shape[1])
    return _unfolded((Yt[i] * Yt[j]) @ weights, len(Yt))


def _unfolded(triangles: Array, M: int) -> Array:
    (i, j), matrices = _triangle(M), np.empty((M, M, triangles.shape[1]))
    matrices[i, j] = matrices[j, i] = triangles
    return matrices


def add_identity(matrices: Array, times: Array | float) -> Array:
    """Add a number, or one for each row (M×1), to the diagonals, in place."""
    matrices[np.diag_indices(len(matrices))] += times
    return matrices


def inverse_roots(B: Array) -> Array:
    """Lower triangular R with RᵀR = B⁻¹, for positive definite B.

    Applying R twice loses half as many digits as applying B⁻¹ once. The loop runs
    over M and not over P, which is much the quicker for many small matrices.
    """
    R = np.zeros_like(B)
    for j in range(len(B)):
        row = np.einsum("ikp,kp->ip", R[:j, :j], B[j, :j])
        pivot = B[j, j] - np.einsum("ip,ip->p", row, row)
        R[j, j] = 1 / np.sqrt(np.maximum(pivot, np.finfo(float).eps * B[j, j]))
        R[j, :j] = -R[j, j] * np.einsum("ip,ikp->kp", row, R[:j, :j])
    return R


def from_roots(R: Array) -> Array:
    """RᵀR, for lower triangular R."""
    product = np.empty_like(R)
    for i in range(len(R)):
        row = np.einsum("kp,kjp->jp", R[i:, i], R[i:, : i + 1])
        product[i, : i + 1] = product[: i + 1, i] = row
    return product


def log_det_from_roots(R: Array) -> Array:
    """log det B for each of the `inverse_roots` of B."""
    return -2 * np.log(R.diagonal()).sum(axis=1)
