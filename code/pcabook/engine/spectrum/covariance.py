"""The eigenvalues and eigenvectors of a covariance, for every model in the book.

A fast route is tried first. If rounding could have spoilt the smallest variance
that was asked for, the work is done again by QR and SVD. Chapter 16 explains both.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..inputs import NO_VARIANCE, Array, Names, as_matrix, component_count, precisions
from . import rank, routes
from .centring import SMALLEST, moments, tall_view
from .signs import fix_signs


class Covariance:
    """S = X̃ᵀX̃ / (N − ddof), where X̃ is (X − mean) / scale.

    Making it checks X and reads it once. For tall data that pass sums X̃ᵀX̃. Where S
    would be too large, or would lose digits, its eigenpairs come from X̃ instead.
    """

    def __init__(
        self, X: Any, standardize: bool = False, ddof: int = 0, names: Names = None
    ) -> None:
        self._given = X
        self._X, own_names = as_matrix(X, min_rows=2)
        self.names = own_names or names
        N, D = self._X.shape
        if not 0 <= ddof < N:
            raise ValueError(f"ddof must be from 0 to N − 1 = {N - 1}, not {ddof}.")
        summed = N > D and not routes.lanczos_pays(self._X, 1)
        self._found = moments(self._X, self.names, standardize, ddof, gram=summed)
        self.mean, self.scale = self._found.mean, self._found.scale
        self.n_rows, self._divisor = N, N - ddof
        total = float(self._found.squares.sum())
        self._total = total if total >= N * SMALLEST**2 else 0.0
        self.trace = self._total / self._divisor

    def eigenpairs(self, n_components: int | None) -> tuple[Array, Array]:
        """The M largest eigenvalues λ, and their eigenvectors U as columns."""
        variances, U, _ = self.decompose(n_components, exact_discarded=False)
        if not variances.any():
            raise ValueError(NO_VARIANCE)
        return variances, U

    def nonzero_eigenpairs(self) -> tuple[Array, Array]:
        """All that exceed the rounding of the type in which X was stored."""
        variances, U = self.eigenpairs(None)
        precision = precisions(self._given, len(U))
        noise = rank.storage_noise(variances, U, self._found, self.n_rows, precision)
        if not (real := np.sqrt(variances) > noise).any():
            raise ValueError(NO_VARIANCE)
        return variances[real], U.compress(real, axis=1)

    def decompose(
        self, count: int | None, directions: bool = True, exact_discarded: bool = True
    ) -> tuple[Array, Array, float]:
        """λ, U and the sum of the other eigenvalues, which may be mere rounding if it
        is tiny, unless `exact_discarded`."""
        (N, D), found, total = self._X.shape, self._found, self._total
        M = component_count(count, min(N - 1, D))
        A, discards = tall_view(self._X, found), min(N - 1, D) > M
        if not total:
            return np.zeros(M), np.eye(D, M if directions else 0), 0.0
        if routes.lanczos_pays(A, M):
            values, U = routes.by_lanczos(A, M, total)
        else:
            values, U = routes.by_gram(A, found.gram, M, directions)
        rest = max(total - values.sum(), 0.0) if discards else 0.0
        safe = rank.survives_squaring(values[-1], values[0], found, N)
        if exact_discarded and discards:
            safe = safe and rank.survives_squaring(rest, total, found, N)
        if not safe:
            values, U, rest = self._carefully(M)
        elif N <= D and directions:
            U = routes.times(A, U / np.sqrt(values))
        U = fix_signs(U) if directions else np.empty((D, 0))
        return values / self._divisor, U, float(rest / self._divisor)

    def _carefully(self, M: int) -> tuple[Array, Array, float]:
        """The M leading sums of squares, their directions, and the others' sum."""
        (N, D), found = self._X.shape, self._found
        A = tall_view(self._X, found, exact_mean=True)
        values, U = routes.by_qr(A, rank.is_graded(found))
        values = values[: N - 1]
        U = U[:, : min(M + 1, N - 1)]  # one more shows whether anything is discarded
        if N <= D:
            # QR takes out what rounding mixed in, and completes the basis past the rank
            order = np.argsort(-found.squares)
            U = np.linalg.qr(routes.times(A, U)[order])[0][np.argsort(order)]
        if (real := rank.numerical_rank(values, U, found, N)) <= M:
            values[real:] = 0
        return values[:M], U[:, :M], values[M:].sum()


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
    names: Names = None,
) -> Spectrum:
    """Check X and decompose its covariance. None means min(N − 1, D) components.

    `names` labels the columns in messages, where X no longer carries its own.
    """
    S = Covariance(X, standardize, ddof, names)
    values, U, rest = S.decompose(n_components, directions)
    real = int(np.count_nonzero(values))
    return Spectrum(S.mean, S.scale, values, U, S.trace, rest, real, S.n_rows, S.names)
