"""Kernel PCA: PCA of the mapped points φ(x), from inner products alone.

Chapter 12 derives the exact method, and chapter 13 the approximations and pre-images.
"""

import warnings
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from ..engine.blocks import row_slices
from ..engine.inputs import (
    Array,
    Names,
    as_matrix,
    component_count,
    finite,
    matching,
    new_rows,
)
from ..engine.kernels.blocks import Features, RbfColumns, fourier_features, project
from ..engine.kernels.features import feature_pca, nystrom_pca
from ..engine.kernels.matrix import centred_eigenpairs
from ..engine.progress import progress
from ..engine.spectrum.signs import column_signs
from .kernels import Kernel, kernel_columns, rbf_width, whole_number
from .preimages import kwok_tsang, mika

PREIMAGES = {"mika": mika, "kwok-tsang": kwok_tsang}
MEDIAN_SAMPLE = 1000


@dataclass(frozen=True, eq=False)
class KernelPCA:
    """A fitted kernel PCA. Components past the rank have variance and scores 0."""

    kernel: Kernel
    #: The width of the RBF kernel; None for the others.
    sigma: float | None
    #: (M,) eigenvalues of the centred kernel matrix over N, largest first.
    variances: Array
    #: (N, M) scores of the training rows. Each column's largest entry is positive.
    scores: Array = field(repr=False)
    _features: Features = field(repr=False)
    _weights: Array = field(repr=False)
    _offset: Array = field(repr=False)
    _anchors: Array = field(repr=False)  # the training rows that are kept
    _anchor_scores: Array = field(repr=False)
    _names: Names = field(repr=False)

    def transform(self, X: Any) -> Array:
        """The scores (n×M) of new rows (n×D), centred with the training means.

        With a precomputed kernel, X is n×N: new rows against training rows.
        """
        X = matching(X, self._anchors.shape[1], self._names)
        return project(self._features, X, self._weights, self._names) - self._offset

    def inverse_transform(self, Z: Any, method: str = "mika") -> Array:
        """Pre-images (n×D): points whose images lie near those with scores Z (n×M).

        They are exact for the linear kernel. For the RBF kernel, `method` is `"mika"`,
        a safeguarded fixed-point iteration, or `"kwok-tsang"`, a closed form from the
        ten nearest rows, which can land far off where those rows are nearly in line.
        Other kernels have none. An approximate model builds them from the
        `n_features` rows that it keeps. See chapter 13.
        """
        if self.kernel not in ("rbf", "linear"):
            raise ValueError('Pre-images need kernel="rbf" or kernel="linear".')
        if method not in PREIMAGES:
            raise ValueError(f"method must be in {list(PREIMAGES)}, not {method!r}.")
        anchors, middle = self._anchors, self._anchor_scores.mean(axis=0)
        Z = new_rows(Z, len(middle)) - middle
        # The point with scores z is Σₙ γₙ φ(xₙ), where γ = 1/N + Σᵢ zᵢ aᵢ/√λᵢ.
        mix = np.linalg.pinv(self._anchor_scores - middle, rtol=1e-10)
        mix -= mix.mean(axis=1, keepdims=True)
        if self.sigma is None:
            return anchors.mean(axis=0) + Z @ (mix @ (anchors - anchors.mean(axis=0)))
        Z = np.column_stack([Z, np.ones(len(Z))])
        mix = np.vstack([mix, np.full(len(anchors), 1 / len(anchors))])
        rbf = RbfColumns(anchors, self.sigma)
        overlap = project(rbf, anchors, mix.T).T
        X = np.empty((len(Z), anchors.shape[1]))
        for rows in progress(row_slices((len(Z), len(anchors)), 128), "Pre-images"):
            X[rows] = PREIMAGES[method](rbf, Z[rows] @ mix, Z[rows] @ overlap)
        return X


