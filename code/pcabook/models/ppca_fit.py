"""Maximum-likelihood probabilistic PCA: a closed form, or EM where there are gaps."""

import warnings
from typing import Any

import numpy as np

from ..engine.gaps.convergence import SINGULAR, Step, best_start, converge
from ..engine.gaps.gaussian import fit_gaussian
from ..engine.gaps.patterns import gap_blocks, zero_gaps
from ..engine.inputs import Array, Names, column_label, training_data
from ..engine.spectrum.covariance import spectrum
from ..engine.spectrum.signs import fix_signs
from .em import em_step, latent_count, no_noise_left, observed_rows
from .ppca import PPCA


def ppca(
    X: Any, n_components: int, *, tolerance: float = 1e-7, max_iterations: int = 2000
) -> PPCA:
    """Fit probabilistic PCA to X (N×D) by maximum likelihood (chapters 9 and 10).

    M must be below the rank of the data, or σ² would be 0. The columns of W are
    orthogonal, longest first. M = D − 1 gives an unrestricted Gaussian.

    NaN marks a gap, assumed missing at random. With gaps there is no closed form,
    and exact EM climbs to a maximum. Where it could be a local one, with over a quarter
    missing or columns of very different sizes, the best of several starts is kept. EM
    stops when an iteration changes the model by less than `tolerance`, relatively,
    and gives a `RuntimeWarning` if `max_iterations` come first.
    """
    X, names = training_data(X, allow_nan=True)
    if not np.isnan(X).any():
        return _closed_form(X, latent_count(n_components, X), names)
    X = observed_rows(X, names)
    M = latent_count(n_components, X)
    if X.shape[1] - 1 == M:
        if (flat := np.nanmin(X, axis=0) == np.nanmax(X, axis=0)).any():
            where = column_label(int(flat.argmax()), names)
            raise ValueError(
                f"X shows only one value in {where}, so with M = D − 1, σ² would be "
                "0. Drop it, or ask for fewer components."
            )
        mean, L, last = fit_gaussian(X, tolerance, max_iterations)
        U, deviations, _ = np.linalg.svd(L)
        sigma2 = deviations[M] ** 2
        lengths = np.sqrt(deviations[:M] ** 2 - sigma2)
    else:
        mean, W, sigma2, last = _expanded_em(X, M, tolerance, max_iterations)
        U, lengths, _ = np.linalg.svd(W, full_matrices=False)
    if last.condition >= SINGULAR:
        raise no_noise_left(M)
    if not last.converged:
        warnings.warn(
            f"EM has not converged after {max_iterations} iterations: the last changed "
            f"the model by {last.change:.1e}. Raise max_iterations, or ask for fewer "
            "components, which the observed entries may settle better.",
            RuntimeWarning,
            stacklevel=2,
        )
    return PPCA(mean, fix_signs(U[:, :M]) * lengths, sigma2, names=names)


def _closed_form(X: Array, M: int, names: Names = None) -> PPCA:
    """σ² is the mean discarded eigenvalue, and W = U (Λ − σ²I)^½."""
    S = spectrum(X, M)
    sigma2 = S.discarded_variance / (X.shape[1] - M)
    if sigma2 == 0:
        raise no_noise_left(M)
    lengths = np.sqrt(np.maximum(S.variances - sigma2, 0))
    return PPCA(S.mean, S.directions * lengths, sigma2, names=names)


def _starts(X: Array, M: int) -> list[PPCA]:
    """The closed form with each gap at 0, and random models if it may mislead EM."""
    filled = zero_gaps(X)
    squares = np.vecdot(filled.T, filled.T)
    starts = [_closed_form(filled, M)]
    # Filled with its mean, a large column gains an error that outweighs the small
    # columns. It takes a component, and holds EM at a poor local maximum.
    if squares.max() > 100 * squares.min() or np.isnan(X).mean() > 0.25:
        spread, rng = squares.sum() / X.size, np.random.default_rng(0)
        for W in rng.normal(0, np.sqrt(spread), (11, X.shape[1], M)):
            starts.append(PPCA(starts[0].mean, W, spread))
    return starts


def _expanded_em(
    X: Array, M: int, tolerance: float, max_iterations: int
) -> tuple[Array, Array, float, Step]:
    """The mean, W and σ² at which parameter-expanded EM comes to rest."""
    D, centre = X.shape[1], zero_gaps(X).sum(axis=0) / (~np.isnan(X)).sum(axis=0)
    X = X - centre
    starts = _starts(X, M)
    blocks = list(gap_blocks(X, M))
    unit = np.sqrt(starts[0].variances[0])

    def pack(mean: Array, W: Array, sigma2: float) -> Array:
        return np.r_[mean / unit, W.ravel() / unit, np.sqrt(sigma2) / unit]

    def unpack(parameters: Array) -> tuple[Array, Array, float]:
        values = unit * parameters
        return values[:D], values[D:-1].reshape(D, M), values[-1] ** 2

    def step(parameters: Array) -> Step:
        old = PPCA(*unpack(parameters))
        mean, W, sigma2, log_likelihood = em_step(old, blocks, expanded=True)
        largest = float(np.linalg.norm(W, 2)) ** 2
        sigma2 = max(sigma2, largest / SINGULAR / 2)  # rounding can pass 0
        change = _relative_change(old, mean, W, sigma2)
        return Step(pack(mean, W, sigma2), log_likelihood, change, 1 + largest / sigma2)

    first = best_start(step, [pack(s.mean, s.W, s.noise_variance) for s in starts])
    last = converge(step, first, tolerance, max_iterations)
    mean, W, sigma2 = unpack(last.parameters)
    return centre + mean, W, sigma2, last


def _relative_change(old: PPCA, mean: Array, W: Array, sigma2: float) -> float:
    """How far an iteration moved the model, with each component on its own scale."""
    _, lengths, Vt = np.linalg.svd(W, full_matrices=False)
    deviations = np.sqrt(lengths**2 + sigma2)
    growth = lengths - np.linalg.svd(old.W, compute_uv=False)
    return max(
        float(np.linalg.norm((W - old.W) @ Vt.T / deviations)),
        np.linalg.norm(mean - old.mean) / deviations[0],
        abs(sigma2 / old.noise_variance - 1),
        # A tiny column that is growing marks a saddle point, not a maximum.
        np.max(growth / (lengths + deviations[0] / SINGULAR)),
    )
