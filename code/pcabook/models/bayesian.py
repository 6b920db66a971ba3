"""Bayesian PCA: a prior on each column of W switches spare ones off (chapter 11)."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..engine.inputs import Array, training_data
from .ppca import PPCA
from .repeats import noisy_shape, varying_columns, without_copies


@dataclass(frozen=True, eq=False)
class BayesianPCA(PPCA):
    """A PPCA model of the surviving columns, with their precisions `alpha` (M)."""

    alpha: Array


def bayesian_pca(X: Any, *, max_iterations: int = 10_000) -> BayesianPCA:
    """Fit Bishop's Bayesian PCA to X (N×D, no gaps), which picks M itself (chapter 11).

    The result is the fixed point of EM with αᵢ = D/‖wᵢ‖², found from the eigenvalues.
    `n_components` may be 0. It tends to be too low when N is small, and is close to
    the rank when the eigenvalues keep falling and show no level of noise. Constant
    columns, copies and totals are discounted as in `choose_components`. Data without
    noise is refused, since σ² would be 0.
    """
    X, names = training_data(X)
    X, S, places = without_copies(X, directions=True)
    shape = noisy_shape(S.rank, len(X), int(varying_columns(X).sum()))
    if shape is None:
        raise ValueError(
            f"X lies exactly in {S.rank} dimensions, so the noise variance σ² would "
            f"be 0. Use pca, which needs no more than {S.rank} components here."
        )
    N, D = shape
    values = S.variances[: S.rank] / S.total_variance
    # As in matrix EM, σ² starts low, so that every column has its chance. But in a
    # nearly square table the least eigenvalue is close to 0 whatever the noise.
    sigma2 = np.median(values) if D / 2 < N < 2 * D else values[-1]
    for _ in range(max_iterations):
        lengths2 = squared_lengths(values[:-1], sigma2, N, D)
        M, previous = len(lengths2), sigma2
        # The variance that the prior keeps out of W goes to the noise.
        sigma2 = (values[M:].sum() + D / N * np.sum(sigma2**2 / lengths2)) / (D - M)
        if abs(sigma2 - previous) <= 1e-13 * sigma2:
            break
    else:
        message = f"σ² has not converged after {max_iterations} iterations."
        warnings.warn(f"{message} Raise max_iterations.", RuntimeWarning, stacklevel=2)
    lengths2, sigma2 = S.total_variance * lengths2, S.total_variance * sigma2
    W = S.directions[places, :M] * np.sqrt(lengths2)
    return BayesianPCA(S.mean[places], W, sigma2, D / lengths2, names=names)


def squared_lengths(values: Array, sigma2: float, N: int, D: int) -> Array:
    """‖wᵢ‖² for each eigenvalue λ that can hold a column against the prior.

    It is the larger root t of N t (λ − σ² − t) = D (t + σ²)², where one is positive.
    """
    b = N * (values - sigma2) - 2 * D * sigma2
    least = 2 * sigma2 * np.sqrt(D * (N + D))
    b = b[b > least]
    return (b + np.sqrt(b**2 - least**2)) / (2 * (N + D))
