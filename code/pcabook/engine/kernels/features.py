"""PCA of explicit features of the rows, streamed so that they are never all held."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..blocks import map_rows
from ..inputs import EPS, Array, Names, finite
from ..spectrum.centring import moments
from ..spectrum.lanczos import matrix_eigenpairs

Features = Callable[[Array], Array]
# Limits on how much a column of a basis may magnify rounding, beside the first column.
MILD = 1e4  # for the components asked for, if the basis is to be applied last
USABLE = 1e10  # for any column that is then used at all


def project(features: Features, X: Any, weights: Array, names: Names = None) -> Array:
    """features(X) @ weights, without ever holding features(X)."""
    L, M = weights.shape
    return np.asarray(map_rows(X, lambda rows: features(rows) @ weights, M, names, L))


def feature_pca(
    features: Features, X: Any, count: int, names: Names, basis: Array | None = None
) -> tuple[Array, Array, Array]:
    """The leading variances of features(X), the weights that take features to those
    components, and the components' means. Past the rank all are 0.

    With a `basis`, it is the PCA of features(X) @ basis. Its columns each sum to 0,
    and grow longer until the last few, which may be 0.
    """
    if basis is None:
        S, mean = _covariance(features, X, names)
    else:
        S, mean, basis = _covariance_in_basis(features, X, count, names, basis)
    values, U = matrix_eigenpairs(S, count)
    real = values > 10 * EPS * len(S) * values[0]  # the rest could be rounding
    weights = U * real if basis is None else basis @ (U * real)
    return np.where(real, values, 0), weights, mean @ (U * real)


def _covariance_in_basis(
    features: Features, X: Any, count: int, names: Names, basis: Array
) -> tuple[Array, Array, Array]:
    growth = np.sum(basis**2, axis=0)
    if not 0 < growth[count - 1] < MILD * growth[0]:
        basis = basis[:, : max(count, np.count_nonzero(growth))]
        return *_covariance(lambda rows: features(rows) @ basis, X, names), basis

    # The components asked for are large, so the basis can wait for the covariance.
    # That saves two thirds of the arithmetic but squares the magnification.
    def differences(rows: Array) -> Array:
        K = features(rows)
        K -= K[:, :1].copy()  # the basis sums to 0, so this changes no score
        return K

    S, mean = _covariance(differences, X, names)
    basis = basis * (growth < USABLE * growth[0])
    return basis.T @ S @ basis, mean @ basis, basis


def _covariance(features: Features, X: Any, names: Names) -> tuple[Array, Array]:
    found = moments(_FeatureRows(features, X, names), None, False, ddof=0, gram=True)
    assert found.gram is not None
    return found.gram / len(X), found.mean


@dataclass(frozen=True)
class _FeatureRows:
    """Stands for features(X), and works out its rows when they are asked for."""

    features: Features
    X: Any
    names: Names

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.X), self[:1].shape[1]

    def __getitem__(self, rows: slice) -> Array:
        return self.features(finite(self.X[rows], self.names))
