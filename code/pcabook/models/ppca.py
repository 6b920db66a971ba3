"""The probabilistic PCA model: x = Wz + mean + noise (chapter 9)."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..engine.gaps.patterns import (
    Block,
    conditional_means,
    from_roots,
    gap_blocks,
    inverse_roots,
    pattern_grams,
)
from ..engine.inputs import Array, Names, new_rows


@dataclass(frozen=True, eq=False)
class PPCA:
    """The Gaussian with covariance C = WWᵀ + σ²I (chapter 9).

    `ppca` fits one, and `PPCA(mean, W, noise_variance)` makes one from a mean (D),
    W (D×M) and σ² > 0. Every method that takes X (N×D) reads NaN as a gap and uses
    the rest of that row.
    """

    mean: Array
    W: Array
    noise_variance: float
    names: Names = field(default=None, kw_only=True, repr=False)

    def __post_init__(self) -> None:
        mean, W = np.array(self.mean, dtype=float), np.array(self.W, dtype=float)
        if W.ndim != 2 or mean.shape != W.shape[:1]:
            raise ValueError(
                f"mean must have length D and W be D×M, not {mean.shape} and {W.shape}."
            )
        if not (np.isfinite(mean).all() and np.isfinite(W).all()):
            raise ValueError("mean and W must hold no NaN or infinity.")
        if not 0 < self.noise_variance < np.inf:
            raise ValueError(
                f"noise_variance must be finite and above 0, not {self.noise_variance}."
            )
        object.__setattr__(self, "mean", mean)
        object.__setattr__(self, "W", W)
        object.__setattr__(self, "noise_variance", float(self.noise_variance))

    @property
    def n_components(self) -> int:
        """M, the number of columns of W."""
        return self.W.shape[1]

    @property
    def variances(self) -> Array:
        """The M leading eigenvalues of C. The others equal `noise_variance`."""
        return np.linalg.svd(self.W, compute_uv=False) ** 2 + self.noise_variance

    def covariance(self) -> Array:
        """C = WWᵀ + σ²I, which is D×D."""
        return self.W @ self.W.T + self.noise_variance * np.eye(len(self.W))

    def score_samples(self, X: Any) -> Array:
        """The log density of the observed entries of each row (N)."""
        return self._for_each_row(X, (), lambda z: z.log_density)

    def transform(self, X: Any) -> Array:
        """The posterior means E[z | x] = B⁻¹Wᵀ(x − mean), with B = WᵀW + σ²I (N×M)."""
        return self._for_each_row(X, (self.n_components,), lambda z: z.Ez)

    def posterior_covariance(self, X: Any) -> Array:
        """Cov[z | x] = σ²B⁻¹ for each row (N×M×M). It depends only on the gaps."""
        M = self.n_components
        return self._for_each_row(X, (M, M), lambda z: z.covariance.T[z.block.which])

    def impute(self, X: Any) -> Array:
        """A copy of X with each gap at its mean given the rest of the row (N×D)."""
        D, M = self.W.shape
        if not (0 < M == D - 1 and self.variances[0] < 1e6 * self.noise_variance):
            return self._for_each_row(
                X, (D,), lambda z: z.block.filled(z.Ez @ self.W.T + self.mean)
            )
        # A row has fewer gaps than z has entries, so solve for the gaps instead.
        X = new_rows(X, D, self.names, allow_nan=True)
        return conditional_means(X, self.mean, self.covariance())

    def impute_std(self, X: Any) -> Array:
        """The standard deviation of each value of `impute(X)`; 0 if observed (N×D).

        It counts the noise and the doubt about z, and takes the model as known.
        """

        def deviations(z: Posterior) -> Array:
            variance = np.full(z.block.patterns.shape, self.noise_variance)
            for row in z.root:
                variance += (row.T @ self.W.T) ** 2
            return np.sqrt(variance)[z.block.which] * (1 - z.block.observed)

        return self._for_each_row(X, self.mean.shape, deviations)

    def sample(self, n: int, rng: int | np.random.Generator = 0) -> Array:
        """n draws from the model (n×D)."""
        draw = np.random.default_rng(rng).standard_normal
        Z, noise = draw((n, self.n_components)), draw((n, len(self.W)))
        return Z @ self.W.T + self.mean + np.sqrt(self.noise_variance) * noise

    def _for_each_row(
        self, X: Any, shape: tuple[int, ...], answer: Callable[["Posterior"], Array]
    ) -> Array:
        X = new_rows(X, len(self.W), self.names, allow_nan=True)
        result = np.empty((len(X), *shape))
        for block in gap_blocks(X, self.n_components):
            result[block.rows] = answer(Posterior(self, block))
        return result


class Posterior:
    """The E step: p(z | x) for a block of n rows with P patterns of gaps.

    A row uses only the rows of W that it observes. `Ez` holds the means (n×M), and
    `root` (M×M×P) the matrices R with RᵀR = Cov[z | x].
    """

    def __init__(self, model: PPCA, block: Block) -> None:
        self.block, self.W, self.sigma2 = block, model.W, model.noise_variance
        identity = np.eye(model.n_components)[:, :, None]
        B = pattern_grams(block.patterns, self.W) + self.sigma2 * identity
        self.root = np.sqrt(self.sigma2) * inverse_roots(B)
        self._centred = block.centred(model.mean)
        self.Ez = block.solve(self.root, self._centred @ self.W) / self.sigma2

    @property
    def covariance(self) -> Array:
        """σ²B⁻¹ for each pattern: M×M×P."""
        return from_roots(self.root)

    @cached_property
    def residual(self) -> Array:
        """x − mean − W Ez, with 0 in the gaps: n×D."""
        self._centred -= self.Ez @ self.W.T  # nothing else needs it any more
        self._centred *= self.block.observed
        return self._centred

    @property
    def log_density(self) -> Array:
        """log p(x) for the observed entries of each row: n."""
        # xᵀC⁻¹x as a sum of squares, so that nothing cancels when σ² is small.
        distance = np.vecdot(self.residual, self.residual) / self.sigma2
        distance += np.vecdot(self.Ez, self.Ez)
        log_det = self.block.n_observed * np.log(2 * np.pi * self.sigma2)
        log_det -= 2 * np.log(self.root.diagonal()).sum(axis=1)
        return -(distance + log_det[self.block.which]) / 2
