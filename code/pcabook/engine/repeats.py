"""What in a table carries no noise of its own: copies and totals.

Each leaves an eigenvalue of 0, which a rule for M would mistake for the noise level.
"""

import numpy as np
from numpy.typing import NDArray

from .inputs import Array
from .spectrum.covariance import Spectrum, spectrum

Indices = NDArray[np.intp]
FEWEST_DISTINCT = 10  # fewer rows or columns than this cannot show a noise level


def without_copies(X: Array, directions: bool) -> tuple[Array, Spectrum, Indices]:
    """X without the repeated rows and columns that lower its rank; the spectrum of
    what is left; and for each column of X, its place there."""
    (N, D), S = X.shape, spectrum(X, directions=directions)
    if S.rank < min(N - 1, D):
        rows, _ = _distinct(X, most=D)
        columns, places = _distinct(X.T, most=N - 1)
        if len(rows) < N or len(columns) < D:
            X = X[np.ix_(rows, columns)]
            return X, spectrum(X, directions=directions), places
    return X, S, np.arange(D)


def noisy_shape(rank: int, N: int, D: int) -> tuple[int, int] | None:
    """How many rows and columns have noise of their own; None if there is no noise.

    A few that follow exactly from others, as a total does, are not counted. Many
    mean that the data lies exactly in a subspace.
    """
    if 3 * rank <= 2 * min(N - 1, D):
        return None
    return (N, rank) if D < N else (rank + 1, D)


def _distinct(rows: Array, most: int) -> tuple[Indices, Indices]:
    """The first row of each kind, and the kind of each row. With more than `most`
    kinds the repeats cost no rank and may be chance, so every row is its own kind."""
    kinds: dict[bytes, int] = {}
    kind = np.arange(len(rows))
    for n, row in enumerate(rows):
        kind[n] = kinds.setdefault(row.tobytes(), len(kinds))
        if len(kinds) > most:
            break
    if not FEWEST_DISTINCT <= len(kinds) <= most:
        kind = np.arange(len(rows))
    return np.unique(kind, return_index=True)[1], kind
