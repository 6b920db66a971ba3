"""Minka's Laplace approximation to the evidence for each M (chapter 11)."""

from math import lgamma

import numpy as np

from ..engine.inputs import Array


def log_evidence(variances: Array, N: int, D: int) -> Array:
    """log p(X | M) for each M below the rank, up to a constant (Minka, 2000).

    `variances` holds the positive eigenvalues of the covariance of an N×D table,
    largest first. An M that would cut between tied eigenvalues gets −∞.
    """
    values = variances / variances.mean()
    M = np.arange(len(values))
    sigma2 = np.cumsum(values[::-1])[::-1] / (D - M)
    n_angles = D * M - M * (M + 1) / 2

    def over_kept(terms: Array) -> Array:
        return np.r_[0, np.cumsum(terms[:-1])]

    def log_gap(larger: Array, smaller: Array) -> Array:
        # A tie has no curvature, where Laplace's method would give infinite evidence.
        return np.log(np.maximum(larger - smaller, larger / N))

    log_kept = over_kept(np.log(values))
    likelihood = -N / 2 * (log_kept + (D - M) * np.log(sigma2))
    halves = (D - M) / 2
    prior = over_kept(np.vectorize(lgamma)(halves) - halves * np.log(np.pi) - np.log(2))

    # Turning a kept direction i towards a later j has curvature
    # N (λᵢ − λⱼ)(1/cⱼ − 1/λᵢ), where cⱼ is λⱼ if j is kept and σ² if it is not.
    gaps = np.triu(log_gap(values[:, None], values), 1)
    to_noise = np.triu(log_gap(values[:, None], sigma2), 1).sum(axis=0)
    log_curvature = (
        n_angles * np.log(N)
        + over_kept(gaps.sum(axis=1) + gaps.sum(axis=0))
        - (M - 1) * log_kept
        + (D - len(values)) * log_kept  # the λⱼ that are 0, in wide data
        + (D - M) * (to_noise - log_kept - M * np.log(sigma2))
    )
    width = (n_angles + M) * np.log(2 * np.pi) - log_curvature - M * np.log(N)
    tied = np.r_[False, values[1:] > values[:-1] * (1 - 1 / N)]
    return np.where(tied, -np.inf, likelihood + prior + width / 2)
