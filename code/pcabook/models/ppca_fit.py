"""Maximum-likelihood probabilistic PCA: a closed form, or EM where there are gaps."""

from typing import Any

import numpy as np

from ..engine.gaps.convergence import SINGULAR, Step, converge
from ..engine.gaps.patterns import gap_blocks, zero_gaps
from ..engine.inputs import Array, Names, training_data
from ..engine.spectrum.covariance import spectrum
from ..engine.spectrum.signs import fix_signs
from .em import em_step, latent_count, no_noise_left, observed_rows
from .gaussian import fit_gaussian
from .ppca import PPCA


def ppca(
    X: Any, n_components: int, *, tolerance: float = 1e-7, max_iterations: int = 2000
) -> PPCA:
    """Fit probabilistic PCA to X (N×D) by maximum likelihood (chapters 9 and 10).

    M must be below the rank of the data, or σ² would be 0. The columns of W are
    orthogonal, longest first. M = D − 1 gives an unrestricted Gaussian.

    NaN marks a gap, assumed missing at random. With gaps there is no closed form,
    and exact EM climbs to a maximum, which may be a local one if much is missing. It
    stops when an iteration changes the model by less than `tolerance`, relatively,
    and gives a `RuntimeWarning` if `max_iterations` come first.
    """
    X, names = training_data(X, allow_nan=True)
    if not np.isnan(X).any():
        return _closed_form(X, latent_count(n_components, X), names)
    X = observed_rows(X, names)
    M = latent_count(n_components, X)
    if X.shape[1] - 1 == M:
        mean, L = fit_gaussian(X, names, tolerance, max_iterations)
        U, deviations, _ = np.linalg.svd(L)
        sigma2 = deviations[M] ** 2
        lengths = np.sqrt(deviations[:M] ** 2 - sigma2)
    else:
        mean, W, sigma2 = _expanded_em(X, M, tolerance, max_iterations)
        U, lengths, _ = np.linalg.svd(W, full_matrices=False)
    return PPCA(mean, fix_signs(U[:, :M]) * lengths, sigma2, names=names)


def _closed_form(X: Array, M: int, names: Names = None) -> PPCA:
    """σ² is the mean discarded eigenvalue, and W = U (Λ − σ²I)^½."""
    S = spectrum(X, M)
    sigma2 = S.discarded_variance / (X.shape[1] - M)
    if sigma2 == 0:
        raise no_noise_left(M)
    lengths = np.sqrt(np.maximum(S.variances - sigma2, 0))
    return PPCA(S.mean, S.directions * lengths, sigma2, names=names)


def _first_guess(X: Array, M: int) -> PPCA:
    """The closed form for centred X, with each gap filled roughly."""
    filled = zero_gaps(X)
    scale = np.sqrt(np.einsum("nd,nd->d", filled, filled))
    if scale.max() > 10 * scale.min():
        # Filled with its mean, a large column gains an error that outweighs the small
        # columns. It would take a component, and hold EM at a poor local maximum.
        scale = np.maximum(scale, 1e-8 * scale.max())
        filled = scale * _closed_form(filled / scale, M).impute(X / scale)
    return _closed_form(filled, M)


def _expanded_em(
    X: Array, M: int, tolerance: float, max_iterations: int
) -> tuple[Array, Array, float]:
    """The mean, W and σ² at which parameter-expanded EM comes to rest."""
    D, centre = X.shape[1], zero_gaps(X).sum(axis=0) / (~np.isnan(X)).sum(axis=0)
    X = X - centre
    start = _first_guess(X, M)
    blocks = list(gap_blocks(X, M))
    unit = np.sqrt(start.variances[0])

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

    first = pack(start.mean, start.W, start.noise_variance)
    last = converge(step, first, tolerance, max_iterations)
    if last.condition >= SINGULAR:
        raise no_noise_left(M)
    mean, W, sigma2 = unpack(last.parameters)
    return centre + mean, W, sigma2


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
