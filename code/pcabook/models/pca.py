"""Principal component analysis: chapters 2 to 5."""

from dataclasses import dataclass
from typing import Any

from ..engine.blocks import map_rows
from ..engine.inputs import NO_VARIANCE, Array, Names, matching
from ..engine.spectrum.covariance import spectrum


@dataclass(frozen=True)
class PCA:
    """The leading eigenvectors U and eigenvalues λ of a covariance S.

    Attributes:
        mean: The mean of each column (D).
        scale: Each column's deviation if standardised, otherwise ones (D).
        directions: U, with orthonormal columns (D×M). The largest entry of each is
            positive; among entries equal up to rounding, the first.
        variances: λ, largest first (M). Those past the rank of the data are 0.
        total_variance: The trace of S, which is the sum of all D eigenvalues.
        names: The column names, if X was a DataFrame.
    """

    mean: Array
    scale: Array
    directions: Array
    variances: Array
    total_variance: float
    names: Names = None

    @property
    def n_components(self) -> int:
        """M, the number of directions kept."""
        return len(self.variances)

    @property
    def explained_ratio(self) -> Array:
        """Each component's share of the total variance (M)."""
        return self.variances / self.total_variance

    def transform(self, X: Any) -> Array:
        """The scores Z (N×M) of the rows of X.

        A DataFrame's columns are matched by name. A memory-mapped array is read in
        blocks, and a Dask array gives a Dask array that is not yet computed.
        """

        def scores(rows: Array) -> Array:
            return (rows - self.mean) @ weights

        weights = self.directions / self.scale[:, None]
        X = matching(X, len(self.mean), self.names)
        return map_rows(X, scores, self.n_components, self.names)

    def inverse_transform(self, Z: Any) -> Array:
        """The points (N×D), in the units of the data, that have the scores Z."""

        def points(rows: Array) -> Array:
            return rows @ self.directions.T * self.scale + self.mean

        return map_rows(matching(Z, self.n_components), points, len(self.mean))


def pca(
    X: Any, n_components: int | None = None, *, standardize: bool = False, ddof: int = 0
) -> PCA:
    """Find the M directions along which the rows of X vary most.

    Chapters 2 and 3 derive the method, chapter 5 says when to standardise, and
    chapter 16 how it is computed. Results have float64 accuracy whatever comes in.

    Args:
        X: N×D, one observation a row, with no gaps: an array, nested lists, a
            DataFrame, a memory-mapped array (read in blocks) or a Dask array (left
            on its workers). Deviations must lie between 1e-140 and 1e140.
        n_components: M, from 1 to min(N − 1, D). None keeps them all.
        standardize: Divide each column by its deviation first, so that the
            correlation matrix is decomposed.
        ddof: Covariances divide by N − ddof. scikit-learn and R use 1.

    Example:
        >>> pca([[1, 1], [2, 3], [3, 2], [4, 4]]).explained_ratio.round(3)
        array([0.9, 0.1])
    """
    s = spectrum(
        X, n_components, standardize=standardize, ddof=ddof, exact_discarded=False
    )
    if s.rank == 0:
        raise ValueError(NO_VARIANCE)
    return PCA(s.mean, s.scale, s.directions, s.variances, s.total_variance, s.names)
