"""Rules for the number of components M (chapters 7 and 11)."""

from typing import Any

import numpy as np

from ..engine.inputs import Array, training_data
from ..engine.noise import marchenko_pastur_quantile, noise_edge, noise_percentiles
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


def choose_components(
    X: Any,
    rule: str = "parallel",
    *,
    threshold: float = 0.9,
    rng: int | np.random.Generator = 0,
) -> int:
    """How many components of X (N×D, no gaps) to keep. The answer may be 0.

    - `"variance"`: the fewest that explain the fraction `threshold` of the variance.
    - `"kaiser"`: the eigenvalues of the correlation matrix that exceed 1.
    - `"parallel"`: the leading eigenvalues of the correlation matrix that exceed
      their 95th percentile in 100 Gaussian noise tables of the same shape. On large
      tables the percentiles come from limit laws. It is the default, as it alone
      counts well with mixed units or uneven noise, though it may miss a weak component.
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
        bar = 1 if rule == "kaiser" else noise_percentiles(N, width, rng)[: S.rank]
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


def noise_edges(values: Array, long_side: int) -> Array:
    """How large each eigenvalue could be if it and all after it were noise."""
    taken = np.arange(len(values), dtype=float)
    n, d = long_side - taken, len(values) - taken
    return np.cumsum(values[::-1])[::-1] / (n * d) * noise_edge(n, d)


def gavish_donoho_factor(beta: float) -> float:
    """ω(β): the optimal threshold over the median singular value, for 0 < β ≤ 1."""
    optimal = 2 * (beta + 1) + 8 * beta / (beta + 1 + np.sqrt(beta**2 + 14 * beta + 1))
    return float(np.sqrt(optimal / marchenko_pastur_quantile(0.5, beta)))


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
