"""Kernel values and random features, worked out one cache-sized block at a time."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from scipy.spatial.distance import cdist

from ..blocks import row_slices
from ..inputs import Array, Names, finite
from ..threads import each_block

Features = Callable[[Array], Array]
MIN_ROWS = 128  # each block reads all the anchors, so it must not be too thin


class Columns(Protocol):
    """Gives a new array of k(x, y): a row for each x, and a column for each of the
    first `stop` anchors y. It may be off by a constant, which centring removes."""

    def __call__(self, X: Array, stop: int | None = None) -> Array: ...


def project(features: Features, X: Any, weights: Array, names: Names = None) -> Array:
    """features(X) @ weights, without ever holding features(X)."""
    result = np.empty((len(X), weights.shape[1]))

    def fill(rows: slice) -> None:
        np.matmul(features(finite(X[rows], names)), weights, out=result[rows])

    each_block(fill, row_slices((len(X), len(weights)), MIN_ROWS), "Kernel scores")
    return result


class RbfColumns:
    """exp(−‖x − y‖²/2σ²) − `constant` against fixed anchors y, for any σ and offset."""

    def __init__(self, anchors: Array, sigma: float) -> None:
        self.anchors, self.sigma, self.centre = anchors, sigma, anchors.mean(axis=0)
        Y, half_norms = self._scaled(anchors)
        self._lifted = np.column_stack([Y, np.ones(len(Y)), -half_norms])
        # Under a wide kernel every value is nearly 1, and only k − 1 keeps its digits.
        self.constant = 1.0 if half_norms.max() < 0.01 else 0.0
        # Under a narrow one, ‖x‖² + ‖y‖² − 2xᵀy cancels, so subtract before squaring.
        self._narrow = half_norms.max() > 1e4
        if not self.constant:
            self._lifted /= np.log(2)  # exp2 is a little quicker than exp

    def _scaled(self, X: Array) -> tuple[Array, Array]:
        X = (X - self.centre) / self.sigma
        return X, np.einsum("nd,nd->n", X, X) / 2

    def __call__(self, X: Array, stop: int | None = None) -> Array:
        if self._narrow:
            return np.exp(-0.5 * (cdist(X, self.anchors[:stop]) / self.sigma) ** 2)
        X, half_norms = self._scaled(X)
        lifted = np.column_stack([X, -half_norms, np.ones(len(X))])
        exponent = lifted @ self._lifted[:stop].T
        return (np.expm1 if self.constant else np.exp2)(exponent, out=exponent)


def fourier_features(X: Array, frequencies: Array, centre: Array) -> Array:
    """sin ωᵀx and 1 − cos ωᵀx for each of the P columns ω, over √P.

    Both come from the tangent of the half angle, at half the cost of a sine and a
    cosine. Centring removes the 1, and squaring the sign.
    """
    tangent = np.tan((X - centre) @ (frequencies / 2))
    sine = tangent / (1 + tangent**2)
    sine *= 2 / np.sqrt(frequencies.shape[1])
    return np.hstack([sine, tangent * sine])
