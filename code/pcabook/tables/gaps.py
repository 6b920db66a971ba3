"""EM's estimate of the covariance of a table with gaps."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..engine.inputs import Array
from ..models.ppca import PPCA
from ..models.ppca_fit import ppca
from ..models.rules import choose_components

Mask = NDArray[np.bool_]

MAX_COLUMNS_WITH_GAPS = 2_000
_ROWS_PER_PARAMETER = 5
_MOST_COMPONENTS = 20
_TOLERANCE = 1e-6


class Completion(NamedTuple):
    """What EM makes of a table. Filled gaps vary too little to be decomposed."""

    filled: Array  # N×D, each gap at its expected value
    stand_in: Array  # rows whose mean and covariance are EM's estimates
    model: str


def complete(X: Array, names: list[Hashable]) -> Completion:
    """Run EM on X (N×D), of which no row is empty and no column constant."""
    D, missing = X.shape[1], np.isnan(X)
    counts = len(X) - missing.sum(axis=0)
    if np.sum(counts < len(X)) > MAX_COLUMNS_WITH_GAPS:
        raise ValueError(
            f"More than {MAX_COLUMNS_WITH_GAPS:,} columns have gaps. Choose fewer with "
            'columns=, pass gaps="drop", or use ppca.'
        )
    if counts.min() >= _ROWS_PER_PARAMETER * D:
        _check_overlap(missing, names)
        try:
            return _unrestricted(X, missing)
        except ValueError:  # Some column follows exactly from others, as a total does.
            return _through_ppca(X, missing, D - 1)
    return _through_ppca(X, missing, max(1, counts.min() // _ROWS_PER_PARAMETER))


def _check_overlap(missing: Mask, names: list[Hashable]) -> None:
    """Refuse two columns of whose correlation the table says nothing."""
    if missing.any(axis=1).all():
        observed = (~missing).astype(float)
        for first, second in np.argwhere(observed.T @ observed == 0)[:1]:
            raise ValueError(
                f"No row has both {names[first]!r} and {names[second]!r}, so their "
                "correlation is unknown. Leave one out with exclude=, or use ppca."
            )


def _unrestricted(X: Array, missing: Mask) -> Completion:
    D, incomplete = X.shape[1], missing.any(axis=1)
    model = ppca(X, D - 1, tolerance=_TOLERANCE)
    filled = X.copy(order="K")
    filled[incomplete] = model.impute(X[incomplete])
    root = np.c_[model.W, np.sqrt(model.noise_variance) * np.eye(D)].T
    stand_in = model.mean + np.sqrt(len(root)) * np.r_[root, -root]
    return Completion(filled, stand_in, "a Gaussian with a full covariance")


def _through_ppca(X: Array, missing: Mask, most: int) -> Completion:
    """The covariance of the filled table, plus the doubt about its gaps."""
    N, D = X.shape
    centre, scale = np.nanmean(X, axis=0), np.nanstd(X, axis=0)
    Z = (X - centre) / scale
    M = most
    if most < D - 1:
        M = min(max(1, choose_components(np.nan_to_num(Z))), most, _MOST_COMPONENTS)
    try:
        model = ppca(Z, M, tolerance=_TOLERANCE)
    except ValueError:  # M components fit exactly; a trace of noise keeps σ² above 0.
        trace = 1e-3 * np.random.default_rng(0).standard_normal((N, D))
        model = ppca(Z + trace, M, tolerance=100 * _TOLERANCE)
    filled = np.where(missing, centre + scale * model.impute(Z), X)

    root = _root_of_doubt(model, Z[missing.any(axis=1)]) * scale / np.sqrt(2)
    mean = filled.mean(axis=0)
    rows = np.r_[filled - mean, root, -root]
    stand_in = mean + np.sqrt(len(rows) / N) * rows
    return Completion(filled, stand_in, f"probabilistic PCA with M = {M}")


def _root_of_doubt(model: PPCA, Z: Array) -> Array:
    """R with RᵀR the sum over the rows of Cov[x | what the row observes]."""
    columns = np.isnan(Z).any(axis=0)
    W, missing = model.W[columns], np.isnan(Z[:, columns])
    doubt = np.diag(model.noise_variance * missing.sum(axis=0))
    for start in range(0, len(Z), 1000):
        block = slice(start, start + 1000)
        covariances = model.posterior_covariance(Z[block])
        for gaps, covariance in zip(missing[block], covariances, strict=True):
            doubt[np.ix_(gaps, gaps)] += W[gaps] @ covariance @ W[gaps].T
    root = np.zeros((len(doubt), Z.shape[1]))
    root[:, columns] = np.linalg.cholesky(doubt).T
    return root
