"""PCA of explicit features of the rows, streamed so that they are never all held."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..inputs import Array, Names, finite
from ..spectrum.centring import EPS, moments
from .blocks import Columns, Features


@dataclass(frozen=True)
class _FeatureRows:
    """Stands for features(X), and works out its rows when they are asked for."""

    features: Features
    X: Any
    names: Names
    costly_rows = True  # so `fold` gives each core its own blocks

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.X), self[:1].shape[1]

    def __getitem__(self, rows: slice) -> Array:
        return self.features(finite(self.X[rows], self.names))


def feature_pca(
    features: Features, X: Any, count: int, names: Names, basis: Array | None = None
) -> tuple[Array, Array, Array]:
    """The leading variances of features(X) @ basis, the weights that take features to
    those components, and the components' means. Past the rank all are 0."""
    found = moments(_FeatureRows(features, X, names), None, False, ddof=0, gram=True)
    assert found.gram is not None
    S = found.gram / len(X)
    values, vectors = np.linalg.eigh(S if basis is None else basis.T @ S @ basis)
    values, vectors = values[::-1][:count], vectors[:, ::-1][:, :count]
    real = values > 10 * EPS * len(S) * values[0]
    weights = (vectors if basis is None else basis @ vectors) * real
    return np.where(real, values, 0), weights, found.mean @ weights


def nystrom_pca(
    columns: Columns, basis: Array, X: Any, count: int, names: Names
) -> tuple[Array, Array, Array]:
    """`feature_pca` of the coordinates columns(X) @ basis, where `basis` holds the
    weights of all the anchors' own components, and zeros past their rank."""
    growth = np.sum(basis**2, axis=0)  # 1/λ: how much a coordinate magnifies rounding
    if 0 < growth[count - 1] < 1e4 * growth[0]:
        # The components asked for are large, so the basis can wait for the covariance.
        # That saves two thirds of the arithmetic but squares the magnification.
        def differences(rows: Array) -> Array:
            K = columns(rows)
            K -= K[:, :1].copy()  # the weights sum to 0, so this changes no score
            return K

        usable = basis * (growth < 1e10 * growth[0])
        return feature_pca(differences, X, count, names, usable)
    basis = basis[:, : max(count, np.count_nonzero(growth))]
    variances, U, mean = feature_pca(
        lambda rows: columns(rows) @ basis, X, count, names
    )
    return variances, basis @ U, mean
