"""Bayesian PCA: a prior on each column of W switches spare ones off (chapter 11)."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..engine.inputs import Array, training_data
from ..engine.repeats import noisy_shape, without_copies
from ..engine.spectrum.centring import is_constant
from .ppca import PPCA

SETTLED = 1e-13  # a relative change of σ² that is mere rounding


@dataclass(frozen=True, eq=False)
class BayesianPCA(PPCA):
    """A PPCA model of the surviving columns, with their precisions `alpha` (M)."""

    alpha: Array


def bayesian_pca(X: Any, *, max_iterations: int = 10_000) -> BayesianPCA:
    """Fit Bishop's Bayesian PCA to X (N×D, no gaps), which picks M itself (chapter 11).

    The result is the fixed point of EM with αᵢ = D/‖wᵢ‖², found from the eigenvalues.
    `n_components` may be 0. It tends to be too low when N is small, and is close to
    the rank when the eigenvalues keep falling and show no level of noise. Constant
    columns and copies are discounted as in `choose_components`, but a column of
    totals can add a component. Data without noise is refused, since σ² would be 0.
    """
    X, names = training_data(X)
    X, S, places = without_copies(X, directions=True)
    shape = noisy_shape(S.rank, len(X), int(np.sum(~is_constant(X))))
    if shape is None:
        raise ValueError(
            f"X lies exactly in {S.rank} dimensions, so the noise variance σ² would "
            f"be 0. Use pca, which needs no more than {S.rank} components here."
        )
    (N, D), lam = shape, S.variances[: S.rank] / S.total_variance
    # As in matrix EM, σ² starts low, so that every column has its chance. But in a
    # nearly square table the least eigenvalue is close to 0 whatever the noise.
    sigma2 = np.median(lam) if D / 2 < N < 2 * D else lam[-1]
    for _ in range(max_iterations):
        t = squared_lengths(lam[:-1], sigma2, N, D)
        M, previous = len(t), sigma2
        # σ² = e(W)/ND at these lengths: what the prior keeps out of W becomes noise.
        sigma2 = (lam[M:].sum() + D / N * np.sum(sigma2**2 / t)) / (D - M)
        if abs(sigma2 - previous) <= SETTLED * sigma2:
            break
    else:
        message = f"σ² has not converged after {max_iterations} iterations."
        warnings.warn(f"{message} Raise max_iterations.", RuntimeWarning, stacklevel=2)
    t, sigma2 = S.total_variance * t, S.total_variance * sigma2
    W, alpha = S.directions[places, :M] * np.sqrt(t), D / t
    return BayesianPCA(S.mean[places], W, sigma2, alpha, names=names)


def squared_lengths(lam: Array, sigma2: float, N: int, D: int) -> Array:
    """t = ‖w‖² for each eigenvalue λ that can hold a column against the prior.

    It is the larger root of q(t) = N t (λ − σ² − t) − D (t + σ²)².
    """
    b = N * (lam - sigma2) - 2 * D * sigma2  # q(t) = −(N + D) t² + b t − D σ⁴
    least = 2 * sigma2 * np.sqrt(D * (N + D))
    b = b[b > least]  # the bar: λ > σ² (√γ + √(1 + γ))², with γ = D/N
    return (b + np.sqrt(b**2 - least**2)) / (2 * (N + D))
