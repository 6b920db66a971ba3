"""Expectation–maximisation for probabilistic PCA (chapter 10)."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..engine.gaps.em import latent_count, no_noise_left, step_with_gaps
from ..engine.gaps.patterns import gap_blocks, observed_rows
from ..engine.inputs import Array, training_data
from ..engine.spectrum.centring import is_constant
from .ppca import PPCA, posterior


def em_step(Xc: Array, W: Array, sigma2: float, expanded: bool) -> tuple[Array, float]:
    """The next W and σ², for centred data with no gaps."""
    N, M = len(Xc), W.shape[1]
    B_inv = np.linalg.inv(W.T @ W + sigma2 * np.eye(M))
    Ez, covariance = Xc @ W @ B_inv, sigma2 * B_inv  # E step
    A, F = N * covariance + Ez.T @ Ez, Xc.T @ Ez
    W = F @ np.linalg.inv(A)  # M step
    # e at the new W is ‖Xc‖² − tr(WᵀF). A sum of squares loses no digits at low noise.
    e = np.sum((Xc - Ez @ W.T) ** 2) + N * np.sum(W @ covariance * W)
    if expanded:
        W = W @ np.linalg.cholesky(A / N)
    return W, e / Xc.size


def em_steps(
    X: Any,
    n_components: int | None,
    *,
    expanded: bool = False,
    W: Any = None,
    noise_variance: float | None = None,
    rng: int | np.random.Generator = 0,
) -> Iterator[PPCA]:
    """An endless iterator of PPCA models, the first after one iteration (chapter 10).

    X is N×D with NaN for gaps, and M is below min(N − 1, D); None means one below.
    `expanded=True` adds parameter expansion, which finds the lengths of W much sooner.
    The start is the mean of each column, `W` (D×M; random if not given) and
    `noise_variance` (the mean variance of the columns if not given).
    """
    X, names = training_data(X, allow_nan=True)
    X = observed_rows(X, names)
    D, M = X.shape[1], latent_count(n_components, X)
    if is_constant(X).all():
        raise no_noise_left(M)
    mean, spread = np.nanmean(X, axis=0), np.nanvar(X, axis=0).mean()
    if W is None:
        W = np.sqrt(spread) * np.random.default_rng(rng).standard_normal((D, M))
    elif np.shape(W) != (D, M):
        raise ValueError(f"W must be D×M = {D}×{M}, but has shape {np.shape(W)}.")
    start = PPCA(mean, W, spread if noise_variance is None else noise_variance)
    blocks = list(gap_blocks(X, M)) if np.isnan(X).any() else None

    def models(mean: Array, W: Array, sigma2: float) -> Iterator[PPCA]:
        while True:
            if blocks is None:
                W, sigma2 = em_step(X - mean, W, sigma2, expanded)
            else:
                # The E step is ppca.py's `posterior`, with Bₙ = WₒᵀWₒ + σ²I for each
                # row. The M step is the one above, with an A and F for each column.
                old = mean, W, sigma2
                (mean, W, sigma2), _ = step_with_gaps(posterior, old, blocks, expanded)
            if sigma2 <= np.finfo(float).eps * spread:
                raise no_noise_left(M)
            yield PPCA(mean, W, sigma2, names=names)

    return models(start.mean, start.W, start.noise_variance)
