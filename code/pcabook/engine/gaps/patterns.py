"""Rows with gaps, in blocks where rows that lack the same entries share their work."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ..blocks import BLOCK_ENTRIES
from ..inputs import Array

MIN_ROWS = 128
_triangle = cache(np.tril_indices)


@dataclass(frozen=True)
class Block:
    """n rows of X, which show P distinct patterns of gaps."""

    rows: NDArray[np.intp]  # n: where they stand in X
    values: Array  # n×D, with 0 in the gaps
    observed: Array  # n×D: 1 where observed and 0 in the gaps
    first: NDArray[np.intp]  # P: the first row with each pattern
    which: NDArray[np.intp]  # n: the pattern of each row
    n_observed: NDArray[np.intp]  # P: how many entries each pattern shows

    @property
    def patterns(self) -> Array:
        """The distinct rows of `observed` (P×D)."""
        distinct = len(self.first) == len(self.rows)
        return self.observed if distinct else self.observed[self.first]

    def centred(self, mean: Array) -> Array:
        """x − mean for each row, with 0 in the gaps."""
        centred = self.values - mean
        centred *= self.observed
        return centred

    def filled(self, guesses: Array) -> Array:
        """The rows, with their gaps taken from `guesses` (n×D)."""
        return self.values + guesses * (1 - self.observed)

    def solve(self, R: Array, vectors: Array) -> Array:
        """RᵀRv for each row's vector v (n×M) and its pattern's R (M×M×P)."""
        if len(self.first) == 1:
            return vectors @ R[:, :, 0].T @ R[:, :, 0]
        if len(self.first) < len(self.rows):
            R = R.take(self.which, axis=2)
        half = np.einsum("ijn,jn->in", R, np.ascontiguousarray(vectors.T))
        return np.einsum("ijn,in->jn", R, half).T

    def pattern_sums(self, matrices: Array) -> Array:
        """For each column, the sum of M×M×P matrices over the patterns that show it.

        The result is D×M×M, or 1×M×M in a complete block, where all D are equal.
        """
        if self.n_observed[0] == self.values.shape[1]:
            return matrices.T
        return mix(matrices, self.patterns).T

    def outer_sums(self, Y: Array) -> Array:
        """Likewise, the sum of yyᵀ over the rows that show the column. Y is n×M."""
        if len(self.first) == 1:
            return self.pattern_sums((Y.T @ Y)[:, :, None])
        Yt = np.ascontiguousarray(Y.T)
        return mix(Yt[:, None] * Yt, self.observed).T


def zero_gaps(X: Array) -> Array:
    """A copy of X with 0 for NaN."""
    return np.where(np.isnan(X), 0, X)


def observed_moments(X: Array) -> tuple[Array, Array]:
    """The mean and the standard deviation of each column's observed values."""
    seen, centred = ~np.isnan(X), zero_gaps(X)
    counts = seen.sum(axis=0)
    mean = centred.sum(axis=0) / counts
    centred -= mean
    centred *= seen
    return mean, np.sqrt(np.einsum("nd,nd->d", centred, centred) / counts)


def gap_blocks(X: Array, order: int | None = None) -> Iterator[Block]:
    """The rows of X, in blocks that leave room for an order×order matrix a row.

    With `order=None` the rows of a block have equally many gaps, and that number
    is the order. Complete rows always have blocks of their own.
    """
    observed = ~np.isnan(X)
    packed = np.ascontiguousarray(np.packbits(observed, axis=1))
    _, pattern = np.unique(
        packed.view(f"V{packed.shape[1]}")[:, 0], return_inverse=True
    )
    n_gaps = X.shape[1] - np.count_nonzero(observed, axis=1)
    orders = n_gaps if order is None else order * (n_gaps > 0)
    for size in np.unique(orders):
        group = np.flatnonzero(orders == size)
        group = group[np.argsort(pattern[group], kind="stable")]
        n_rows = max(MIN_ROWS, BLOCK_ENTRIES // max(X.shape[1], size**2))
        for rows in np.array_split(group, -(-len(group) // n_rows)):
            _, first, which = np.unique(pattern[rows], True, True)
            values = zero_gaps(X[rows]) if n_gaps[rows].any() else X[rows]
            seen = observed[rows].astype(float)
            n_observed = X.shape[1] - n_gaps[rows[first]]
            yield Block(rows, values, seen, first, which, n_observed)


def pattern_grams(patterns: Array, W: Array) -> Array:
    """WᵀW over the observed rows of W, for each pattern: M×M×P."""
    if len(patterns) == 1:
        return (W.T * patterns @ W)[:, :, None]
    return mix(W.T[:, None] * W.T, patterns.T)


def mix(matrices: Array, weights: Array) -> Array:
    """Weighted sums of symmetric matrices, from one triangle: M×M×a times a×b."""
    i, j = _triangle(len(matrices))
    sums = np.empty((*matrices.shape[:2], weights.shape[1]))
    sums[i, j] = sums[j, i] = matrices[i, j] @ weights
    return sums


def inverse_roots(B: Array) -> Array:
    """Lower triangular R with RᵀR = B⁻¹, for positive definite matrices M×M×P.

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
    """RᵀR for each of the matrices M×M×P."""
    return np.einsum("kip,kjp->ijp", R, R)


def fill_gaps(
    block: Block, mean: Array, precision: Array
) -> tuple[Array, NDArray[np.intp], Array]:
    """Condition a Gaussian on what is observed, in a block from `gap_blocks(X)`.

    Returns x − mean with the k gaps at their conditional means (n×D), and for each
    pattern the columns of its gaps (k×P) and R (k×k×P), with RᵀR their covariance.
    """
    gaps = np.nonzero(block.patterns == 0)[1].reshape(len(block.first), -1).T
    R = inverse_roots(precision[gaps[:, None], gaps[None, :]])
    filled = block.centred(mean)
    if len(gaps):
        where = np.arange(len(filled))[:, None], gaps.T[block.which]
        pull = (filled @ precision)[where]
        filled[where] = -block.solve(R, pull)
    return filled, gaps, R


def conditional_means(X: Array, mean: Array, covariance: Array) -> Array:
    """A copy of X with each gap at its mean under a Gaussian, given the rest."""
    units = np.sqrt(np.outer(covariance.diagonal(), covariance.diagonal()))
    precision, result = np.linalg.inv(covariance / units) / units, X.copy(order="K")
    rows = np.flatnonzero(np.isnan(X).any(axis=1))
    for block in gap_blocks(X[rows]):
        centred = fill_gaps(block, mean, precision)[0]
        result[rows[block.rows]] = block.filled(centred + mean)
    return result
