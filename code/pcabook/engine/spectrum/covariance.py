"""The eigenvalues and eigenvectors of a covariance, for every model in the book.

A fast route is tried first. If rounding could have spoilt the smallest variance
that was asked for, the work is done again by QR and SVD. Chapter 16 explains both.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..inputs import Array, Names, as_matrix, component_count
from . import routes
from .centring import EPS, SMALLEST, Moments, moments, tall_view
from .lanczos import ACCURACY
from .signs import fix_signs


@dataclass(frozen=True)
class Spectrum:
    """The M leading eigenpairs of the covariance of (X − mean) / scale."""

    mean: Array  # D
    scale: Array  # D; all ones unless standardised
    variances: Array  # M, largest first; exactly 0 past the numerical rank
    directions: Array  # D×M, signs fixed; D×0 if they were not asked for
    total_variance: float
    discarded_variance: float  # of all but these M; exactly 0 if M ≥ the rank
    rank: int  # how many of these M variances are not 0
    n_rows: int
    names: Names


def spectrum(
    X: Any,
    n_components: int | None = None,
    *,
    standardize: bool = False,
    ddof: int = 0,
    directions: bool = True,
    exact_discarded: bool = True,
    names: Names = None,
) -> Spectrum:
    """Check X and decompose its covariance. None means min(N − 1, D) components.

    With `exact_discarded=False`, a tiny discarded variance may be mere rounding.
    `names` labels the columns in messages, where X no longer carries its own.
    """
    X, own_names = as_matrix(X, min_rows=2)
    names = own_names or names
    N, D = X.shape
    limit, wide = min(N - 1, D), N <= D
    M = component_count(n_components, limit)
    discards = limit > M
    if not 0 <= ddof < N:
        raise ValueError(f"ddof must be from 0 to N − 1 = {N - 1}, not {ddof}.")

    lanczos = routes.lanczos_pays(X, M)
    found = moments(X, names, standardize, ddof, gram=not (wide or lanczos))
    A = tall_view(X, found)
    total = float(found.squares.sum())
    if total < N * SMALLEST**2:
        total, values, rest, U = 0.0, np.zeros(M), 0.0, np.eye(D, M)
    else:
        if lanczos:
            values, U = routes.by_lanczos(A, M, total)
        else:
            gram = routes.gram_matrix(A) if found.gram is None else found.gram
            values, U = routes.by_gram(gram, M, directions)
        rest = max(total - values.sum(), 0.0) if discards else 0.0
        safe = _survives(values[-1], values[0], found, N)
        if exact_discarded and discards:
            safe = safe and _survives(rest, total, found, N)
        if not safe:
            values, rest, U = _carefully(X, found, M)
        elif wide and directions:
            U = routes.times(A, U / np.sqrt(values))

    return Spectrum(
        mean=found.mean,
        scale=found.scale,
        variances=values / (N - ddof),
        directions=fix_signs(U) if directions else np.empty((D, 0)),
        total_variance=total / (N - ddof),
        discarded_variance=float(rest / (N - ddof)),
        rank=int(np.count_nonzero(values)),
        n_rows=N,
        names=names,
    )


def _survives(small: float, large: float, found: Moments, N: int) -> bool:
    """Whether a small sum of squares, computed beside a large one, can be trusted."""
    offset_rounding = N * np.abs(EPS * found.mean / found.scale).sum() ** 2
    return EPS * (large + found.cancelled) + offset_rounding <= ACCURACY * small


def _carefully(X: Any, found: Moments, M: int) -> tuple[Array, float, Array]:
    """The M leading sums of squares, the sum of the others, and the directions."""
    (N, D), A = X.shape, tall_view(X, found, exact_mean=True)
    lengths = np.sqrt(found.squares)
    graded = lengths.max() > 1e4 * lengths[lengths > 0].min()
    values, U = routes.by_qr(A, graded)
    values = values[: N - 1]
    U = U[:, : min(M + 1, N - 1)]  # one more shows whether anything is discarded
    if N <= D:
        # QR takes out what rounding mixed in, and completes the basis past the rank.
        order = np.argsort(-lengths)
        U = np.linalg.qr(routes.times(A, U)[order])[0][np.argsort(order)]

    # What rounding alone could produce along each direction, judged by the columns
    # that it draws on. So the rank depends on neither their units nor their origin.
    reach = 4 * np.sqrt(max(N, D)) * (lengths if graded else np.sqrt(values[0] / D))
    noise = EPS * (reach + np.sqrt(N) * np.abs(found.mean) / found.scale) @ np.abs(U)
    real = np.flatnonzero(np.sqrt(values[: len(noise)]) > noise)
    rank = real[-1] + 1 if len(real) else 0
    if rank <= M:
        values[rank:] = 0
    return values[:M], values[M:].sum(), U[:, :M]
