"""EM for a Gaussian in which only the gaps are hidden, and there is no z (chapter 10).

It needs fewer and cheaper iterations for an unrestricted covariance, which is PPCA with
M = D − 1, and for many components with few gaps.
"""

import numpy as np
from numpy.typing import NDArray

from ..inputs import Array
from ..spectrum.covariance import spectrum
from .convergence import SINGULAR, Step, Stop, converge
from .patterns import Block, gap_blocks, observed_moments, zero_gaps
from .stacks import from_roots, inverse_roots, log_det_from_roots

INVERTIBLE = 1e6  # up to this condition number, an inverse keeps ten digits
FEWEST_COMPONENTS = 8  # with fewer, z is as quick as even a few gaps
CLEAR = 3  # times the next eigenvalue, for the M-th to leave EM only one maximum


def fit_gaussian(
    X: Array,
    stop: Stop,
    floor: float = 0,
    M: int | None = None,
    start: Array | None = None,
) -> tuple[Array, Array, Step]:
    """The likeliest mean, a D×D matrix L with covariance LLᵀ, and EM's last step.

    With a `floor`, no direction of the standardised columns has less variance than
    that, and changes are measured against 1 and not against each direction's variance.
    With `M` and its `start`, the last D − M eigenvalues are held equal, as in PPCA, and
    a covariance that is not `INVERTIBLE` counts as singular.
    """
    (N, D), (centre, unit) = X.shape, observed_moments(X)
    unit = unit if M is None else np.full(D, unit.max())  # PPCA depends on the units
    # Complete rows count only through their mean and scatter, so sum them up once.
    complete = ~np.isnan(X).any(axis=1)
    n_summed, middle, root = complete.sum(), np.zeros(D), np.zeros((0, D))
    if n_summed > D:
        S = spectrum(X[complete])
        middle = (S.mean - centre) / unit
        root, X = (
            (S.directions * np.sqrt(n_summed * S.variances)).T / unit,
            X[~complete],
        )
    blocks, n_summed = list(gap_blocks((X - centre) / unit)), N - len(X)

    def step(parameters: Array) -> Step:
        mean, L = parameters[:D], parameters[D:].reshape(D, D)
        whitener = np.linalg.inv(L)
        precision = whitener.T @ whitener
        # The sums are taken in whitened coordinates, where no direction is small.
        white = np.r_[root, [np.sqrt(n_summed) * (middle - mean)]] @ whitener.T
        total, scatter = np.sqrt(n_summed) * white[-1], white.T @ white
        gap_covariance = np.zeros(D * D)
        log_dets = 2 * N * np.linalg.slogdet(L)[1]
        for block in blocks:
            filled, gaps, R = _condition(block, mean, precision)
            counts = np.bincount(block.which)
            if M is None:
                white = filled @ whitener.T
                total, scatter = total + white.sum(axis=0), scatter + white.T @ white
            else:  # No direction is very small, so the sums can be whitened instead.
                total += whitener @ (np.ones(len(filled)) @ filled)
                scatter += whitener @ (filled.T @ filled) @ whitener.T
            cells, covariance = D * gaps[:, None] + gaps, from_roots(R) * counts
            gap_covariance += np.bincount(cells.ravel(), covariance.ravel(), D * D)
            log_dets += counts @ log_det_from_roots(R)
        log_likelihood = -(log_dets + np.trace(scatter)) / (2 * N)
        shift = total / N
        S = (scatter + whitener @ gap_covariance.reshape(D, D) @ whitener.T) / N
        S -= np.outer(shift, shift)
        if M is not None:
            S = whitener @ _levelled(L @ S @ L.T, M) @ whitener.T
        if floor:
            values, U = np.linalg.eigh(L @ S @ L.T)
            new = np.linalg.cholesky(U * np.maximum(values, floor) @ U.T)
            moved = np.c_[L @ shift, new @ new.T - L @ L.T]
        else:
            stretch = np.linalg.cholesky(S)
            new, moved = L @ stretch, np.c_[shift, stretch - np.eye(D)]
        # Rounding in the precision matrix grows with D.
        margin = 10 * D if M is None else SINGULAR / INVERTIBLE
        condition = margin * np.linalg.cond(new) ** 2
        parameters = np.r_[mean + L @ shift, new.ravel()]
        return Step(parameters, log_likelihood, abs(moved).max(), condition)

    L = np.eye(D) if start is None else np.linalg.cholesky(start) / unit[0]
    last = converge(step, np.r_[np.zeros(D), L.ravel()], stop)
    mean, L = last.parameters[:D], last.parameters[D:].reshape(D, D)
    return centre + unit * mean, unit[:, None] * L, last


def clear_start(X: Array, M: int) -> Array | None:
    """PPCA's covariance, roughly, if M components stand clear of the rest.

    Each entry comes from the rows that show its pair of columns.
    """
    seen, centred = 1.0 - np.isnan(X), zero_gaps(X - np.nanmean(X, axis=0))
    S = centred.T @ centred / np.maximum(seen.T @ seen, 1)
    values = np.linalg.eigvalsh(S)
    if values[-M] <= CLEAR * abs(values[:-M]).max():
        return None
    return _levelled(S, M) + np.eye(len(S)) * values[-1] / INVERTIBLE


def _levelled(S: Array, M: int) -> Array:
    """The nearest covariance of PPCA: S with its last D − M eigenvalues made equal."""
    values, U = np.linalg.eigh(S)
    values[:-M] = values[:-M].mean()
    return U * abs(values) @ U.T


def has_few_gaps(X: Array, M: int) -> bool:
    """Whether to solve for each row's gaps, at the cost of D² and their number cubed,
    and not for its z, at the cost of D M². The factors mark where the two tie."""
    N, D = X.shape
    if M == D - 1 or M < FEWEST_COMPONENTS or min(1.2 * M**2, N / 5) < D:
        return 0 < M == D - 1
    n_gaps = np.count_nonzero(np.isnan(X), axis=1)
    return bool(np.mean(n_gaps**3.0) <= (0.7 * M) ** 3)


def gaps_are_quicker(X: Array, W: Array, sigma2: float) -> bool:
    """Whether `conditional_means` is quicker than imputing by z, and as accurate."""
    M = W.shape[1]
    return has_few_gaps(X, M) and bool(np.linalg.norm(W, 2) ** 2 < INVERTIBLE * sigma2)


def conditional_means(X: Array, mean: Array, covariance: Array) -> Array:
    """A copy of X with each gap at its mean under a Gaussian, given the rest."""
    units = np.sqrt(np.outer(covariance.diagonal(), covariance.diagonal()))
    precision, result = np.linalg.inv(covariance / units) / units, X.copy(order="K")
    rows = np.flatnonzero(np.isnan(X).any(axis=1))
    for block in gap_blocks(X[rows]):
        centred = _condition(block, mean, precision)[0]
        result[rows[block.rows]] = block.filled(centred + mean)
    return result


def _condition(
    block: Block, mean: Array, precision: Array
) -> tuple[Array, NDArray[np.intp], Array]:
    """x − mean with each row's k gaps at their conditional means (n×D); and for each
    pattern the columns of its gaps (k×P) and R (k×k×P), with RᵀR their covariance."""
    P, D = block.patterns.shape
    gaps = (np.flatnonzero(block.patterns == 0) % D).reshape(P, -1).T
    R = inverse_roots(precision[gaps[:, None], gaps])
    filled = block.centred(mean)
    where = np.arange(len(filled))[:, None], gaps.T[block.which]
    filled[where] = -block.solve(R, (filled @ precision)[where])
    return filled, gaps, R
