"""Factor analysis of a table with too few rows to settle a full covariance.

x = mean + Wz + noise, with a noise variance for each column. W and the mean get a
posterior as z does (variational Bayes), so a column with few values borrows from the
others, and a factor that the observed values do not support drops out.
"""

from typing import NamedTuple

import numpy as np

from ..inputs import Array
from ..progress import progress
from ..spectrum.covariance import spectrum
from .stacks import add_identity, from_roots, inverse_roots, mix

# Each row and column carries an M×M matrix. M is limited so that together they hold
# about this many numbers, or twice as many as the table if that is more.
ROOM, MOST_FACTORS = 2_500_000, 30
POOLED_VALUES = 4  # each column's noise is drawn to the average, as by so many values
# Less noise than this share of a column's variance would hardly change the components,
# but EM would chase ever smaller factors, ever more slowly.
LEAST_NOISE = 1e-3
# The signal-to-noise ratios of a factor's scores and weights multiply to 1 at chapter
# 7's limit of detection. Chance takes noise past that, but seldom past this.
DETECTABLE = 6.3
TOLERANCE = 1e-4  # on the root-mean-square change of the filled table
MAX_ITERATIONS = 1000


class Factors(NamedTuple):
    """The posterior of x = βᵀy + noise, where y is z with a 1 in front (chapter 10)."""

    filled: Array  # N×D, each gap at its mean
    own_variance: Array  # N×D: what a gap shares with neither its row nor its column
    Ey: Array  # (M + 1)×N
    z_root: Array  # M×M×N: R with RᵀR = Cov[z]
    beta: Array  # (M + 1)×D: the mean, and then Wᵀ
    beta_root: Array  # (M + 1)×(M + 1)×D
    converged: bool


def fit_factors(X: Array) -> Factors:
    """Fit X (N×D, NaN for gaps), whose observed values are standardised."""
    # Zeros in the gaps look like noise and hide weak factors, and a dropped factor
    # never returns. So a second fit starts from the table that the first has filled.
    return _fit_from(X, _fit_from(X, None).filled)


def _fit_from(X: Array, guess: Array | None) -> Factors:
    (N, D), gaps = X.shape, np.isnan(X)
    X, seen = np.where(gaps, 0, X), 1.0 - gaps
    counts, squares = seen.sum(axis=0), np.vecdot(X.T, X.T)
    room = int(np.sqrt(max(ROOM, 2 * X.size) / max(N, D)))
    guess = X if guess is None else guess - guess.mean(axis=0)
    start = spectrum(guess, min(min(N, D) // 2, room, MOST_FACTORS))
    M = start.rank
    scores = guess @ start.directions[:, :M] / np.sqrt(start.variances[:M])
    white = np.c_[np.ones(N), scores].T
    Eyy, alpha = white[:, None] * white, D / start.variances[:M]
    noise = np.full(D, max(start.discarded_variance / D, LEAST_NOISE))
    filled = X
    for _ in progress(iter(range(MAX_ITERATIONS)), "EM iterations"):
        # Each column's β and noise, given the rows.
        A, F = mix(Eyy, seen), white @ X
        beta_root, beta_cov, beta = _posterior(A / noise, F / noise, np.r_[0, alpha])
        Ebb = beta_cov + beta[:, None] * beta
        errors = squares - 2 * np.vecdot(beta.T, F.T) + np.einsum("ijd,ijd->d", A, Ebb)
        pooled = POOLED_VALUES * errors.sum() / counts.sum()
        noise = np.maximum((errors + pooled) / (counts + POOLED_VALUES), LEAST_NOISE)
        # Each row's z, given the columns.
        B = mix(Ebb, (seen / noise).T)
        G = (beta[1:] / noise) @ X.T - B[1:, 0]
        z_root, z_cov, Ez = _posterior(B[1:, 1:], G, np.ones(len(alpha)))
        Ey = np.r_[white[:1], Ez]
        Eyy = Ey[:, None] * Ey
        Eyy[1:, 1:] += z_cov

        previous, filled = filled, np.where(gaps, Ey.T @ beta, X)
        turn, alpha = _supported_factors(Ey, Eyy, beta, Ebb)
        change = np.linalg.norm(filled - previous) / np.sqrt(X.size)
        if converged := change <= TOLERANCE and len(turn) == len(Ey):
            break
        white, Eyy = turn @ Ey, turn @ np.tensordot(turn, Eyy, 1)
    own = noise + np.tensordot(z_cov, beta_cov[1:, 1:], ([0, 1], [0, 1]))
    return Factors(filled, own * gaps, Ey, z_root, beta, beta_root, bool(converged))


def _posterior(A: Array, F: Array, prior: Array) -> tuple[Array, Array, Array]:
    """Ridge regressions: roots of covariances, those, and the means. A is spent."""
    root = inverse_roots(add_identity(A, prior[:, None]))
    covariance = from_roots(root)
    return root, covariance, np.einsum("ijp,jp->ip", covariance, F)


def _supported_factors(
    Ey: Array, Eyy: Array, beta: Array, Ebb: Array
) -> tuple[Array, Array]:
    """A map from y to white, detectable factors with orthogonal weights; and their α.

    It is chapter 10's parameter expansion, followed by chapter 11's rule for α.
    """
    L = np.linalg.cholesky(Eyy.mean(axis=2))
    spread, Q = np.linalg.eigh((L.T @ Ebb.mean(axis=2) @ L)[1:, 1:])
    whiten = np.linalg.inv(L)
    turn = Q.T @ whiten[1:]
    # The shares of the scores and of the weights that are signal.
    a = np.mean((turn @ Ey) ** 2, axis=1)
    b = np.mean((Q.T @ L.T[1:] @ beta) ** 2, axis=1) / spread
    keep = a * b > DETECTABLE * (1 - a) * (1 - b)
    return np.r_[whiten[:1], turn[keep]], 1 / spread[keep]
