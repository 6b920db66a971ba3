"""Rules for the number of components M (chapters 7 and 11)."""

from functools import lru_cache
from typing import Any

import numpy as np

from ..engine.inputs import Array, training_data
from ..engine.progress import progress
from ..engine.spectrum.covariance import Spectrum, spectrum
from .cross_validation import held_out_errors
from .evidence import log_evidence
from .repeats import noisy_shape, varying_columns, without_copies

RULES = (
    "variance",
    "kaiser",
    "parallel",
    "marchenko-pastur",
    "gavish-donoho",
    "cross-validation",
    "minka",
)
ROUNDING = 1e-10
TRACY_WIDOM_95 = 0.9793


def choose_components(
    X: Any,
    rule: str = "minka",
    *,
    threshold: float = 0.9,
    rng: int | np.random.Generator = 0,
) -> int:
    """How many components of X (N×D, no gaps) to keep. The answer may be 0.

    - `"variance"`: the fewest that explain the fraction `threshold` of the variance.
    - `"kaiser"`: the eigenvalues of the correlation matrix that exceed 1.
    - `"parallel"`: the leading eigenvalues of the correlation matrix that exceed
      their 95th percentile in 100 Gaussian noise tables of the same shape.
    - `"marchenko-pastur"`: the leading eigenvalues above the edge σ²(1 + √(D/N))²,
      plus a margin that noise passes one time in 20. Each is tested with σ²
      estimated from itself and those after it.
    - `"gavish-donoho"`: the singular values above ω(β) times their median.
    - `"cross-validation"`: the PPCA model that best predicts each entry of a
      held-out row from the rest of that row, in five folds.
    - `"minka"`: the PPCA model with the greatest evidence.

    Constant columns are ignored. The last four rules assume equal, independent noise
    in all entries, and can keep far too many components without it. Standardising
    does not restore that, so prefer `"parallel"` for columns in different units, and
    drop a column that is a rounded total. Those four count once any repeated rows or
    columns that lower the rank, if ten or more distinct ones remain. If the rank is
    still at most two thirds of what the shape allows, they take the data to be free
    of noise, and give its rank.

    X may also be a ready `Spectrum` of all min(N − 1, D) eigenvalues, for any rule
    but cross-validation. For Kaiser's and parallel analysis it must be standardised.
    """
    if rule not in RULES:
        raise ValueError(f"There is no rule {rule!r}. Use one of {', '.join(RULES)}.")
    if not 0 < threshold <= 1:
        raise ValueError(f"threshold must be above 0 and at most 1, not {threshold}.")
    correlation = rule in ("kaiser", "parallel")
    if isinstance(X, Spectrum):
        S = _checked(X, rule, correlation)
    else:
        X, _ = training_data(X)
        if not (varies := varying_columns(X)).any():
            return 0
        X = X if varies.all() else X[:, varies]
        if correlation or rule == "variance":
            S = spectrum(X, standardize=correlation, directions=False)
        else:
            X, S, _ = without_copies(X, directions=False)
    values, N, width = S.variances[: S.rank], S.n_rows, len(S.mean)

    if S.rank == 0:
        return 0
    if rule == "variance":
        return 1 + int(np.sum(values.cumsum() < (threshold - ROUNDING) * values.sum()))
    if correlation:
        simulate = _seeded_percentiles if isinstance(rng, int) else noise_percentiles
        bar = 1 if rule == "kaiser" else simulate(N, width, rng)[: S.rank]
        return _leading(values * width / values.sum() > bar + ROUNDING)
    if (shape := noisy_shape(S.rank, N, width)) is None:
        return S.rank
    N, D = shape
    if rule == "cross-validation":
        return int(held_out_errors(X, rng).argmin())
    if rule == "minka":
        return int(log_evidence(values, N, D).argmax())
    # Noise looks the same transposed, so wide data is read as D rows in N − 1 columns.
    long_side = max(N - 1, D)
    if rule == "marchenko-pastur":
        return _leading(values > noise_edges(values, long_side))
    omega = gavish_donoho_factor(len(values) / long_side)
    return _leading(np.sqrt(values) > omega * np.median(np.sqrt(values)))


def noise_percentiles(N: int, D: int, rng: int | np.random.Generator = 0) -> Array:
    """The 95th percentile of each correlation eigenvalue of N×D Gaussian noise."""
    rng, size = np.random.default_rng(rng), min(N - 1, D)
    spectra = []
    for _ in progress(range(100), "Noise tables"):
        # Draw the R of the table's QR factorisation, whatever N is (Bartlett).
        R = np.triu(rng.standard_normal((size, D)), 1)
        np.fill_diagonal(R, np.sqrt(rng.chisquare(N - 1 - np.arange(size))))
        R /= np.linalg.norm(R, axis=0)
        spectra.append(np.linalg.eigvalsh(R @ R.T)[::-1])
    return np.quantile(spectra, 0.95, axis=0)


# A seed fixes the result, so tables of one shape share a simulation.
_seeded_percentiles = lru_cache(32)(noise_percentiles)


def noise_edges(values: Array, long_side: int) -> Array:
    """How large each eigenvalue could be if it and all after it were noise."""
    taken = np.arange(len(values))
    n, d = long_side - taken, len(values) - taken
    noise = np.cumsum(values[::-1])[::-1] / (n * d)
    a, b = np.sqrt(n - 0.5), np.sqrt(d - 0.5)
    margin = TRACY_WIDOM_95 * (a + b) * (1 / a + 1 / b) ** (1 / 3)
    return noise * ((a + b) ** 2 + margin)


def gavish_donoho_factor(beta: float) -> float:
    """ω(β): the optimal threshold over the median singular value, for 0 < β ≤ 1."""
    # Along this angle the Marchenko–Pastur density is smooth, also at its edges.
    angle = (np.arange(2000) + 0.5) * np.pi / 2000
    value = 1 + beta - 2 * np.sqrt(beta) * np.cos(angle)
    mass = np.sin(angle) ** 2 / value
    median = np.interp(mass.sum() / 2, mass.cumsum() - mass / 2, value)
    optimal = 2 * (beta + 1) + 8 * beta / (beta + 1 + np.sqrt(beta**2 + 14 * beta + 1))
    return float(np.sqrt(optimal / median))


def _leading(passes: Any) -> int:
    """How many pass before the first that fails."""
    return int(np.logical_and.accumulate(passes).sum())


def _checked(S: Spectrum, rule: str, correlation: bool) -> Spectrum:
    if rule == "cross-validation":
        raise TypeError("Cross-validation needs the data X, not its spectrum.")
    if S.discarded_variance > 0:
        raise ValueError("The rules need every eigenvalue. Use n_components=None.")
    if correlation and not np.isclose(S.total_variance, len(S.mean)):
        raise ValueError(f"The rule {rule!r} needs a spectrum with standardize=True.")
    return S
