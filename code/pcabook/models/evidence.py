"""Minka's Laplace approximation to the evidence for each M (chapter 11)."""

from math import lgamma

import numpy as np

from ..engine.inputs import Array


def log_evidence(variances: Array, N: int, D: int) -> Array:
    """log p(X | M) for each M below the rank, up to a constant (Minka, 2000).

    `variances` holds the positive eigenvalues λ of the covariance of an N×D table,
    largest first. An M that would cut between eigenvalues that are tied, to a
    fraction 1/N, gets −∞.
    """
    lam, M = variances / variances.mean(), np.arange(len(variances))
    sigma2 = np.cumsum(lam[::-1])[::-1] / (D - M)
    log_likelihood = -N / 2 * (_over_kept(np.log(lam)) + (D - M) * np.log(sigma2))
    k = D - M  # a sphere in k dimensions has area 2 π^(k/2) / Γ(k/2)
    log_areas = np.log(2) + k / 2 * np.log(np.pi) - np.vectorize(lgamma)(k / 2)
    log_prior = -_over_kept(log_areas)
    # Each angle has the width √(2π/h), and each kept variance √(2π/N).
    n_angles = D * M - M * (M + 1) / 2
    log_h = n_angles * np.log(N) + _log_curvatures(lam, sigma2, N, D)
    log_widths = (n_angles * np.log(2 * np.pi) - log_h + M * np.log(2 * np.pi / N)) / 2
    tied = np.r_[False, lam[1:] > lam[:-1] * (1 - 1 / N)]
    return np.where(tied, -np.inf, log_likelihood + log_prior + log_widths)


def _log_curvatures(lam: Array, sigma2: Array, N: int, D: int) -> Array:
    """For each M, Σ log h/N over i ≤ M and j > i, where h/N = (λᵢ − λⱼ)(1/cⱼ − 1/λᵢ).

    cⱼ is λⱼ if j is kept and σ² if it is not. So log h/N is log(λᵢ − λⱼ), the
    first factor, plus log(λᵢ − cⱼ) − log λᵢ − log cⱼ. Running sums give every M.
    """

    def log_gaps(smaller: Array) -> Array:
        # A tie has no curvature, where Laplace's method would give infinite evidence.
        return np.triu(np.log(np.maximum(lam[:, None] - smaller, lam[:, None] / N)), 1)

    M, gaps, log_kept = np.arange(len(lam)), log_gaps(lam), _over_kept(np.log(lam))
    first_factor = _over_kept(gaps.sum(axis=1)) + (D - len(lam)) * log_kept
    second_if_kept = _over_kept(gaps.sum(axis=0)) - (M - 1) * log_kept
    second_if_not = log_gaps(sigma2).sum(axis=0) - log_kept - M * np.log(sigma2)
    return first_factor + second_if_kept + (D - M) * second_if_not


def _over_kept(terms: Array) -> Array:
    """The sum of the first M terms, for M = 0, 1, 2, …."""
    return np.r_[0, np.cumsum(terms[:-1])]
