"""The Gaussian with an unrestricted covariance, fitted to data with gaps by EM.

This is PPCA with M = D − 1. Here only the gaps are hidden and there is no z, so EM
needs far fewer and cheaper iterations (chapter 10).
"""

import numpy as np

from ..engine.gaps.convergence import SINGULAR, Step, converge
from ..engine.gaps.patterns import fill_gaps, from_roots, gap_blocks
from ..engine.inputs import Array, Names, column_label
from ..engine.spectrum.covariance import spectrum
from .em import no_noise_left


def fit_gaussian(
    X: Array, names: Names, tolerance: float, max_iterations: int
) -> tuple[Array, Array]:
    """The maximum-likelihood mean, and a D×D matrix L with covariance LLᵀ."""
    N, D = X.shape
    if (flat := np.nanmin(X, axis=0) == np.nanmax(X, axis=0)).any():
        raise ValueError(
            f"X shows only one value in {column_label(int(flat.argmax()), names)}, so "
            "with M = D − 1, σ² would be 0. Drop it, or ask for fewer components."
        )
    # Complete rows count only through their mean and scatter, so sum them up once.
    complete = ~np.isnan(X).any(axis=1)
    n_summed, root = int(complete.sum()), np.zeros((0, D))
    whole = spectrum(X[complete]) if n_summed > max(10 * D, N / 2) else None
    if whole is not None and whole.rank == D:
        root = (whole.directions * np.sqrt(n_summed * whole.variances)).T
        centre, scale = whole.mean, np.linalg.norm(root, axis=0) / np.sqrt(n_summed)
        X = X[~complete]
    else:
        n_summed, centre, scale = 0, np.nanmean(X, axis=0), np.nanstd(X, axis=0)
    blocks = list(gap_blocks((X - centre) / scale))

    def step(parameters: Array) -> Step:
        mean, L = parameters[:D], parameters[D:].reshape(D, D)
        whitener = np.linalg.inv(L)
        precision = whitener.T @ whitener
        # The sums are taken in whitened coordinates, where no direction is small.
        white = np.r_[root / scale, [np.sqrt(n_summed) * mean]] @ whitener.T
        total, scatter = -n_summed * whitener @ mean, white.T @ white
        doubt = np.zeros(D * D)
        log_det = N * np.linalg.slogdet(L)[1]
        for block in blocks:
            filled, gaps, R = fill_gaps(block, mean, precision)
            white, counts = filled @ whitener.T, np.bincount(block.which)
            total += white.sum(axis=0)
            scatter += white.T @ white
            covariance = from_roots(R) * counts
            cells = D * gaps[:, None] + gaps[None, :]
            doubt += np.bincount(cells.ravel(), covariance.ravel(), D * D)
            log_det -= counts @ np.log(R.diagonal()).sum(axis=1)
        log_likelihood = -(log_det + np.trace(scatter) / 2) / N
        shift = total / N
        S = (scatter + whitener @ doubt.reshape(D, D) @ whitener.T) / N
        stretch = np.linalg.cholesky(S - np.outer(shift, shift))
        change = max(abs(shift).max(), abs(stretch - np.eye(D)).max())
        mean, L = mean + L @ shift, L @ stretch
        # Rounding in the precision matrix grows with D.
        condition = 10 * D * np.linalg.cond(L) ** 2
        return Step(np.r_[mean, L.ravel()], log_likelihood, change, condition)

    start = np.r_[np.zeros(D), np.eye(D).ravel()]
    last = converge(step, start, tolerance, max_iterations)
    if last.condition >= SINGULAR:
        raise no_noise_left(D - 1)
    mean, L = last.parameters[:D], last.parameters[D:].reshape(D, D)
    return centre + scale * mean, scale[:, None] * L
