"""The kernels of chapter 12, each as a function of x against fixed rows y."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..engine.inputs import Array
from ..engine.kernels import values
from ..engine.kernels.matrix import require_semidefinite
from ..engine.kernels.options import whole_number

Kernel = str | Callable[[Array, Array], Any]


class RBF:
    """k(x, y) = exp(−‖x − y‖²/2σ²), less a `constant` that centring removes."""

    def __init__(self, Y: Array, sigma: float) -> None:
        self.Y, self.sigma, self.exponent = Y, sigma, values.RbfExponent(Y, sigma)
        # Under a wide kernel every value is nearly 1, and only k − 1 keeps its digits.
        self.constant = 1.0 if self.exponent.is_tiny else 0.0

    def __call__(self, X: Array, stop: int | None = None) -> Array:
        t = self.exponent(X, stop)  # −‖x − y‖²/2σ²
        return np.expm1(t, out=t) if self.constant else np.exp(t, out=t)


def median_distance(X: Array) -> float:
    """The median heuristic for σ: the median distance between distinct rows."""
    squares = values.squared_distances(X, X)[np.tri(len(X), k=-1, dtype=bool)]
    if not squares.any():
        raise ValueError("The rows are too alike for a median distance. Set sigma.")
    return float(np.median(np.sqrt(squares[squares > 0])))


def kernel_against(
    Y: Array, kernel: Kernel, sigma: float | None, degree: int
) -> values.Columns:
    """The function that takes rows x to k(x, y), one column for each row y of Y."""
    if sigma is not None:
        return RBF(Y, sigma)
    if kernel in ("linear", "poly"):
        # k(x, y) = (xᵀy + 1)ᵖ. Once centred, p = 1 is the linear kernel xᵀy.
        p = 1 if kernel == "linear" else whole_number("degree", degree, least=1)
        power = partial(values.centred_power, degree=p, centre=Y.mean(axis=0))
        return partial(values.checked_columns, power, Y)
    if kernel == "precomputed":
        require_semidefinite(Y)
        return _precomputed
    if not callable(kernel):
        raise ValueError(
            f'There is no kernel {kernel!r}. Use "rbf", "linear", "poly", '
            '"precomputed" or a function of two matrices.'
        )
    k = partial(values.checked_columns, kernel, Y)
    require_semidefinite(k(Y))
    return k


def _precomputed(X: Array, stop: int | None = None) -> Array:
    return X[:, :stop]
