"""The kernels that `kernel_pca` knows, and the checks on their options."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from numbers import Integral, Real
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist

from ..engine.inputs import Array
from ..engine.kernels.blocks import Columns, RbfColumns
from ..engine.kernels.matrix import require_semidefinite

Kernel = str | Callable[[Array, Array], Any]


def kernel_columns(
    kernel: Kernel, anchors: Array, sigma: float | None, degree: int
) -> Columns:
    """The function that takes rows x to k(x, y), one column for each anchor y."""
    if sigma is not None:
        return RbfColumns(anchors, sigma)
    if kernel in ("linear", "poly"):
        degree = 1 if kernel == "linear" else whole_number("degree", degree, least=1)
        function = partial(polynomial, degree=degree, centre=anchors.mean(axis=0))
        return FunctionColumns(function, anchors)
    if kernel == "precomputed":
        if anchors.shape[0] != anchors.shape[1]:
            raise ValueError(f"A precomputed X must be N×N, not {anchors.shape}.")
        require_semidefinite(anchors)
        return precomputed
    if not callable(kernel):
        raise ValueError(
            f'There is no kernel {kernel!r}. Use "rbf", "linear", "poly", '
            '"precomputed" or a function of two matrices.'
        )
    columns = FunctionColumns(kernel, anchors)
    require_semidefinite(columns(anchors))
    return columns


@np.errstate(over="ignore", invalid="ignore")  # FunctionColumns reports it
def polynomial(X: Array, Y: Array, degree: int, centre: Array) -> Array:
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


def precomputed(X: Array, stop: int | None = None) -> Array:
    return X[:, :stop].copy()


@dataclass(frozen=True)
class FunctionColumns:
    function: Callable[[Array, Array], Any]
    anchors: Array

    def __call__(self, X: Array, stop: int | None = None) -> Array:
        Y = self.anchors[:stop]
        K = np.array(self.function(X, Y), dtype=float)
        if K.shape != (len(X), len(Y)):
            raise ValueError(
                f"kernel(X, Y) must give k(x, y) for every pair of rows, here with "
                f"shape {(len(X), len(Y))}, but gave shape {K.shape}."
            )
        if not np.isfinite(K).all():
            raise ValueError("The kernel gave NaN or infinity. Try rescaling X.")
        return K


def rbf_width(sigma: Any, sample: Array) -> float:
    """The caller's σ, or the median distance between distinct rows of `sample`."""
    if sigma is None:
        distances = pdist(sample)
        if not distances.any():
            raise ValueError("The rows are too alike for a median distance. Set sigma.")
        sigma = np.median(distances[distances > 0])
    if not isinstance(sigma, Real) or not 0 < float(sigma) < np.inf:
        raise ValueError(f"sigma must be a positive, finite number, not {sigma!r}.")
    return float(sigma)


def whole_number(name: str, value: Any, least: int) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number ≥ {least}, not {value!r}.")
    return int(value)