def kernel_pca(
    X: Any,
    n_components: int | None,
    *,
    kernel: Kernel = "rbf",
    sigma: float | None = None,
    degree: int = 2,
    method: str = "exact",
    n_features: int = 500,
    max_gigabytes: float = 4.0,
    rng: int | np.random.Generator = 0,
) -> KernelPCA:
    """Fit kernel PCA with M components to X (N×D). See chapters 12 and 13.

    Args:
        X: One observation a row; with `kernel="precomputed"`, the N×N kernel matrix.
        n_components: M, at most N − 1. None means min(N − 1, D).
        kernel: `"rbf"` is exp(−‖x − y‖²/2σ²), `"linear"` is xᵀy, and `"poly"` is
            (xᵀy + 1) to the power `degree`. A function takes two matrices and gives
            k for every pair of their rows. It, or a `"precomputed"` matrix, must be
            positive semidefinite once centred; checking that costs N³/3. A function
            may be called from several threads at once.
        sigma: The RBF width. None takes the median distance between distinct rows,
            among 1,000 drawn at random if there are more.
        method: `"exact"` solves the N×N problem. `"nystrom"` works in the span of
            `n_features` random rows, and `"fourier"` (RBF only) with that many random
            sines and cosines, rounded up to pairs. Both stream X in blocks.
        max_gigabytes: A kernel matrix larger than this is refused. The default
            allows the exact method about 22,000 rows.
        rng: A seed or generator for all that is drawn at random.

    Warns:
        UserWarning: If σ is so small that the components are arbitrary.
    """
    X, names = as_matrix(X, min_rows=2)
    N, D = X.shape
    kept = _rows_to_keep(N, kernel, method, n_features, max_gigabytes)
    M = min(kept - 1, D) if n_components is None else n_components
    M = component_count(M, kept - 1, "N − 1" if kept == N else "n_features − 1")
    generator = np.random.default_rng(rng)

    def sample(size: int) -> Array:
        rows = generator.choice(N, size, replace=False) if size < N else np.arange(N)
        return finite(X[np.sort(rows)], names)

    if kernel == "rbf":
        sigma = rbf_width(sigma, sample(MEDIAN_SAMPLE))
    elif sigma is not None:
        raise ValueError('Only kernel="rbf" has a width. Leave sigma out.')
    anchors = sample(kept)
    columns = kernel_columns(kernel, anchors, sigma, degree)

    count = kept - 1 if method == "nystrom" else M
    eigenvalues, A, means = centred_eigenpairs(columns, anchors, count)
    # A row that the kernel joins only to its own copies has their count as its row
    # sum, and gives it as a λ. A few such rows are merely outliers.
    if (
        sigma
        and _are_counts(eigenvalues[:M]).any()
        and _are_counts(kept * means).mean() > 0.5
    ):
        warnings.warn(
            f"With sigma = {sigma:.3g} the kernel matrix is nearly the identity, so "
            "the components are arbitrary. Use a larger sigma.",
            stacklevel=2,
        )
    # Dividing by √λ gives each direction Σₙ aₙ φ(xₙ) unit length.
    weights = A / np.sqrt(np.where(eigenvalues > 0, eigenvalues, np.inf))

    features: Features = columns
    if method == "exact":
        variances, scores = eigenvalues / N, A * np.sqrt(eigenvalues)
        offset = means @ weights
    else:
        if method == "fourier" and sigma:
            omega = generator.standard_normal((D, (n_features + 1) // 2)) / sigma
            features = partial(fourier_features, frequencies=omega, centre=anchors[0])
            variances, weights, offset = feature_pca(features, X, M, names)
        else:
            variances, weights, offset = nystrom_pca(columns, weights, X, M, names)
        scores = project(features, X, weights) - offset

    signs = column_signs(scores)
    scores, weights, offset = scores * signs + 0.0, weights * signs, offset * signs
    kept_scores = scores if kept == N else project(features, anchors, weights) - offset
    fitted = features, weights, offset, anchors, kept_scores, names
    return KernelPCA(kernel, sigma, variances, scores, *fitted)


def _are_counts(values: Array) -> Any:
    return abs(values - values.round().clip(1)) < 1e-8


def _rows_to_keep(
    N: int, kernel: Kernel, method: str, n_features: int, max_gigabytes: float
) -> int:
    """How many rows the method keeps, once it is known that it can run."""
    if method not in ("exact", "nystrom", "fourier"):
        raise ValueError(f'method is "exact", "nystrom" or "fourier", not {method!r}.')
    if method == "fourier" and kernel != "rbf":
        raise ValueError('Fourier features need kernel="rbf". Use method="nystrom".')
    if method != "exact" and kernel == "precomputed":
        raise ValueError('A precomputed kernel needs method="exact".')
    size = N if method == "exact" else whole_number("n_features", n_features, least=2)
    size = min(size, N) if method == "nystrom" else size
    if (gigabytes := 8 * size**2 / 1e9) > max_gigabytes:
        raise ValueError(
            f"A {size:,}×{size:,} matrix takes {gigabytes:,.1f} GB, more than "
            f'max_gigabytes={max_gigabytes:g}. Use method="nystrom" with a few hundred '
            "n_features, or raise the limit."
        )
    return min(size, N)
