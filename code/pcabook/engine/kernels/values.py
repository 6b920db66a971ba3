"""The values of kernels, with their digits kept at any offset and any width."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from ..blocks import row_slices
from ..inputs import Array

# ‖x‖² + ‖y‖² − 2xᵀy loses four digits where it is this much smaller than its terms.
CANCELLING = 1e4
WIDE = 0.01  # with ‖y‖²/2σ² below this, every value of the kernel is nearly 1


class Columns(Protocol):
    """Gives k(x, y): a row for each x, and a column for each of the first `stop`
    anchors y. It may be off by terms that centring removes, such as a constant."""

    def __call__(self, X: Array, stop: int | None = None) -> Array: ...


def squared_distances(X: Array, Y: Array) -> Array:
    """‖x − y‖² for every pair of rows, exactly 0 where they are equal."""
    A, B = X - Y[0], Y - Y[0]
    terms = np.vecdot(A, A)[:, None] + np.vecdot(B, B)
    squares = (-2 * A) @ B.T
    squares += terms
    terms /= CANCELLING
    i, j = np.divmod(np.flatnonzero(squares < terms), len(Y))
    for pairs in row_slices((len(i), X.shape[1])):
        differences = X[i[pairs]] - Y[j[pairs]]
        squares[i[pairs], j[pairs]] = np.vecdot(differences, differences)
    return squares


class RbfExponent:
    """−‖x − y‖²/2σ² against fixed anchors y, as a rule by one matrix product."""

    def __init__(self, anchors: Array, sigma: float) -> None:
        self._anchors, self._sigma, self._centre = anchors, sigma, anchors.mean(axis=0)
        Y, halves = self._scaled(anchors)
        self._lifted = np.column_stack([Y, np.ones(len(Y)), -halves])
        self.is_tiny, self._cancels = halves.max() < WIDE, halves.max() > CANCELLING

    def _scaled(self, X: Array) -> tuple[Array, Array]:
        X = (X - self._centre) / self._sigma
        return X, np.einsum("nd,nd->n", X, X) / 2

    def __call__(self, X: Array, stop: int | None = None) -> Array:
        if self._cancels:
            squares = squared_distances(X, self._anchors[:stop])
            return squares / self._sigma / (-2 * self._sigma)
        scaled, halves = self._scaled(X)
        lifted = np.column_stack([scaled, -halves, np.ones(len(X))])
        return lifted @ self._lifted[:stop].T


def waves(X: Array, omega: Array, centre: Array, factor: float) -> Array:
    """sin θ and 1 − cos θ, times `factor`, for each θ = ωᵀ(x − centre).

    Both come from the tangent of the half angle, at half the cost of a sine and a
    cosine. Centring removes the 1, and no inner product sees the sign or the centre.
    """
    tangent = (X - centre) @ (omega / 2)
    np.tan(tangent, out=tangent)
    both = np.empty((len(X), 2, omega.shape[1]))
    np.divide(2 * factor * tangent, 1 + tangent**2, out=both[:, 0])
    np.multiply(tangent, both[:, 0], out=both[:, 1])
    return both.reshape(len(X), -1)


@np.errstate(over="ignore", invalid="ignore")  # checked_columns reports it
def centred_power(X: Array, Y: Array, degree: int, centre: Array) -> Array:
    """k(x, y) − k(x, c) − k(c, y) + k(c, c), for k(x, y) = (xᵀy + 1)ᵖ and centre c.

    Centring would remove the last three terms anyway, but too late to save the
    digits. So the sum is built a degree at a time, without ever forming them.
    """
    X, Y = X - centre, Y - centre
    # xᵀy + 1 = a + u + v + w
    a, u, v, w = centre @ centre + 1, (X @ centre)[:, None], Y @ centre, X @ Y.T
    K, power, rise_x, rise_y = w, a, u, v  # power is aᵖ, and rise_x is (a + u)ᵖ − aᵖ
    for _ in range(degree - 1):
        K = (a + u + v + w) * K + (v + w) * rise_x + (u + w) * rise_y + w * power
        rise_x, rise_y = (a + u) * rise_x + u * power, (a + v) * rise_y + v * power
        power *= a
    return K


def checked_columns(
    k: Callable[[Array, Array], Any], anchors: Array, X: Array, stop: int | None = None
) -> Array:
    """With its first two arguments given, the `Columns` of any function k."""
    Y = anchors[:stop]
    K = np.array(k(X, Y), dtype=float)
    if K.shape != (len(X), len(Y)):
        raise ValueError(
            f"kernel(X, Y) must give k(x, y) for every pair of rows, here with "
            f"shape {(len(X), len(Y))}, but gave shape {K.shape}."
        )
    if not np.isfinite(K).all():
        raise ValueError("The kernel gave NaN or infinity. Try rescaling X.")
    return K
