"""Expectation–maximisation for probabilistic PCA, with or without gaps (chapter 10)."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..engine.gaps.patterns import Block, gap_blocks
from ..engine.inputs import Array, Names, column_label, component_count, training_data
from .ppca import PPCA, Posterior


def em_steps(
    X: Any,
    n_components: int,
    *,
    expanded: bool = False,
    W: Any = None,
    noise_variance: float | None = None,
    rng: int | np.random.Generator = 0,
) -> Iterator[PPCA]:
    """An endless iterator of PPCA models, the first after one iteration (chapter 10).

    X is N×D with NaN for gaps, and M is below min(N − 1, D). `expanded=True` adds
    parameter expansion, which finds the lengths of W much sooner than plain EM.
    The start is the mean of each column, `W` (D×M; random if not given) and
    `noise_variance` (the mean variance of the columns if not given).
    """
    X, names = training_data(X, allow_nan=True)
    X = observed_rows(X, names)
    D, M = X.shape[1], latent_count(n_components, X)
    spread = np.nanvar(X, axis=0).mean()
    if spread == 0:
        raise no_noise_left(M)
    if W is None:
        W = np.sqrt(spread) * np.random.default_rng(rng).standard_normal((D, M))
    elif np.shape(W) != (D, M):
        raise ValueError(f"W must be D×M = {D}×{M}, but has shape {np.shape(W)}.")
    sigma2 = spread if noise_variance is None else noise_variance
    blocks = list(gap_blocks(X, M))

    def models(model: PPCA) -> Iterator[PPCA]:
        while True:
            mean, W, sigma2, _ = em_step(model, blocks, expanded)
            if sigma2 <= np.finfo(float).eps * spread:
                raise no_noise_left(M)
            model = PPCA(mean, W, sigma2, names=names)
            yield model

    return models(PPCA(np.nanmean(X, axis=0), W, sigma2))


def em_step(
    model: PPCA, blocks: list[Block], expanded: bool
) -> tuple[Array, Array, float, float]:
    """The next mean, W and σ², and the given model's mean log-likelihood.

    Each column of X is regressed on y = (z, 1) over the rows that observe it. The
    regression is for the change in (W, mean), which keeps its digits at low noise.
    """
    D, M = model.W.shape
    Eyy = np.zeros((1, M + 1, M + 1))  # Σ E[yyᵀ] over the rows that observe a column
    doubt = np.zeros((1, M, M))  # Σ Cov[z] over the same rows
    Eyy_all = np.zeros((M + 1, M + 1))  # Σ E[yyᵀ] over all rows
    pull = np.zeros((D, M + 1))  # Σ E[error · y]
    error = log_likelihood = n_observed = 0.0
    for block in blocks:
        z = Posterior(model, block)
        Ey = np.c_[z.Ez, np.ones(len(z.Ez))]
        counts = np.bincount(block.which)
        covariance = z.covariance * counts
        Eyy = Eyy + block.outer_sums(Ey)
        doubt = doubt + block.pattern_sums(covariance)
        Eyy_all += Ey.T @ Ey
        Eyy_all[:M, :M] += covariance.sum(axis=2)
        pull += z.residual.T @ Ey
        error += float(np.vdot(z.residual, z.residual))
        log_likelihood += z.log_density.sum()
        n_observed += float(counts @ block.n_observed)

    Eyy[:, :M, :M] += doubt
    blur = (doubt @ model.W[:, :, None])[:, :, 0]
    pull[:, :M] -= blur
    change = (np.linalg.inv(Eyy) @ pull[:, :, None])[:, :, 0]
    W, mean = model.W + change[:, :M], model.mean + change[:, M]
    sigma2 = (error + np.vdot(model.W, blur) - np.vdot(change, pull)) / n_observed

    N = Eyy_all[M, M]
    if expanded:  # let z have any mean and covariance, then fold them into the model
        z_mean = Eyy_all[:M, M] / N
        z_covariance = Eyy_all[:M, :M] / N - np.outer(z_mean, z_mean)
        mean, W = mean + W @ z_mean, W @ np.linalg.cholesky(z_covariance)
    return mean, W, float(sigma2), float(log_likelihood / N)


def observed_rows(X: Array, names: Names) -> Array:
    """X without its empty rows, which say nothing. An empty column is refused."""
    gaps = np.isnan(X)
    if (empty := gaps.all(axis=0)).any():
        where = column_label(int(empty.argmax()), names)
        raise ValueError(f"X has no observed value in {where}. Drop that column.")
    empty = gaps.all(axis=1)
    return X[~empty] if empty.any() else X


def latent_count(n_components: int | None, X: Any) -> int:
    """M, checked to leave at least one direction for the noise."""
    limit = min(len(X) - 1, X.shape[1])
    M = component_count(n_components, limit)
    if limit <= M:
        raise ValueError(
            f"n_components must be below min(N − 1, D) = {limit}, or no direction is "
            "left for the noise and σ² would be 0. choose_components can pick one."
        )
    return M


def no_noise_left(M: int) -> ValueError:
    return ValueError(
        f"M = {M} fits the observed values exactly, up to rounding, so the noise "
        "variance σ² would be 0. Ask for fewer components than the rank of the data, "
        "or far fewer if much is missing. Drop columns that are constant or follow "
        "from others, and standardise columns of very different sizes."
    )
