"""Whitening: linear maps that give data the identity covariance. Chapter 6."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..engine.blocks import map_rows
from ..engine.inputs import NO_VARIANCE, Array, Names, matching, precisions
from ..engine.spectrum.covariance import Spectrum, spectrum

METHODS = ("zca", "pca", "cholesky", "zca-cor", "pca-cor")


@dataclass(frozen=True)
class Whitening:
    """A fitted whitening, z = T(x − mean), kept as the factors of T.

    Every method first finds the scores along the r directions in which the data
    vary, and divides each by √(λ + ε). They differ in the rotation that follows.

    Attributes:
        method: The name given to `whiten`.
        mean: The mean of each column (D).
        scale: Each column's deviation for the "-cor" methods, otherwise ones (D).
        directions: The eigenvectors whose eigenvalues exceed rounding (D×r).
        variances: Those eigenvalues, largest first (r).
        epsilon: What is added to each eigenvalue.
        rotation: Orthonormal columns (width×r), or None for "pca" and "pca-cor".
        names: The column names, if X was a DataFrame.
    """

    method: str
    mean: Array
    scale: Array
    directions: Array
    variances: Array
    epsilon: float
    rotation: Array | None = field(repr=False)
    names: Names = None

    @property
    def rank(self) -> int:
        """r, the number of directions in which the data vary by more than rounding."""
        return len(self.variances)

    @property
    def width(self) -> int:
        """The number of whitened columns, which is D for either ZCA, otherwise r."""
        return self.rank if self.rotation is None else len(self.rotation)

    @property
    def matrix(self) -> Array:
        """T (width×D), made on request. `transform` is `(X - mean) @ matrix.T`."""
        T = self._weights().T
        T = T if self.rotation is None else self.rotation @ T
        if self._keeps_remainder:
            T += self._remainder(np.diag(1 / self.scale)).T / np.sqrt(self.epsilon)
        return np.triu(T) if self.method == "cholesky" else T

    def transform(self, X: Any) -> Array:
        """Whiten the rows of X (N×D), which gives N×width."""

        def whitened(rows: Array) -> Array:
            centred = rows - self.mean
            Z = centred @ weights
            Z = Z if self.rotation is None else Z @ self.rotation.T
            if self._keeps_remainder:
                Z += self._remainder(centred / self.scale) / np.sqrt(self.epsilon)
            return Z

        weights = self._weights()
        X = matching(X, len(self.mean), self.names)
        return map_rows(X, whitened, self.width, self.names)

    def inverse_transform(self, Z: Any) -> Array:
        """Take whitened rows (N×width) back to the units of the data (N×D)."""

        def points(rows: Array) -> Array:
            scores = rows if self.rotation is None else rows @ self.rotation
            X = scores * np.sqrt(self.variances + self.epsilon) @ self.directions.T
            if self._keeps_remainder:
                X += self._remainder(rows) * np.sqrt(self.epsilon)
            return X * self.scale + self.mean

        return map_rows(matching(Z, self.width), points, len(self.mean))

    def _weights(self) -> Array:
        """The map (D×r) from centred rows to rescaled scores."""
        weights = self.directions / np.sqrt(self.variances + self.epsilon)
        weights /= self.scale[:, None]
        return weights

    def _remainder(self, rows: Array) -> Array:
        return rows - rows @ self.directions @ self.directions.T

    @property
    def _keeps_remainder(self) -> bool:
        """Whether ε lets ZCA keep the directions in which the data did not vary."""
        return self.epsilon > 0 and self.width > self.rank


def whiten(
    X: Any, method: str = "zca", *, epsilon: float = 0.0, ddof: int = 0
) -> Whitening:
    """Find a linear map after which the rows of X have the identity covariance.

    Chapter 6 derives the methods; the conventions are those of Kessy, Lewin and
    Strimmer (2018), in which U has a positive diagonal.

    Directions in which X does not vary cannot be stretched to unit variance, so
    they are dropped, and the whitened covariance has `rank` eigenvalues of 1. Only
    ZCA with ε > 0 keeps them: its T is the inverse square root of S + εI, whatever
    the rank. The rounding of float32 or float16 data does not count as varying.
    Wide data never needs a D×D matrix.

    Args:
        X: N×D, one observation a row: anything that `pca` accepts.
        method: "zca" stays closest to the data. "pca" gives the scores, rescaled.
            "zca-cor" and "pca-cor" do the same after standardising. "cholesky" has
            an upper triangular T.
        epsilon: Added to each eigenvalue, so that noise in weak directions is not
            amplified. The whitened variances are then λ / (λ + ε).
        ddof: Covariances divide by N − ddof.
    """
    if method not in METHODS:
        raise ValueError(f"There is no method {method!r}; use one of {METHODS}.")
    if not 0 <= epsilon < np.inf:
        raise ValueError(f"epsilon must be finite and at least 0, not {epsilon}.")
    s = spectrum(X, standardize=method.endswith("-cor"), ddof=ddof)
    real = np.sqrt(s.variances) > _storage_noise(s, precisions(X, len(s.mean)))
    if not real.any():
        raise ValueError(NO_VARIANCE)
    variances, U = s.variances[real], s.directions.compress(real, axis=1)
    U = U * np.where(np.diag(U) < -1e-12, -1, 1)  # rounding must not pick a sign
    rotation = U if method.startswith("zca") else None
    if method == "cholesky":
        # QR finds the rotation that makes T triangular, without inverting S.
        Q, R = np.linalg.qr((U / np.sqrt(variances + epsilon)).T)
        rotation = (Q * np.where(np.diag(R) < 0, -1, 1)).T
    return Whitening(method, s.mean, s.scale, U, variances, epsilon, rotation, s.names)


def _storage_noise(s: Spectrum, precision: Array) -> Array:
    """The deviation that rounding to a short float could cause along each direction.

    `spectrum` has already allowed for the rounding of float64.
    """
    short = precision > np.finfo(float).eps
    if not short.any():
        return np.zeros(len(s.variances))
    U, precision = s.directions[short], precision[short]
    deviation = np.sqrt(U**2 @ s.variances)
    size = np.hypot(deviation, (s.mean / s.scale)[short])
    # Storing rounds each entry on its own, and wide data concentrate those errors.
    stored = np.sqrt((precision * size) ** 2 @ U**2 * (1 + len(U) / s.n_rows))
    # A float32 calculation, such as taking out a row's mean, errs alike across a row.
    return stored + 8 * np.finfo(np.float32).eps * deviation @ np.abs(U)
