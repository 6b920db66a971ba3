"""Checks on the options of kernel PCA, and the rows that it draws."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from ..inputs import Array, Names, finite


def rows_to_keep(
    N: int, kernel: Any, method: str, n_features: int, max_gigabytes: float
) -> int:
    """How many rows the method keeps, once it is known that it can run."""
    if method not in ("exact", "nystrom", "fourier"):
        raise ValueError(f'method is "exact", "nystrom" or "fourier", not {method!r}.')
    if method == "fourier" and kernel != "rbf":
        raise ValueError('Fourier features need kernel="rbf". Use method="nystrom".')
    if method != "exact" and kernel == "precomputed":
        raise ValueError('A precomputed kernel needs method="exact".')
    size = N if method == "exact" else whole_number("n_features", n_features, least=2)
    size = min(size, N) if method == "nystrom" else size
    if (gigabytes := 8 * size**2 / 1e9) > max_gigabytes:
        raise ValueError(
            f"A {size:,}×{size:,} matrix takes {gigabytes:,.1f} GB, more than "
            f'max_gigabytes={max_gigabytes:g}. Use method="nystrom" with a few hundred '
            "n_features, or raise the limit."
        )
    return min(size, N)


def sample_rows(X: Any, size: int, rng: np.random.Generator, names: Names) -> Array:
    """A checked copy of `size` random rows, or of all if there are no more."""
    N = len(X)
    rows = np.sort(rng.choice(N, size, replace=False)) if size < N else np.arange(N)
    return finite(X[rows], names)


def whole_number(name: str, value: Any, least: int) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number ≥ {least}, not {value!r}.")
    return int(value)


def positive_number(name: str, value: Any) -> float:
    if not isinstance(value, Real) or not 0 < float(value) < np.inf:
        raise ValueError(f"{name} must be a positive, finite number, not {value!r}.")
    return float(value)
