"""Cross-validation of M that holds out entries, not just rows (chapter 7)."""

import numpy as np

from ..engine.inputs import Array
from ..engine.progress import progress
from ..engine.spectrum.covariance import Spectrum, spectrum

FOLDS = 5
PATIENCE = 10  # values of M to try past the best, in case the error falls again


def held_out_errors(X: Array, rng: int | np.random.Generator = 0) -> Array:
    """The mean squared error of predicting an entry of X, for M = 0, 1, 2, ….

    PPCA is fitted to four fifths of the rows. Each entry of the other rows is hidden
    in turn and imputed from the rest of its row. The list ends `PATIENCE` places
    after its least value, or where M would leave no noise.
    """
    if len(X) < FOLDS:
        raise ValueError(f"Cross-validation needs {FOLDS} rows, but X has {len(X)}.")
    fold = np.random.default_rng(rng).permutation(len(X)) % FOLDS
    fits = []
    for k in range(FOLDS):
        S = spectrum(X[fold != k])
        rows = X[fold == k] - S.mean
        if len(rows) > X.shape[1]:  # the error depends only on their scatter matrix
            rows = np.linalg.qr(rows, "r")
        fits.append((S, rows))
    errors: list[float] = []
    for M in progress(range(max(1, min(S.rank for S, _ in fits))), "Components"):
        errors.append(sum(_squared_error(S, rows, M) for S, rows in fits) / X.size)
        if M - np.argmin(errors) >= PATIENCE:
            break
    return np.array(errors)


def _squared_error(S: Spectrum, rows: Array, M: int) -> float:
    """Given the other entries of x, entry d is mispredicted by r_d / (1 − P_dd).

    With PPCA, P gives each direction the weight 1 − σ²/λ in place of 1.
    """
    U = S.directions[:, :M]
    sigma2 = S.variances[M:].sum() / (len(U) - M)
    weighted = U * (1 - sigma2 / S.variances[:M])  # P = weighted Uᵀ
    r, P_dd = rows - rows @ U @ weighted.T, np.vecdot(weighted, U)
    return float(np.sum((r / np.maximum(1 - P_dd, np.finfo(float).eps)) ** 2))
